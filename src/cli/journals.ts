import type { Command } from "commander";
import { z } from "zod";
import type { ReclassificationView } from "../ledger/allocation/reclassify.ts";
import type { JournalView } from "../ledger/journals.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { parseJson } from "../platform/values/json.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { typedAmount } from "./amounts.ts";
import { Client } from "./client.ts";
import { canAsk, confirm } from "./confirm.ts";
import { readInput, withTextOptions } from "./files.ts";
import { type Flags, fieldsOf, moreRows, showing, submit, withKey, withPaging, withRange } from "./lists.ts";
import { plain, shortTime, table } from "./output.ts";

const OVERDRAFT = "post it even if it takes an account under no_overdraft below zero";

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
      About: ({ journal }) =>
        journal?.description ??
        (journal?.is_reclassification ? `reclassifies ${journal.resource_id}` : journal?.resource_id),
      Reversed: ({ journal }) => journal?.reversed_by && `by ${journal.reversed_by}`,
    },
    "No journal matches.",
  );
}

function twoLines({ debit, credit, amount, currency = "COP", ...rest }: Flags): object {
  if (!debit || !credit || !amount)
    throw new SetupError("Give a JSON file, or --debit, --credit, --amount, --effective-at and --description.");
  const leg = { amount: typedAmount("--amount", amount, currency), currency };
  return {
    ...fieldsOf(rest),
    postings: [
      { account: debit, direction: "debit", ...leg },
      { account: credit, direction: "credit", ...leg },
    ],
  };
}

function describeReclassification({ matched, moved, moves, dry_run, warnings }: ReclassificationView): string {
  const rows = table(
    moves,
    {
      From: (row) => row.from,
      To: (row) => row.to,
      ">Movements": (row) => row.count,
      ">Amount": (row) => formatMoney(row.amount, row.currency),
    },
    "",
  );
  const outcome = dry_run
    ? `${moved} would move. Nothing was done.`
    : `${moved} are being moved; "asiento status" counts them until then.`;
  return [rows, ...warnings.map(plain), `Movements in the period: ${matched}. ${outcome}`].filter(Boolean).join("\n");
}

const doubtable = z.object({
  effective_at: z.string().optional(),
  postings: z.array(z.object({ account: z.string() })).optional(),
});

/** Asks a person at a terminal about a future date or a new account. A malformed journal is left for the server to refuse. */
async function confirmDoubts(journal: unknown): Promise<void> {
  const { data } = doubtable.safeParse(journal);
  if (!data || !canAsk()) return;
  const accounts = new Set(data.postings?.map(({ account }) => account));
  const doubts = [];
  for (const query of [{ effective_at: data.effective_at }, ...[...accounts].map((name) => ({ accounts: name }))])
    doubts.push(...(await new Client().get("/v1/doubts", { query })).doubts);
  if (doubts.length) await confirm(`${doubts.map(plain).join("\n")}\nPost it anyway?`);
}

export function journalCommands(program: Command): void {
  withKey(
    withRange(
      program.command("reclassify").description("put a period's movements under today's posting rules"),
      "posted",
    ),
  )
    .option("--dry-run", "show what would move where")
    .action((flags: Flags) =>
      submit(flags, "/v1/reclassifications", { body: fieldsOf(flags) }, describeReclassification),
    );
  const journals = program.command("journals").description("list, post or reverse journals");
  const one = (journal: JournalView) => journalsTable([journal]);

  showing(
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
    .option("--currency <code>", "by default COP")
    .option("--effective-at <date or time>")
    .option("--description <text>")
    .option("--reference <text>")
    .option("--counterparty-name <text>")
    .option("--counterparty-nit <nit>", "with its check digit, such as 800197268-4")
    .option("--counterparty-document <number>", "a document that is no NIT")
    .option("--cost-center <code>")
    .option("--allow-overdraft", OVERDRAFT)
    .option("--yes", "do not ask about a future date or a new account")
    .action(async (file: string | undefined, { yes, ...flags }: Flags) => {
      if (file && Object.keys(fieldsOf(flags)).length)
        throw new SetupError("Give the journal as a file or as options, and not both.");
      const journal = file ? await readInput(file) : twoLines(flags);
      if (!yes) await confirmDoubts(journal instanceof Uint8Array ? parseJson(journal) : journal);
      await submit(flags, "/v1/journals", { body: journal }, one);
    });

  withTextOptions(
    withKey(journals.command("upload <file>").description("post the journals of a CSV or XLSX file, each once")),
  )
    .option("--currency <code>")
    .option("--ignore-columns <headings>")
    .action(async (file: string, flags: Flags) =>
      submit(
        flags,
        "/v1/journals/files",
        { body: await readInput(file), query: fieldsOf(flags) },
        ({ posted, already_posted, warnings }) =>
          [`Journals posted: ${posted.length}. Posted before: ${already_posted}.`, ...warnings.map(plain)].join("\n"),
      ),
    );

  withKey(journals.command("reverse <number>").description("reverse a manual journal"))
    .option("--effective-at <date or time>", "by default the original's date, or the first open day")
    .option("--description <text>")
    .option("--allow-overdraft", OVERDRAFT)
    .option("--yes", "do not ask about a future date")
    .action(async (number: string, { yes, ...flags }: Flags) => {
      if (!yes) await confirmDoubts(fieldsOf(flags));
      await submit(flags, "/v1/journals/{id}/reversal", { path: { id: number }, body: fieldsOf(flags) }, one);
    });
}
