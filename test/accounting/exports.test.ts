import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";
import readXlsx from "read-excel-file/node";
import { describe, expect, it } from "vitest";
import { writeXlsx } from "../../src/sheets/write/xlsx.ts";
import { SECRETS } from "../support/client.ts";
import { deliverThrough } from "../support/endure.ts";
import { capture, credited, PERSON, transfer } from "../support/events.ts";
import { storm } from "../support/histories.ts";
import { lacksPostgres, lacksProgram, launch, tempDir } from "../support/launch.ts";
import { cli } from "../support/process.ts";

const NAME = '=HYPERLINK("x"), Peña; date:1999-01-01\n    assets:stolen  5.00 COP\n    income:sales  -5.00 COP';
const app = await launch({ merchants: { default: { account_codes: { "assets:mono": "112005" } } } });
const env = { ...SECRETS, ASIENTO_URL: app.url };
await app.play(
  credited({
    amount: 123_450,
    time: "2026-04-01T01:30:00Z",
    external_id: "+57 order",
    payer: { ...PERSON, name: NAME },
  }),
  transfer("approved", { amount: 200_000, time: "2026-04-02T15:00:00Z" }),
);
const hledger = (input, ...args) =>
  parse(execFileSync("hledger", ["-f-", ...args, "-O", "csv"], { input, env: { ...process.env, LANG: "C.UTF-8" } }), {
    from: 2,
  });

it("writes CSV whose amounts are numbers and whose payer's text is no formula", async () => {
  const [first] = parse(await app.get("/v1/exports/journals", { format: "csv" }), { bom: true, columns: true });
  expect(first).toMatchObject({
    journal: "1",
    date: "2026-03-31",
    account_code: "112005",
    debit: "1234.50",
    reference: "'+57 order",
    counterparty_name: `'${NAME}`,
    counterparty_document: PERSON.document_number,
  });
  const statement = await app.get("/v1/exports/statement", {
    account: "assets:mono",
    from: "2026-04-01",
    decimal: "comma",
  });
  expect(parse(statement, { bom: true, columns: true, delimiter: ";" }).map(({ balance }) => balance)).toEqual([
    "1234,50",
    "-765,50",
    "-765,50",
  ]);
});

it("writes XLSX with real number and date cells, and text that stays text", async () => {
  const [{ data }] = await readXlsx(await app.get("/v1/exports/journals", { format: "xlsx" }), { trim: false });
  const first = Object.fromEntries(data[0].map((heading, column) => [heading, data[1][column]]));
  expect(first).toMatchObject({
    journal: 1,
    date: new Date("2026-03-31"),
    debit: 1234.5,
    account_code: "112005",
    reference: "+57 order",
    counterparty_name: NAME,
  });
  const [trial] = await readXlsx(await app.get("/v1/exports/trial-balance", { format: "xlsx" }));
  expect(trial.data.at(-1)).toEqual(["Total", null, "COP", null, 3234.5, 3234.5, 2000, 2000, null]);
});

it("words a statement's opening and closing rows in its language", async () =>
  expect(String(await app.get("/v1/exports/statement", { account: "assets", language: "es" }))).toMatch(
    /Saldo inicial.*Saldo final/s,
  ));

it("goes on in another sheet when one is full, and never rounds an amount", async () => {
  const rows = [[[1], [2]], [[{ amount: "9223372036854775807", currency: "COP" }]]];
  const sheets = await readXlsx(await buffer(writeXlsx({ name: "Rows", headings: ["n"], rows }, 2)));
  expect(sheets.map(({ sheet, data }) => [sheet, ...data.flat()])).toEqual([
    ["Rows", "n", 1, 2],
    ["Rows 2", "n", "92233720368547758.07"],
  ]);
});

it("writes a workbook that opens whatever characters a name has", async () => {
  const names = ["a\ufffeb", "a\uffff\u0001b", "_x0041_"];
  const file = await buffer(writeXlsx({ name: "Rows", headings: ["name"], rows: [names.map((name) => [name])] }));
  const xml = Object.values(unzipSync(file))
    .map((part) => Buffer.from(part).toString())
    .join();
  expect([...xml].filter((character) => "\ufffe\uffff\u0001".includes(character))).toEqual([]);
  expect((await readXlsx(file))[0].data).toHaveLength(4);
});

it("serves an accountant from the command line", async () => {
  const run = async (...args) => (await cli(args, env)).stdout;
  const gmf = [
    "journals",
    "post",
    "--debit",
    "expenses:gmf",
    "--credit",
    "assets:mono:acc_1",
    "--effective-at",
    "2026-03-31",
    "--description",
    "GMF",
    "--key",
    "gmf-03",
  ];
  expect(await cli([...gmf, "--amount", "1.000"], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("thousands"),
  });
  for (const _again of [1, 2]) expect(await run(...gmf, "--amount", "4,50")).toMatch(/3 .*expenses:gmf +4\.50 COP/);
  expect(await run("balances", "--as-of", "2026-03-31")).toMatch(/assets:mono:acc_1 +1,230\.00 COP/);
  expect(await run("statement", "--account", "assets:mono", "--from", "2026-04-01")).toMatch(
    /Opening balance: 1,230\.00 COP.*Closing balance: -770\.00 COP/s,
  );
  expect(await run("trial-balance", "--as-of", "2026-03-31")).toMatch(/Total +1,239\.00 COP +1,239\.00 COP/);
  expect(await run("daily-totals", "--from", "2026-03-31", "--to", "2026-04-01")).toMatch(
    /2026-03-31 +1,234\.50 COP +4\.50 COP/,
  );
  expect(await run("close", "2026-03-31", "--force", "--note", "Reconciled elsewhere")).toContain(
    "closed through 2026-03-31",
  );
  expect(await run("journals", "reverse", "3")).toContain("2026-04-01T05:00:00Z");
  expect(await run("audit")).toMatch(/journal\.reverse.*period\.close.*journal\.post/s);
  const file = join(tempDir(), "march.xlsx");
  await run("export", "journals", "--to", "2026-04-01", "--output", file);
  expect((await readXlsx(readFileSync(file)))[0].data).toHaveLength(5);
});

describe.skipIf(lacksProgram("hledger"))("hledger", () => {
  it.for(["journals", "trial-balance"])("agrees on every balance of the %s", async (what) => {
    await deliverThrough([app], storm(100, 71).deliveries, []);
    await app.play(capture(`pay_${what}`, 0, { amount: { amount: 1000, currency: "KWD" }, account_id: "a b;c" }));
    const theirs = hledger(
      await app.get(`/v1/exports/${what}`, { format: "hledger" }),
      "balance",
      "--flat",
      "--no-total",
      "--layout=bare",
    );
    const ours = (await app.list("/v1/balances")).map(({ account, currency, debits, credits }) => [
      account,
      currency,
      BigInt(debits) - BigInt(credits),
    ]);
    expect(
      theirs.map(([account, currency, amount]) => [account, currency, BigInt(amount.replace(".", ""))]).sort(),
    ).toEqual(ours.filter(([, , net]) => net).sort());
  });

  it("ends a statement on its closing balance", async () => {
    const query = { account: "assets:mono:acc_1", from: "2026-04-02", format: "hledger" };
    expect(hledger(await app.get("/v1/exports/statement", query), "balance", "--no-total", query.account)).toEqual([
      [query.account, "-765.50 COP"],
    ]);
  });
});

it.skipIf(lacksPostgres())("on PostgreSQL, a failure midway cannot pass for a whole file", async () => {
  const broken = await launch();
  await deliverThrough(
    [broken],
    Array.from({ length: 520 }, (_, time) => credited({ time })),
    [],
  );
  await broken.sql(`alter table posting_rows rename to kept;
    create view posting_rows as select merchant, journal_number, line, effective_at, account_key, is_debit,
      amount / (effective_at < '2026-03-10T15:08:35Z')::int as amount from kept`);
  for (const format of ["csv", "xlsx", "hledger"]) {
    await expect(broken.get("/v1/exports/journals", { format })).rejects.toThrow("terminated");
  }
  const printed = await cli(["export", "journals"], { ...env, ASIENTO_URL: broken.url });
  expect([printed.code, printed.stdout.split("\n").length]).toEqual([1, 1003]);
  expect(() => parse(printed.stdout, { bom: true })).toThrow("Quote Not Closed");
  const file = join(tempDir(), "journals.csv");
  expect((await cli(["export", "journals", "--output", file], { ...env, ASIENTO_URL: broken.url })).code).toBe(1);
  expect([existsSync(file), existsSync(`${file}.partial`)]).toEqual([false, false]);
});
