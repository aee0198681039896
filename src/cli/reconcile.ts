import type { Command } from "commander";
import type { JournalView } from "../ledger/journals.ts";
import { formatMoney } from "../platform/values/currency.ts";
import type { ReconciliationView } from "../reconcile/provider/reconcile.ts";
import type { BankStatementView, StatementSummary } from "../reconcile/statements/view.ts";
import { Client } from "./client.ts";
import { readInput } from "./files.ts";
import { follow } from "./follow.ts";
import { type Flags, fieldsOf, listing, posting, withKey, withRange } from "./lists.ts";
import { jsonOption, moneyOrBlank, plain, print, shortTime, table } from "./output.ts";

export function describeReconciliation({
  id,
  error,
  compared,
  counts,
  differences,
  balances,
}: ReconciliationView): string {
  const gaps = table(
    balances,
    {
      Account: (row) => row.account,
      ">At Mono": (row) => formatMoney(row.at_mono, row.currency),
      ">In the books": (row) => formatMoney(row.in_books, row.currency),
      ">Gap": (row) => moneyOrBlank(row.gap, row.currency),
      ">Pending in": (row) => moneyOrBlank(row.pending_in, row.currency),
      ">Pending out": (row) => moneyOrBlank(row.pending_out, row.currency),
    },
    "",
  );
  return [
    table(
      differences,
      { Difference: (row) => row.kind, Healed: (row) => (row.healed ? "yes" : "no"), Detail: (row) => row.message },
      "",
    ),
    gaps && `${gaps}\nMono lists no deposits, fees or GMF: a missed one shows only as a gap here, and in a statement.`,
    `Reconciliation ${id} compared ${compared}. Differences healed: ${counts.healed}, open: ${counts.open}, dismissed: ${counts.dismissed}.`,
    error && `It FAILED, and is incomplete: ${plain(error)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function describeStatement({ id, currency, lines, matched, differences }: BankStatementView): string {
  const rows = table(
    differences,
    {
      Difference: (row) => row.kind,
      ">Row": (row) => row.row,
      Date: (row) => row.date,
      ">Statement": (row) => moneyOrBlank(row.statement_amount, currency),
      ">Books": (row) => moneyOrBlank(row.books_amount, currency),
      Journals: (row) => row.journal_ids.join(", "),
      About: (row) => [row.reference, row.description].filter(Boolean).join(" "),
    },
    "",
  );
  return `${rows && `${rows}\n\n`}Statement ${id} has ${lines} lines: ${matched} matched. Differences: ${differences.length}.`;
}

export function reconcileCommands(program: Command): void {
  const reconcile = program
    .command("reconcile")
    .description("compare the books with Mono or a bank statement; exit 1 on an open difference");

  withRange(reconcile.command("mono").description("compare with Mono's API, and heal what webhooks missed"), "changed")
    .option("--source <name>")
    .addOption(jsonOption())
    .action(async (flags: Flags) => {
      const run = await follow<ReconciliationView>("/v1/reconciliations", fieldsOf(flags));
      print(flags, run, describeReconciliation);
      if (run.error || run.counts.open) process.exitCode = 1;
    });

  const statement = reconcile
    .command("statement <file>")
    .description("match a CSV or XLSX statement")
    .requiredOption("--account <name>", "the ledger account that it is of")
    .option("--currency <code>", "", "COP")
    .option("--from <date>", "the period's first day; by default the first line's")
    .option("--to <date>", "the day after the period's last")
    .option("--days <number>", "how far apart a line and its journal may be dated; 3 by default")
    .option("--encoding <name>", "utf-8 by default; windows-1252 for Excel's plain CSV")
    .option("--delimiter <name>", "comma, semicolon, tab or pipe")
    .option("--decimal <mark>", "point or comma")
    .option("--date-order <order>", "dmy, mdy or ymd")
    .option("--debit-sign <sign>", "positive or negative: how money out is written in its own column")
    .option("--sheet <name>");
  for (const role of ["date", "amount", "debit", "credit", "direction", "reference", "description"])
    statement.option(`--${role}-column <heading>`);
  statement.addOption(jsonOption()).action(async (file: string, flags: Flags) => {
    const response = await new Client().request("/v1/statements", fieldsOf(flags), {
      method: "POST",
      body: await readInput(file),
    });
    const result = (await response.json()) as BankStatementView;
    print(flags, result, describeStatement);
    if (result.differences.length) process.exitCode = 1;
  });

  withKey(reconcile.command("book <statement> <row>").description("post a line that is only in a statement"))
    .requiredOption("--account <name>", "the other account, such as expenses:taxes:gmf")
    .option("--description <text>")
    .action((id: string, row: string, flags: Flags) =>
      posting<JournalView>(
        flags,
        `/v1/statements/${encodeURIComponent(id)}/bookings`,
        { ...fieldsOf(flags), row: Number(row) },
        (journal) => `Booked as journal ${journal.id}.`,
      ),
    );

  listing<ReconciliationView>(
    reconcile.command("runs").description("list the runs against Mono"),
    "/v1/reconciliations",
    {
      ">Run": (run) => run.id,
      Started: (run) => shortTime(run.created_at),
      Source: (run) => run.source,
      State: (run) => run.state,
      ">Healed": (run) => run.counts.healed,
      ">Open": (run) => run.counts.open,
    },
    "There has been no run.",
  );
  listing<StatementSummary>(
    reconcile.command("statements").description("list the statements that were matched"),
    "/v1/statements",
    {
      ">Statement": (row) => row.id,
      Account: (row) => row.account,
      From: (row) => row.first_day,
      Through: (row) => row.last_day,
      ">Lines": (row) => row.lines,
      ">Differences": (row) => row.difference_count,
    },
    "No statement was uploaded.",
  );
}
