import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Books } from "../platform/books/write.ts";
import { arrayOf, insertRows, parameter, writeTogether } from "../platform/db/rows.ts";
import { type Instant, toInstant } from "../platform/values/instant.ts";
import { mirror, type Posting } from "./movements.ts";
import { balances, journals, postings } from "./schema.ts";

type Labels = Pick<
  typeof journals.$inferInsert,
  | "event_seq"
  | "source"
  | "kind"
  | "resource_id"
  | "reference"
  | "counterparty_name"
  | "counterparty_document"
  | "description"
>;

/**
 * A journal to post: its own postings, those of the journal with the key `repeats`, or the mirror of the journal with
 * the key `reverses`, by default on its date.
 */
export type Draft = Labels & { source_key: string } & (
    | { effective_at: Instant; postings: Posting[] }
    | { effective_at: Instant; repeats: string }
    | { effective_at: Instant | null; reverses: string }
  );

interface Original {
  number: number;
  effective_at: Instant;
  postings: Posting[];
}

async function loadOriginals({ tx, merchant }: Books, keys: string[]): Promise<Map<string, Original>> {
  const originals = new Map<string, Original>();
  if (!keys.length) return originals;
  const rows = await tx
    .select({ source_key: journals.source_key, posting: postings })
    .from(journals)
    .innerJoin(postings, and(eq(postings.merchant, journals.merchant), eq(postings.journal_number, journals.number)))
    .where(and(eq(journals.merchant, merchant.id), sql`${journals.source_key} = any(${arrayOf(keys, "text")})`));
  for (const { source_key, posting } of rows.sort((a, b) => a.posting.line - b.posting.line)) {
    const original = originals.get(source_key) ?? {
      number: posting.journal_number,
      effective_at: posting.effective_at,
      postings: [],
    };
    original.postings.push(posting);
    originals.set(source_key, original);
  }
  return originals;
}

/** Posts journals under consecutive numbers, and returns the first. One dated in a closed period goes to the first open day. */
export async function postJournals(
  books: Books,
  drafts: readonly Draft[],
  alongside: readonly SQL[] = [],
): Promise<number> {
  if (!drafts.length) return writeTogether(books.tx, alongside).then(() => 0);
  const { tx, merchant } = books;
  const [head] = await tx.execute<{ last_number: string | null; open_from: string | null }>(sql`
    select (select max(number) from journals where merchant = ${parameter(merchant.id)}) as last_number,
           (select max(open_from) from closings where merchant = ${parameter(merchant.id)}) as open_from`);
  const first = Number(head?.last_number ?? 0) + 1;
  const openFrom = head?.open_from ? toInstant(head.open_from) : "";
  const named = drafts.flatMap((draft) =>
    "reverses" in draft ? draft.reverses : "repeats" in draft ? draft.repeats : [],
  );
  const originals = await loadOriginals(books, named);

  const postingRows: Omit<typeof postings.$inferInsert, "merchant">[] = [];
  const journalRows = drafts.map((draft, index) => {
    const number = first + index;
    const original = "reverses" in draft ? originals.get(draft.reverses) : undefined;
    const own = "postings" in draft ? draft : "repeats" in draft ? originals.get(draft.repeats) : undefined;
    const lines = original ? mirror(original.postings) : own?.postings;
    const own_date = draft.effective_at ?? original?.effective_at;
    if (!lines || !own_date) throw new Error(`${draft.source_key} names a journal that is not in the ledger`);
    const isClosed = own_date < openFrom;
    const effective_at = isClosed ? openFrom : own_date;
    if (named.length) originals.set(draft.source_key, { number, effective_at, postings: lines });
    for (const [line, { account, direction, amount, currency }] of lines.entries()) {
      postingRows.push({ journal_number: number, line: line + 1, effective_at, account, direction, amount, currency });
    }
    books.changes.push(["journal", number]);
    return {
      number,
      source_key: draft.source_key,
      effective_at,
      original_at: isClosed ? own_date : null,
      posting_count: lines.length,
      reverses: original?.number,
      event_seq: draft.event_seq,
      source: draft.source,
      kind: draft.kind,
      resource_id: draft.resource_id,
      reference: draft.reference,
      counterparty_name: draft.counterparty_name,
      counterparty_document: draft.counterparty_document,
      description: draft.description,
    };
  });
  // One statement, because the database checks at the end of each that every new journal is whole.
  await writeTogether(tx, [
    ...alongside,
    insertRows(journals, merchant.id, journalRows),
    insertRows(postings, merchant.id, postingRows),
  ]);
  return first;
}

export interface PendingChange {
  account: string;
  currency: string;
  pending_in: bigint;
  pending_out: bigint;
}

/** Takes at most one change for each account and currency. */
export function addingPending({ merchant }: Books, changes: readonly PendingChange[]): SQL {
  return sql`
    ${insertRows(balances, merchant.id, changes)}
    on conflict (merchant, account, currency) do update
    set pending_in = balances.pending_in + excluded.pending_in, pending_out = balances.pending_out + excluded.pending_out`;
}
