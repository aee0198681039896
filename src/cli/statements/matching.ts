import type { Command } from "commander";
import { formatMoney } from "../../platform/values/currency.ts";
import { SetupError } from "../../platform/values/refusal.ts";
import { readNumbers } from "../../platform/values/text.ts";
import type { BankReconciliation } from "../../reconcile/statements/report.ts";
import { RECONCILIATION_WORDS } from "../../reconcile/statements/report-words.ts";
import type { StatementMatch } from "../../reconcile/statements/view.ts";
import { Client } from "../client.ts";
import { asCorrection, correct } from "../corrections.ts";
import { saveDownload } from "../files.ts";
import { type Flags, fieldsOf, moreRows, submit, withKey, withPaging } from "../lists.ts";
import { jsonOption, print, table } from "../output.ts";
import { describeCounts } from "./upload.ts";

function numbersIn(text: string): number[] {
  const numbers = readNumbers(text);
  if (!numbers) throw new SetupError(`"${text}" is not a list of numbers such as 3,7-9.`);
  return numbers;
}

function describeReport(report: BankReconciliation): string {
  const { account, currency, through, items } = report;
  const balance = (kind: "bank_balance" | "unexplained" | "books_balance") => ({
    kind,
    date: through,
    amount: report[kind],
  });
  type Line = Omit<Partial<(typeof items)[number]>, "kind" | "amount"> & {
    kind: keyof typeof RECONCILIATION_WORDS.en.items;
    amount: string | null;
  };
  const rows = table<Line>([balance("bank_balance"), ...items, balance("unexplained"), balance("books_balance")], {
    Item: (row) => RECONCILIATION_WORDS.en.items[row.kind],
    Date: (row) => row.date,
    ">Amount": (row) => (row.amount === null ? "unknown" : formatMoney(row.amount, currency)),
    ">Journal": (row) => row.journal_id,
    ">Row": (row) => row.row,
    About: (row) => [row.reference, row.description].filter(Boolean).join(" "),
  });
  const advice =
    report.bank_balance === null ? "\nThe file gave no balance. Upload it again with --closing-balance." : "";
  const cut =
    report.item_count > items.length
      ? `\nThese are ${items.length} of ${report.item_count} items. --output writes all.`
      : "";
  return `${account}\n${rows}${cut}${advice}`;
}

export function matchingCommands(reconcile: Command): void {
  withPaging(reconcile.command("matches <statement>").description("show what matched, and why"))
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) => {
      const client = new Client();
      const page = await client.get("/v1/statements/{id}/matches", { path: { id }, query: fieldsOf(flags) });
      const columns = {
        ">Row": (row: StatementMatch) => row.row,
        Date: (row: StatementMatch) => row.date,
        ">Amount": (row: StatementMatch) => formatMoney(row.statement_amount ?? 0n, row.currency),
        Journals: (row: StatementMatch) => row.journal_ids.join(", "),
        Why: (row: StatementMatch) => row.how?.replaceAll("_", " "),
        About: (row: StatementMatch) => [row.reference, row.description].filter(Boolean).join(" "),
      };
      print(flags, page, ({ data }) => table(data, columns, "No line matched.") + moreRows(page));
    });

  withKey(
    reconcile
      .command("match <statement> <rows> <journals>")
      .description("match by hand; rows and journals are lists such as 3,7-9"),
  ).action((id: string, rows: string, journals: string, flags: Flags) =>
    submit(
      flags,
      "/v1/statements/{id}/matches",
      { path: { id }, body: { rows: numbersIn(rows), journal_ids: numbersIn(journals) } },
      describeCounts,
    ),
  );
  withKey(reconcile.command("unmatch <statement> <row>").description("undo a line's match")).action(
    (id: string, row: string, flags: Flags) =>
      submit(flags, "/v1/statements/{id}/unmatches", { path: { id }, body: { row: Number(row) } }, describeCounts),
  );
  asCorrection(reconcile.command("remove <statement>").description("remove a statement"))
    .option("--reverse-bookings", "also reverse the journals that were booked from it")
    .action((id: string, flags: Flags) =>
      correct(
        flags,
        "/v1/statements/{id}/removal",
        { path: { id } },
        ({ dry_run, bookings, reversed }) =>
          `Statement ${id} ${dry_run ? "would be" : "is"} removed. Its bookings: ${reversed} reversed, ${bookings - reversed} kept.`,
      ),
    );
  reconcile
    .command("rematch <statement>")
    .description("match a statement again, with today's journals")
    .addOption(jsonOption())
    .action((id: string, flags: Flags) =>
      submit(flags, "/v1/statements/{id}/rematches", { path: { id } }, describeCounts),
    );

  reconcile
    .command("report <statement>")
    .description("show the bank's balance, the books', and each item between them")
    .option("--output <file>", "write it as CSV, or as XLSX if the name ends so")
    .option("--language <code>", "the file's: es or en")
    .option("--decimal <mark>", "for CSV: point or comma")
    .addOption(jsonOption())
    .action(async (statement: string, { output, ...flags }: Flags) => {
      const client = new Client();
      if (!output)
        return print(
          flags,
          await client.get("/v1/statements/{id}/reconciliation", { path: { id: statement } }),
          describeReport,
        );
      const format = /\.xlsx$/i.test(String(output)) ? "xlsx" : "csv";
      await saveDownload(
        await client.get("/v1/exports/reconciliation", { query: { ...fieldsOf(flags), statement, format } }),
        String(output),
      );
    });
}
