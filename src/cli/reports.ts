import { Argument, type Command } from "commander";
import type { AccountStatementView } from "../ledger/reports/account-statement.ts";
import type { TrialBalanceView } from "../ledger/reports/trial-balance.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { withVoucherOptions } from "./accounting.ts";
import { Client } from "./client.ts";
import { saveDownload } from "./files.ts";
import { type Flags, fieldsOf, moreRows, showing, withPaging, withRange } from "./lists.ts";
import { moneyOrBlank, shortTime, table } from "./output.ts";

function statementTable(statement: AccountStatementView): string {
  const { currency } = statement;
  const lines = table(
    statement.data,
    {
      ">Journal": (line) => line.journal_id,
      Effective: (line) => shortTime(line.effective_at),
      "Provider's id": (line) => line.resource_id,
      Reference: (line) => line.reference ?? line.description,
      ">Debit": (line) => moneyOrBlank(line.debit, currency),
      ">Credit": (line) => moneyOrBlank(line.credit, currency),
      ">Balance": (line) => formatMoney(line.balance, currency),
    },
    "Nothing was posted in this period.",
  );
  const [opening, closing] = [statement.opening_balance, statement.closing_balance].map((amount) =>
    formatMoney(amount, currency),
  );
  return `Opening balance: ${opening}\n${lines}${moreRows(statement)}\nClosing balance: ${closing}`;
}

function trialBalanceTable({ data, totals }: TrialBalanceView): string {
  const rows = [
    ...data,
    ...totals.map((total) => ({
      ...total,
      account: "Total",
      code: null,
      account_name: null,
      opening_balance: null,
    })),
  ];
  return table(
    rows,
    {
      Account: (row) => row.account,
      Code: (row) => row.code,
      ">Opening": (row) => moneyOrBlank(row.opening_balance, row.currency),
      ">Debits": (row) => moneyOrBlank(row.debits, row.currency),
      ">Credits": (row) => moneyOrBlank(row.credits, row.currency),
      ">Debit balance": (row) => moneyOrBlank(row.debit_balance, row.currency),
      ">Credit balance": (row) => moneyOrBlank(row.credit_balance, row.currency),
      Name: (row) => row.account_name,
    },
    "Nothing was posted by then.",
  );
}

const EXPORTS = [
  "journals",
  "statement",
  "trial-balance",
  "income-statement",
  "balance-sheet",
  "third-parties",
  "accounts",
  "journals-template",
] as const;
type Exported = (typeof EXPORTS)[number];

async function saveExport(what: Exported, { output, ...flags }: Flags): Promise<void> {
  const format =
    flags.format ??
    { xlsx: "xlsx", journal: "hledger" }[String(output).split(".").at(-1)?.toLowerCase() ?? ""] ??
    "csv";
  const response = await new Client().get(`/v1/exports/${what}`, { query: { ...fieldsOf(flags), format } });
  if (format !== "siigo" || (!output && !process.stdout.isTTY)) return saveDownload(response, output?.toString());
  // Only the server knows whether it makes one workbook or a zip of several.
  const isZip = response.headers.get("content-type") === "application/zip";
  const path = `${String(output ?? "siigo").replace(/\.(xlsx|zip)$/i, "")}.${isZip ? "zip" : "xlsx"}`;
  await saveDownload(response, path);
  console.error(`Wrote ${path}.${isZip ? " Import each of its workbooks, in order." : ""}`);
}

export function reportCommands(program: Command): void {
  showing(
    withPaging(
      withRange(
        program.command("statement").description("show an account's lines with a running balance"),
        "effective",
      ),
    )
      .requiredOption("--account <name>")
      .option("--currency <code>", "needed when the account has several")
      .option("--order <order>", "desc for the newest first"),
    "/v1/reports/statement",
    statementTable,
  );

  showing(
    program
      .command("trial-balance")
      .description("show the trial balance")
      .option("--from <date or time>", "what was posted before this is the opening balance")
      .option("--as-of <date or time>", "through this day, or before this moment")
      .option("--depth <parts>", "roll accounts up to this many parts of their names"),
    "/v1/reports/trial-balance",
    trialBalanceTable,
  );

  showing(
    program
      .command("daily-totals")
      .description("show an account's totals by day")
      .option("--account <name>", "this account and all below it", "assets")
      .requiredOption("--from <date>", "the first day")
      .requiredOption("--to <date>", "the day after the last"),
    "/v1/reports/daily-totals",
    ({ data }) =>
      table(data, {
        Date: (day) => day.date,
        ">Debits": (day) => moneyOrBlank(day.debits, day.currency),
        ">Credits": (day) => moneyOrBlank(day.credits, day.currency),
        ">Balance": (day) => formatMoney(day.balance, day.currency),
      }),
  );

  withRange(
    withVoucherOptions(
      program.command("export").description("write a report as CSV, XLSX, an hledger journal or Siigo's import"),
    ),
    "effective",
  )
    .addArgument(new Argument("<what>").choices(EXPORTS))
    .option("--output <file>", "by default, standard output")
    .option(
      "--format <format>",
      "csv, xlsx, hledger or siigo; by default from the file's ending (.xlsx, .journal), else csv",
    )
    .option("--decimal <mark>", "for CSV: point, or comma with semicolons between fields")
    .option("--account <name>")
    .option("--currency <code>")
    .option("--as-of <date or time>", "for the trial balance and the balance sheet")
    .option("--depth <parts>", "for those and the income statement")
    .option("--compare <with>", "for the financial statements: previous, or year")
    .option("--language <code>", "es or en: adds names and descriptions; es also gives Spanish headings")
    .option("--first-number <number>", "for Siigo: numbers the vouchers from here on, without gaps")
    .option("--again", "for Siigo: also what was sent through its API")
    .action((what: Exported, flags: Flags) => {
      const stray =
        what === "trial-balance" || what === "balance-sheet"
          ? flags.to && "--as-of, not --to"
          : flags.asOf && "--to, not --as-of";
      if (stray) throw new SetupError(`This export ends with ${stray}.`);
      return saveExport(what, flags);
    });
}
