import { buffer } from "node:stream/consumers";
import { expect, it } from "vitest";
import { batchFileInput, template } from "../../src/payouts/columns.ts";
import { toEntry } from "../../src/payouts/from-file.ts";
import { bankFinder, objectionToAccountNumber, objectionToDocument, objectionToKey } from "../../src/payouts/payees.ts";
import { readPayroll } from "../../src/payouts/read-file.ts";
import { kindOf } from "../../src/providers/registry.ts";
import { writeXlsx } from "../../src/sheets/write/xlsx.ts";
import { edited, workbook } from "../support/workbook.ts";

const kinds = ["bank_transfer", "breb_transfer"].map((kind) => ({ provider: "mono", kind }));

async function read(file, { corrections = undefined, ...given } = {}) {
  const options = { ...batchFileInput.parse({ reference: "march", account_id: "acc_1", ...given }), corrections };
  const { lines } = await readPayroll(Buffer.from(file), options);
  return lines.map((line) => {
    const { item, problems } = toEntry(line, options, kinds);
    const { payee, query, amount } = item.params;
    if (problems.length) return problems.map(({ path, why }) => `${path} ${why}`).join("; ");
    return [payee?.document_type, payee?.document_number, ...Object.values(payee?.bank_account ?? query), amount.amount]
      .filter(Boolean)
      .join(" ");
  });
}

const HEADER = "Nombre;Tipo de documento;Documento;Banco;Tipo de cuenta;Número de cuenta;Llave;Valor\n";
const ROWS = "Ana;CC;52123456;007;Ahorros;00123456;;1.500.000,50\nBeto;;;;;;@beto;900.000\n";
const CLEAN = ["CC 52123456 007 savings_account 00123456 150000050", "@beto plain_key 90000000"];
const cellsOf = (line) => line.trim().split(";");

it.for([
  ["a clean file", HEADER + ROWS],
  ["a title, empty rows and a total", `Nómina de marzo\n\n${HEADER}${ROWS};;;\nTOTAL;;;;;;;2.400.000,50`],
  [
    "English headings and commas",
    'name,document type,document,bank,account type,account number,key,amount\nAna,cc,52123456,007,savings,="00123456",,"$1,500,000.50"\nBeto,,,,,,@beto,900000',
  ],
  [
    "marks in numbers, and words for types",
    `${HEADER}Ana;Cédula de ciudadanía;52.123.456;007;CUENTA DE AHORROS;'001-234 56;;$ 1.500.000,50\nBeto;;;;;;@beto;900.000,00`,
  ],
  [
    "a workbook whose format shows the zeros",
    await workbook([
      cellsOf(HEADER),
      ["Ana", "CC", 52123456, "007", "Ahorros", { value: 123456, format: "00000000" }, null, 1500000.5],
      ["Beto", null, null, null, null, null, "@beto", 900000],
    ]),
  ],
  [
    "the template, filled in",
    await buffer(
      writeXlsx({
        ...template("es"),
        rows: [
          [
            [null, "Ana", "CC", "52123456", "007", "Ahorros", "00123456", null, "1500000,50"],
            [null, "Beto", null, null, null, null, null, "@beto", 900000],
          ],
        ],
      }),
    ),
  ],
  [
    "corrections",
    `${HEADER + ROWS.replace("00123456", "1,23E+05")}Caro;;;;;;;`,
    { corrections: { "2:account_number": "00123456", "4:skip": "true" } },
  ],
])("reads %s alike", async ([, file, options]) => expect(await read(file, options)).toEqual(CLEAN));

it.for([
  ["Ana;CC;52123456;007;Ahorros;00123456;@ana;5", /query.value has both an account and a Bre-B key/],
  ["Ana;CC;52123456;007;Nómina;00123456;;5", /type must be one of savings_account/],
  ["Ana;CC;52123456;;Ahorros;00123456;;5", /bank_code is missing/],
  ["Ana;CC;52123456;007;Ahorros;00123456;;", /amount is missing/],
  ["Ana;CC;52123456;007;Ahorros;00123456;;1,23E+06", /may have lost digits/],
  ["Ana;CC;52123456;007;Ahorros;00123456;;1,500", /thousands or decimals/],

  ["Total Gas SAS;NIT;800197268;007;Ahorros;;;2.400.000,50", /number is missing/],
  ["Totalplay;;;;;;;2.400.000,50", /number is missing/],
])("names what is wrong with the row %j", async ([row, problem]) =>
  expect((await read(HEADER + ROWS + row))[2]).toMatch(problem),
);

it.for([
  [`${HEADER + ROWS}Total;;;;;;;2.500.000`, /Row 4.*come to 2,400,000.50 COP/],
  ["Llave;Valor;Neto a pagar\n@ana;5;4", /could each be the amount/],
  ["Llave;Valor (miles)\n@ana;5", /not in whole COP/],
  ["Llave;Valor\n@ana;850.000", /thousands or decimals/],
  ["Nombre;Valor\nAna;5", /lacks account_number/],
  [HEADER, /no payments/],
  [`Llave;Valor\n${"@ana;5\n".repeat(10_001)}`, /more than 10000/],
])("refuses the file %#", ([file, message]) => expect(read(file)).rejects.toThrow(message));

it.for([
  ["7", "007"],
  ["banco bogota", "001"],
  ["Bogotá", "001"],
  ["BANCOLOMBIA", "007"],
  ["bbva", "013"],
  ["Colombia", undefined],
  ["999", undefined],
])("finds the bank %j", ([text, code]) => {
  const names = { "001": "BANCO DE BOGOTÁ", "007": "Bancolombia S.A.", "013": "BBVA COLOMBIA S.A." };
  expect(bankFinder(Object.entries(names).map(([code, name]) => ({ code, name })))(text)?.code).toBe(code);
});

it.for([
  ["NIT", "800197268-4", undefined],
  ["NIT", "8001972684", undefined],
  ["NIT", "800197268", undefined],
  ["NIT", "800197268-5", /check digit of 800197268 is 4/],
  ["NIT", "8001972685", /check digit/],
  ["CC", "1,02E+09", /shortened/],
  ["CC", "AB123", /document/],
  ["PASS", "AB123456", undefined],
])("checks the %s %s", ([type, number, objection]) =>
  expect(objectionToDocument(type, number)?.toString()).toEqual(objection && expect.stringMatching(objection)),
);

it("takes a total in the column of keys for a total, and a key that starts so for a key", async () =>
  expect(await read("Llave;Valor\ntotal@example.com;1.000,00\nTOTAL;1.000,00")).toEqual([
    "total@example.com plain_key 100000",
  ]));

it("checks a total through any correction, and only warns once an amount was corrected", async () => {
  const file = `${HEADER + ROWS}Total;;;;;;;2.500.000`;
  await expect(read(file, { corrections: { "2:bank": "001" } })).rejects.toThrow(/come to 2,400,000.50 COP/);
  const options = {
    ...batchFileInput.parse({ reference: "march", account_id: "acc_1" }),
    corrections: { "3:amount": "5" },
  };
  expect(String((await readPayroll(Buffer.from(file), options)).warnings)).toMatch(
    /Row 4 has a total of 2,500,000.00 COP.*1,500,005.50 COP/,
  );
});

it("refuses an account number that a workbook has rounded", async () => {
  const file = await workbook([cellsOf(HEADER), ["Ana", "CC", 52123456, "007", "Ahorros", 1234567890123450, null, 5]]);
  expect(String(objectionToAccountNumber((await read(file))[0].split(" ")[4]))).toContain("shortened");
});

const BANK = "Nombre,Tipo de documento,Documento,Banco,Tipo de cuenta,Número de cuenta,Valor";
const ANA = "Ana,CC,52123456,007,Ahorros,00123456";
const PAID = "CC 52123456 007 savings_account 00123456 100000";

it.for([
  ["an amount cut at its commas", `${BANK}\n${ANA},2,500,000`, "Row 2 has more cells"],
  ["one that fills the columns after it", `${BANK},Concepto,Referencia\n${ANA},2,500,000`, "needs quotes"],
  ["ditto marks", `${BANK},Notas\n${ANA},1000,"\n${ANA},2000,"`, "Row 2 has a quote"],
  ["a status that may mean either", `${BANK},Estado\n${ANA},1000,Cancelado`, "still to be paid"],
])("refuses a payroll with %s", ([, file, cause]) => expect(read(file)).rejects.toThrow(cause));

it.for([
  ["Estado", "Pagado", "Pendiente"],
  ["Pagado", "Sí", ""],
])("leaves out the rows whose %s is %s", async ([heading, paid, unpaid]) =>
  expect(await read(`${BANK},${heading}\n${ANA},2000,${paid}\n${ANA},1000,${unpaid}`)).toEqual([PAID]),
);

it("asks about hidden rows", async () => {
  const shown = await workbook([BANK.split(","), [...ANA.split(","), 2000], [...ANA.split(","), 1000]]);
  const file = edited(shown, "worksheets/sheet1", (xml) => xml.replace('<row r="2"', '<row hidden="1" r="2"'));
  await expect(read(file)).rejects.toThrow("hidden or filtered out: 1, the first in row 2");
  expect(await read(file, { hidden_rows: "skip" })).toEqual([PAID]);
  expect(await read(file, { hidden_rows: "pay" })).toHaveLength(2);
});

it("keeps the zeros of a format with dashes, in a formula's cell", async () => {
  const row = [...ANA.split(",").slice(0, 5), { value: 123456, format: "000\\-000\\-00" }, 1000];
  const plain = await workbook([BANK.split(","), row]);
  expect(
    await read(edited(plain, "worksheets/sheet1", (xml) => xml.replace("<v>123456", "<f>Z1</f><v>123456"))),
  ).toEqual([PAID]);
});

it("joins names and surnames, and sends a key's document and a fallback", async () => {
  const options = batchFileInput.parse({ reference: "march", account_id: "acc_1" });
  const file =
    "Apellidos;Nombres;Tipo de documento;Documento;Llave;Valor\nPérez Gil;Ana;Cédula;52.123.456;300 123 4567;10";
  const { name, item } = toEntry((await readPayroll(Buffer.from(file), options)).lines[0], options, kinds);
  expect([name, item.params.query.value, item.params.expected_creditor]).toEqual([
    "Ana Pérez Gil",
    "3001234567",
    { document_type: "CC", document_number: "52123456" },
  ]);
  const fallbackOf = (params) => kindOf(kinds[0]).body(params, "cmd_1").transfers[0].fallback_routing;
  expect([{ routing: "turbo" }, { routing: "turbo", fallback_routing: [] }, {}].map(fallbackOf)).toEqual([
    ["ach"],
    [],
    undefined,
  ]);
});

it("tells a Bre-B key from what a failed lookup leaves", () => {
  expect(["@ana.p", "ana@example.com", "3001234567", "0012345678", "AB123456"].filter(objectionToKey)).toEqual([]);
  expect(["#N/D", "0", "000000", "llave mala!!", "ana"].filter((key) => !objectionToKey(key))).toEqual([]);
  expect(String(objectionToKey("3,00123E+09"))).toMatch(/shortened by a spreadsheet/);
});
