import type { Command } from "commander";
import type { JournalView } from "../ledger/journals.ts";
import type { Page } from "../platform/db/page.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { readTypedAmount } from "../platform/values/money.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { readInput } from "./files.ts";
import { type Flags, fieldsOf, moreRows, posting, showing, withKey, withPaging, withRange } from "./lists.ts";
import { shortTime, table } from "./output.ts";

function journalsTable(journals: JournalView[]): string {
  const rows = journals.flatMap((journal) =>
    journal.postings.map((leg, line) => ({ leg, journal: line ? undefined : journal })),
  );
  const side =
    (direction: string) =>
    ({ leg }: (typeof rows)[number]) =>
      leg.direction === direction ? formatMoney(leg.amount, leg.currency) : "";
  return table(
    rows,
    {
      ">Journal": ({ journal }) => journal?.id,
      Effective: ({ journal }) => journal && shortTime(journal.effective_at),
      Account: ({ leg }) => leg.account,
      ">Debit": side("debit"),
      ">Credit": side("credit"),
      Reference: ({ journal }) => journal?.reference,
      About: ({ journal }) => journal?.description ?? journal?.resource_id,
    },
    "No journal matches.",
  );
}

function twoLines({ debit, credit, amount, currency, ...rest }: Flags): object {
  if (!debit || !credit || !amount)
    throw new SetupError("Give a JSON file, or --debit, --credit, --amount, --effective-at and --description.");
  const minor = readTypedAmount(String(amount), String(currency).toUpperCase());
  if (minor === undefined)
    throw new SetupError(
      `--amount ${amount} is not a plain amount of ${currency}. Write it without thousands marks, such as 1234.50.`,
    );
  const leg = { amount: String(minor), currency };
  return {
    ...fieldsOf(rest),
    postings: [
      { account: debit, direction: "debit", ...leg },
      { account: credit, direction: "credit", ...leg },
    ],
  };
}

export function journalCommands(program: Command): void {
  const journals = program.command("journals").description("list, post or reverse journals");
  const one = (journal: JournalView) => journalsTable([journal]);

  showing<Page<JournalView>>(
    withPaging(withRange(journals.command("list", { isDefault: true }), "effective"))
      .option("--account <name>")
      .option("--resource-id <id>"),
    "/v1/journals",
    (page) => journalsTable(page.data) + moreRows(page),
  );

  withKey(journals.command("post").description("post a manual journal"))
    .argument("[file]", "the journal as JSON, for more than two postings")
    .option("--debit <account>")
    .option("--credit <account>")
    .option("--amount <amount>", "such as 1234.50")
    .option("--currency <code>", "", "COP")
    .option("--effective-at <date or time>")
    .option("--description <text>")
    .option("--reference <text>")
    .option("--counterparty-name <text>")
    .option("--counterparty-nit <nit>", "with its check digit, such as 800197268-4")
    .option("--counterparty-document <number>", "a document that is no NIT")
    .option("--cost-center <code>")
    .action(async (file: string | undefined, flags: Flags) =>
      posting(flags, "/v1/journals", file ? await readInput(file) : twoLines(flags), one),
    );

  withKey(journals.command("reverse <number>").description("reverse a manual journal"))
    .option("--effective-at <date or time>", "by default the original's date, or the first open day")
    .option("--description <text>")
    .action((number: string, flags: Flags) =>
      posting(flags, `/v1/journals/${encodeURIComponent(number)}/reversal`, fieldsOf(flags), one),
    );
}
