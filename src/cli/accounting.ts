import { Argument, type Command } from "commander";
import type { StatementRow } from "../accounting/statements.ts";
import { balanceRows, incomeRows } from "../accounting/statements.ts";
import type { VoucherRunView } from "../accounting/vouchers/run.ts";
import type { AccountView } from "../ledger/accounts/edit.ts";
import { VOUCHER_TARGETS } from "../merchants/voucher-settings.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { Client } from "./client.ts";
import { readInput, saveDownload, withRecordOptions } from "./files.ts";
import { follow } from "./follow.ts";
import type { Flags } from "./lists.ts";
import { fieldsOf, listing, showing, submit, withKey } from "./lists.ts";
import type { Columns } from "./output.ts";
import { jsonOption, moneyOrBlank, plain, print, table } from "./output.ts";

export const statementRowsTable = (rows: readonly StatementRow[]): string =>
  table(
    rows,
    {
      Code: (row) => row.code,
      Account: (row) => row.name,
      ">Amount": (row) => formatMoney(row.amount, row.currency),
      ">Before": (row) => formatMoney(row.previous, row.currency),
    },
    "Nothing was posted by then.",
  );

export function describeVoucherRun({
  state,
  input,
  vouchers,
  journals,
  sent,
  problems,
  error,
}: VoucherRunView): string {
  const outcome = input.dry_run ? "Nothing was sent." : `Sent: ${sent}.`;
  const reasons = problems.length ? problems : [error ?? (state === "canceled" ? "It was canceled." : "")];
  return [...reasons.map(plain), `Vouchers to send: ${vouchers}, of ${journals} journals. ${outcome}`]
    .filter(Boolean)
    .join("\n");
}

export const withVoucherOptions = (command: Command): Command =>
  command
    .option("--vouchers <each>", "a voucher for each journal or day")
    .option("--voucher-type <number>", "for Siigo")
    .option("--sales-invoiced <true or false>", "false sends sales as income, and not to customers")
    .option("--name-payers <true or false>", "false keeps payers' documents out")
    .option("--third-party <document>", "of the lines that have no other")
    .option("--cost-center <code>", "of income and expenses that have no other");

const compared = (command: Command): Command =>
  command
    .option("--compare <with>", "previous, or year")
    .option("--depth <parts>", "roll accounts up to this many parts of their names")
    .option("--language <code>", "es or en");

export function accountingCommands(program: Command): void {
  const accounts = program.command("accounts").description("list, name or import the chart of accounts");
  const columns: Columns<AccountView> = {
    Code: (row) => row.code,
    Name: (row) => row.name,
    Account: (row) => row.account,
  };
  listing(
    accounts.command("list", { isDefault: true }).option("--account <name>").option("--language <code>", "es or en"),
    "/v1/accounts",
    columns,
    "No account is in use.",
  );
  withKey(accounts.command("save <account>").description("give an account a name or a code"))
    .option("--name <text>", "in Spanish")
    .option("--name-en <text>")
    .option("--code <digits>")
    .action((account: string, flags: Flags) =>
      submit(flags, "/v1/accounts", { body: { account, ...fieldsOf(flags) } }, (row) => table([row], columns)),
    );
  withRecordOptions(withKey(accounts.command("upload <file>").description("import a chart from a CSV or XLSX file")))
    .option("--ignore-columns <headings>")
    .action(async (file: string, flags: Flags) =>
      submit(
        flags,
        "/v1/accounts/files",
        { body: await readInput(file), query: fieldsOf(flags) },
        ({ saved, warnings }) => [`Accounts saved: ${saved}.`, ...warnings.map(plain)].join("\n"),
      ),
    );

  showing(
    compared(program.command("income-statement").description("show income and expenses, by default this month's"))
      .option("--from <date>")
      .option("--to <date>", "the day after the last"),
    "/v1/reports/income-statement",
    (statement) => statementRowsTable(incomeRows(statement, "en")),
  );
  showing(
    compared(program.command("balance-sheet").description("show assets, liabilities and equity")).option(
      "--as-of <date>",
    ),
    "/v1/reports/balance-sheet",
    (sheet) => statementRowsTable(balanceRows(sheet, "en")),
  );
  showing(
    program
      .command("third-parties")
      .description("show a period's debits and credits by third party")
      .requiredOption("--from <date>")
      .requiredOption("--to <date>", "the day after the last")
      .option("--account <name>")
      .option("--document <number>"),
    "/v1/reports/third-parties",
    ({ data }) =>
      table(data, {
        Document: (row) => row.counterparty_document,
        Name: (row) => row.counterparty_name,
        Code: (row) => row.account_code,
        Account: (row) => row.account,
        ">Debits": (row) => moneyOrBlank(row.debits, row.currency),
        ">Credits": (row) => moneyOrBlank(row.credits, row.currency),
      }),
  );

  withVoucherOptions(
    program
      .command("vouchers")
      .description("send Siigo or Alegra the journals that it does not have; exit 1 if any is left"),
  )
    .addArgument(new Argument("<program>").choices(VOUCHER_TARGETS))
    .requiredOption("--through <day>")
    .option("--from <day>", "leave out what is dated earlier")
    .option("--dry-run", "only show what the program lacks")
    .option("--exported <what>", "skip or send: the journals that were downloaded in Siigo's file")
    .option("--opening-balances", "send those too")
    .option("--currency <code>", "COP leaves out other currencies")
    .addOption(jsonOption())
    .action(async (target: string, flags: Flags) => {
      const run = await follow("/v1/voucher-runs", { target, ...fieldsOf(flags) });
      print(flags, run, describeVoucherRun);
      if (run.state !== "done" || run.problems.length) process.exitCode = 1;
    });

  program
    .command("pack <file>")
    .description("write a zip for the auditor of a closed period, with its seal")
    .option("--through <day>", "by default, the latest closing's")
    .option("--language <code>", "es or en")
    .action(async (file: string, flags: Flags) =>
      saveDownload(await new Client().get("/v1/exports/pack", { query: fieldsOf(flags) }), file),
    );
}
