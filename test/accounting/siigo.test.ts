import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import readXlsx from "read-excel-file/node";
import { expect, it } from "vitest";
import { nitInput, withoutCheckDigit } from "../../src/platform/values/nit.ts";
import { noon } from "../support/bank.ts";
import { SECRETS } from "../support/client.ts";
import { deliverThrough } from "../support/endure.ts";
import { capture, cop, credited, manual, PERSON, transfer } from "../support/events.ts";
import { launch, tempDir } from "../support/launch.ts";
import { cli } from "../support/process.ts";

const account_codes = { assets: "11100501", "income:sales": 41350501, "expenses:fees": "53051501" };
const siigo = {
  voucher_type: 11,
  sales_invoiced: false,
  first_number: 501,
  third_parties: { "expenses:fees": "890.903.938-8" },
  cost_center: "001-1",
};
const app = await launch({ merchants: { default: { account_codes, siigo } } });
const exported = (query) =>
  app.request("GET", `/v1/exports/journals?${new URLSearchParams({ format: "siigo", ...query })}`);
const rowsOf = async (bytes) => (await readXlsx(Buffer.from(bytes), { trim: false }))[0].data;
const filled = (row) => row.filter((cell) => cell !== null);

it("writes the template's 27 columns, with third parties, cost centres and descriptions in Spanish", async () => {
  await app.play(
    credited({ external_id: "order-1", amount: 123_450, time: "2026-03-03T03:00:00Z" }),
    capture("pay_1", 1000, { fee: cop(30) }, noon(3)),
  );
  const labels = {
    counterparty_nit: "800.197.268-4",
    cost_center: "002-1",
    description: `=Comisión ${"x".repeat(200)}`,
  };
  const { json: journal } = await app.post(
    "/v1/journals",
    manual("expenses:fees", "assets:bank", 400, "2026-03-04", labels),
  );
  await app.post(`/v1/journals/${journal.id}/reversal`);
  const [headings, ...rows] = await rowsOf((await exported()).bytes);
  expect([headings.length, headings[2], headings[5], headings[21], headings[24]]).toEqual([
    27,
    "Fecha de elaboración ",
    "Código cuenta contable",
    "Débito",
    "Base gravable libro compras/ventas  ",
  ]);
  expect(rows.slice(0, 2).map(filled)).toEqual([
    [
      11,
      501,
      "02/03/2026",
      "11100501",
      PERSON.document_number,
      "Pago PSE order-1 - Example Person",
      1234.5,
      "Asiento #1",
    ],
    [
      11,
      501,
      "02/03/2026",
      "41350501",
      PERSON.document_number,
      "Pago PSE order-1 - Example Person",
      "001-1",
      1234.5,
      "Asiento #1",
    ],
  ]);
  expect(rows.slice(2).map((row) => [row[1], row[6], row[20], row[21], row[22]])).toEqual([
    [502, "222222222222", null, 9.7, null],
    [502, "890903938", "001-1", 0.3, null],
    [502, "222222222222", "001-1", null, 10],
    [503, "800197268", "002-1", 4, null],
    [503, "800197268", null, null, 4],
    [504, "800197268", null, 4, null],
    [504, "800197268", "002-1", null, 4],
  ]);
  expect([rows[5][19].length, rows.at(-1)[19]]).toEqual([100, "Reversión del asiento 3"]);
  expect(String(await app.get("/v1/exports/journals", { language: "es" }))).toContain("Captura pay_1");
});

it.for([
  ["journal", 400, 2],
  ["day", 3, 2],
])(
  "splits a month with a voucher for each %s into files of whole, balanced vouchers",
  async ([vouchers, count, files]) => {
    const sale = (index) =>
      credited({
        id: `cint_${index}`,
        time: `2026-04-1${Number(index > 349)}T17:00:00Z`,
        payer: { document_number: `10${index}000` },
      });
    await deliverThrough(
      [app],
      Array.from({ length: 400 }, (_, index) => sale(index)),
      [],
    );
    const output = join(tempDir(), "abril.xlsx");
    const flags = [
      "--format",
      "siigo",
      "--from",
      "2026-04-01",
      "--vouchers",
      vouchers,
      "--first-number",
      "7",
      "--output",
      output,
    ];
    expect((await cli(["export", "journals", ...flags], { ...SECRETS, ASIENTO_URL: app.url })).stderr).toContain(
      "abril.zip",
    );
    const sheets = await Promise.all(Object.values(unzipSync(readFileSync(output.replace("xlsx", "zip")))).map(rowsOf));
    const numbers = [];
    for (const [, ...rows] of sheets) {
      expect(rows.length).toBeLessThanOrEqual(499);
      for (const number of new Set(rows.map((row) => row[1]))) {
        const own = rows.filter((row) => row[1] === number);
        expect([own.reduce((net, row) => net + row[21] - row[22], 0), new Set(own.map((row) => row[2])).size]).toEqual([
          0, 1,
        ]);
        numbers.push(number);
      }
    }
    expect([sheets.length, numbers]).toEqual([files, Array.from({ length: count }, (_, index) => 7 + index)]);
    expect(sheets.flatMap(([, ...rows]) => rows).reduce((sum, row) => sum + row[21], 0)).toBe(4000);
  },
);

it("refuses a seller without a party, another currency and an empty period", async () => {
  const may = { from: "2026-05-01" };
  expect((await exported(may)).code).toBe("nothing_to_export");
  await app.play(transfer("approved", { time: "2026-05-02T17:00:00Z" }));
  await app.post("/v1/journals", manual("assets:bank", "liabilities:sellers:ana", 4, "2026-05-03"));
  expect((await exported(may)).json.message).toMatch(/no party.*: liabilities:sellers:ana\./);
  await app.play(capture("pay_usd", 0, { amount: { amount: 5, currency: "USD" } }, noon(5)));
  const march = { to: "2026-04-01" };
  expect([(await exported(march)).code, (await exported({ ...march, currency: "COP" })).status]).toEqual([
    "other_currency",
    200,
  ]);
});

it.for([
  ["800197268-4", true],
  ["890.903.938 - 8", true],
  ["899999068-1", true],
  ["800197268-5", false],
  ["800197268", false],
])("takes %s as a NIT: %s", ([nit, isTaken]) => expect(nitInput.safeParse(nit).success).toBe(isTaken));

it.for([
  ["NIT 800.197.268-4", "800197268"],
  ["8001972684", "800197268"],
  ["1.000.000.009", "1000000009"],
])("gives Siigo %s as %s", ([document, bare]) => expect(withoutCheckDigit(document)).toBe(bare));
