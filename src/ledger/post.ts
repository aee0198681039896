import { type SQL, sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, arrayText, executeText, insertRows, writeTogether } from "../platform/db/rows.ts";
import { EPOCH, type Instant, later, toInstant } from "../platform/values/instant.ts";
import { type PostingView, postingsOfJournal } from "./journals.ts";
import { mirror, type Posting } from "./movements.ts";
import { watchFloors } from "./overdrafts.ts";
import { journalRows, postingParties, postingRows } from "./schema.ts";

type Labels = Pick<
  typeof journalRows.$inferInsert,
  "event_seq" | "reference" | "counterparty_name" | "counterparty_document" | "description" | "cost_center"
>;

/** What a journal is posted once under: a key of its own, or its place among a resource's journals. */
type JournalKey = string | { resource: number; ordinal: number };

/** A journal to post: its own postings, those of the journal `repeats`, or the mirror of `reverses`, by default on its date. */
export type Draft = Labels & { key: JournalKey } & (
    | { effective_at: Instant; postings: Posting[] }
    | { effective_at: Instant; repeats: JournalKey }
    | { effective_at: Instant | null; reverses: JournalKey }
  );

interface Original {
  number: number;
  effective_at: Instant;
  postings: Posting[];
}

const textOf = (key: JournalKey): string => (typeof key === "string" ? key : `${key.resource} ${key.ordinal}`);

async function loadOriginals({ tx, merchant }: Books, keys: readonly JournalKey[]): Promise<Map<string, Original>> {
  if (!keys.length) return new Map();
  const own = keys.filter((key) => typeof key === "string");
  const placed = keys.filter((key) => typeof key !== "string");
  const rows = await tx.execute<{ key: string; number: number; effective_at: string; postings: PostingView[] }>(sql`
    select coalesce(own_key, resource || ' ' || ordinal) as key, number::float8, effective_at, ${postingsOfJournal} as postings
    from journal_rows where merchant = ${merchant.id} and number = any(array(
      select number from journal_rows where merchant = ${merchant.id} and own_key = any(${arrayOf(own, "text")})
      union all
      select (select number from journal_rows j where (j.resource, j.ordinal) = (wanted.resource, wanted.ordinal))
      from unnest(${arrayOf(
        placed.map(({ resource }) => resource),
        "bigint",
      )}, ${arrayOf(
        placed.map(({ ordinal }) => ordinal),
        "int",
      )}) as wanted (resource, ordinal)))`);
  return new Map(
    rows.map(({ key, number, effective_at, postings }) => [
      key,
      {
        number,
        effective_at: toInstant(effective_at),
        postings: postings.map((each) => ({ ...each, amount: BigInt(each.amount) })),
      },
    ]),
  );
}

/** The accounts that journals post to, each once. */
function accountsOf(journals: readonly (Draft | Original)[]): Posting[] {
  const currencies = new Map<string, string[]>();
  const accounts: Posting[] = [];
  for (const journal of journals) {
    for (const posting of "postings" in journal ? journal.postings : []) {
      const seen = currencies.get(posting.account) ?? [];
      if (seen.includes(posting.currency)) continue;
      currencies.set(posting.account, [...seen, posting.currency]);
      accounts.push(posting);
    }
  }
  return accounts;
}

interface Head {
  now: string;
  last_number: string | null;
  open_from: string | null;
  was_reopened: boolean;
  keys: Record<string, number>;
}

const PREPARE = `
  with known as (
    select *, (select account_key from balances b where (b.merchant, b.account, b.currency) = ($1::text, w.account, w.currency))
    from unnest($2::text[], $3::text[]) as w (account, currency)
  ), added as (
    insert into balances (merchant, account, currency, account_key)
    select $1::text, account, currency, nextval('account_keys') from known where account_key is null
    on conflict (merchant, account, currency) do update set account_key = excluded.account_key
    returning account, currency, account_key
  )
  select now(), (select max(number) from journal_rows where merchant = $1::text) as last_number,
    (select max(open_from) from closings where merchant = $1::text and reopened_at is null) as open_from,
    exists (select from closings where merchant = $1::text and reopened_at is not null) as was_reopened,
    json_object_agg(account || ' ' || currency, account_key) as keys
  from (table known union all table added) both_kinds where account_key is not null`;

/** The next journal's number, the first open moment, and each account's key, which is given here if it has none. */
async function prepare({ tx, merchant }: Books, accounts: readonly Posting[]) {
  const column = (name: "account" | "currency") =>
    arrayText(
      accounts.map((each) => each[name]),
      "text",
    );
  const [head] = await executeText<Head>(tx, PREPARE, [merchant.id, column("account"), column("currency")]);
  return {
    first: Number(head?.last_number ?? 0) + 1,
    recorded_at: toInstant(head?.now ?? EPOCH),
    open_from: head?.open_from ? toInstant(head.open_from) : "",
    was_reopened: head?.was_reopened ?? false,
    accountKeys: head?.keys ?? {},
  };
}

/**
 * The day to which a closing has moved a journal of each of these resources. That journal stays there if the period is
 * reopened, so whatever corrects it must go there too.
 */
async function loadMovedTo({ tx }: Books, drafts: readonly Draft[]): Promise<Map<number, Instant>> {
  const numbers = drafts.flatMap(({ key }) => (typeof key === "string" ? [] : key.resource));
  const rows = await tx.execute<{ resource: number; at: string }>(sql`
    select resource::float8, max(effective_at) as at from journal_rows
    where resource = any(${arrayOf(numbers, "bigint")}) and original_at is not null group by 1`);
  return new Map(rows.map(({ resource, at }) => [resource, toInstant(at)]));
}

export interface Numbered {
  /** The first journal's number. The others follow it. */
  first: number;
  recorded_at: Instant;
  /** For one statement, because the database checks at the end of each that every new journal is whole. */
  writes: SQL[];
}

/** Posts journals, with the writes `alongside` in the same statement. */
export async function postJournals(
  books: Books,
  drafts: readonly Draft[],
  alongside: readonly SQL[] = [],
): Promise<Numbered> {
  const numbered = await numberJournals(books, drafts);
  await writeTogether(books.tx, [...alongside, ...numbered.writes]);
  return numbered;
}

/** Gives journals their numbers, and the writes that post them. One dated in a closed period goes to the first open day. */
export async function numberJournals(books: Books, drafts: readonly Draft[]): Promise<Numbered> {
  if (!drafts.length) return { first: 0, recorded_at: EPOCH, writes: [] };
  const { merchant } = books;
  const named = drafts.flatMap((draft) =>
    "reverses" in draft ? [draft.reverses] : "repeats" in draft ? [draft.repeats] : [],
  );
  const originals = await loadOriginals(books, named);
  const { first, recorded_at, open_from, was_reopened, accountKeys } = await prepare(
    books,
    accountsOf([...drafts, ...originals.values()]),
  );

  const movedTo = was_reopened ? await loadMovedTo(books, drafts) : undefined;
  const lines: Omit<typeof postingRows.$inferInsert, "merchant">[] = [];
  const parties: Omit<typeof postingParties.$inferInsert, "merchant">[] = [];
  const journals = drafts.map((draft, index) => {
    const { key } = draft;
    const number = first + index;
    const original = "reverses" in draft ? originals.get(textOf(draft.reverses)) : undefined;
    const own = "postings" in draft ? draft : "repeats" in draft ? originals.get(textOf(draft.repeats)) : undefined;
    const postings = original ? mirror(original.postings) : own?.postings;
    const own_date = draft.effective_at ?? original?.effective_at;
    if (!postings || !own_date) throw new Error(`journal ${textOf(key)} names a journal that is not in the ledger`);
    const earliest = later(open_from, (typeof key !== "string" && movedTo?.get(key.resource)) || "");
    const isClosed = own_date < earliest;
    const effective_at = isClosed ? earliest : own_date;
    if (named.length) originals.set(textOf(key), { number, effective_at, postings });
    for (const [place, posting] of postings.entries()) {
      const account_key = accountKeys[`${posting.account} ${posting.currency}`] as number;
      lines.push({
        journal_number: number,
        line: place + 1,
        effective_at,
        account_key,
        is_debit: posting.direction === "debit",
        amount: posting.amount,
      });
      const { counterparty_name = null, counterparty_document = null } = posting;
      if (counterparty_name || counterparty_document)
        parties.push({ journal_number: number, line: place + 1, counterparty_name, counterparty_document });
    }
    books.changes.push(["journal", number]);
    watchFloors(books, postings);
    const isOwn = typeof key === "string";
    return {
      number,
      own_key: isOwn ? key : null,
      resource: isOwn ? null : key.resource,
      ordinal: isOwn ? null : key.ordinal,
      effective_at,
      original_at: isClosed ? own_date : null,
      posting_count: postings.length,
      reverses: original?.number,
      event_seq: draft.event_seq,
      reference: draft.reference,
      counterparty_name: draft.counterparty_name,
      counterparty_document: draft.counterparty_document,
      description: draft.description,
      cost_center: draft.cost_center,
    };
  });
  const writes = [insertRows(journalRows, merchant.id, journals), insertRows(postingRows, merchant.id, lines)];
  if (parties.length) writes.push(insertRows(postingParties, merchant.id, parties));
  return { first, recorded_at, writes };
}
