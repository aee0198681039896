import { type AnyColumn, and, asc, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { eventIdOf } from "../exceptions/list.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { everyPage, type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayOrInstantInput, startOf } from "../platform/values/calendar.ts";
import { instantInput } from "../platform/values/instant.ts";
import { amountOutput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { lastJournalNumber, type Sum } from "./as-of.ts";
import { isUnder, isWithin } from "./chart.ts";
import { say } from "./messages.ts";
import { type Located, resourceKey } from "./resources/load.ts";
import { journalRows, postingRows, RECLASSIFIED, withAccounts } from "./schema.ts";

const text = z.string().nullable();

export const journalView = z
  .object({
    id: z.string().describe("Its number, consecutive within the merchant."),
    source_key: z.string(),
    effective_at: z.string(),
    original_at: text.describe("Its own date, when that lay in a closed period."),
    recorded_at: z.string(),
    source: text,
    event_id: text,
    resource_kind: text,
    resource_id: text,
    reference: text,
    description: text,
    counterparty_name: text,
    counterparty_document: text,
    cost_center: text,
    reverses: text.describe("The id of the journal that this one mirrors."),
    reversed_by: text.describe("The id of the journal that mirrors this one."),
    is_reclassification: z.boolean().describe("It moves its resource's money between accounts, and no cash."),
    postings: z.array(
      z.object({
        account: z.string(),
        direction: z.enum(["debit", "credit"]),
        amount: amountOutput,
        currency: z.string(),
        counterparty_name: text
          .optional()
          .describe("With the next, only where the posting has a third party of its own."),
        counterparty_document: text.optional(),
      }),
    ),
  })
  .meta({ id: "Journal" });
export type JournalView = z.infer<typeof journalView>;

export const journalsInput = pageInput.extend({
  resource_id: idInput.optional().describe("A payment's id also finds its captures and refunds."),
  account: accountInput.optional().describe("The account and all below it."),
  from: dayOrInstantInput.optional().describe("Effective at or after."),
  to: dayOrInstantInput.optional().describe("Effective before."),
  order: z.enum(["asc", "desc"]).default("asc").describe("By effective_at, then by number."),
});

export type PostingView = JournalView["postings"][number];

const journals = journalRows;

/** For a query of `journal_rows`. Amounts are text, since JSON numbers would round them. */
export const postingsOfJournal = sql<PostingView[] | null>`(
  select json_agg(json_strip_nulls(json_build_object(
    'account', a.account, 'direction', case when p.is_debit then 'debit' else 'credit' end, 'amount', p.amount::text, 'currency', a.currency,
    'counterparty_name', own.counterparty_name, 'counterparty_document', own.counterparty_document
  )) order by p.line)
  from ${withAccounts} left join lateral (
    select * from posting_parties t where journal_rows.own_key is not null and (t.merchant, t.journal_number, t.line) = (p.merchant, p.journal_number, p.line) limit 1
  ) own on true
  where p.merchant = journal_rows.merchant and p.journal_number = journal_rows.number)`;

/** `mono/bank_transfer/trn_1#2` is the second posting of that transfer. Users keep these, so it must never change. */
function sourceKeyOf({ own_key, ordinal }: typeof journals.$inferSelect, of: Located | null): string {
  if (!of || !ordinal) return own_key ?? "";
  if (ordinal > RECLASSIFIED)
    return `${resourceKey(of.source, of.resource)}#reclassification/${ordinal - RECLASSIFIED}`;
  return `${resourceKey(of.source, of.resource)}#${Math.abs(ordinal)}${ordinal < 0 ? "/reversal" : ""}`;
}

const OLDEST_FIRST = [asc(journals.effective_at), asc(journals.number)];

async function readJournals(
  db: Db,
  merchant: Merchant,
  where: SQL | undefined,
  limit: number,
  order = OLDEST_FIRST,
): Promise<JournalView[]> {
  const rows = await db
    .select({
      journal: journals,
      event_id: eventIdOf("journal_rows"),
      of: sql<Located | null>`(
        select json_build_object('source', r.source, 'resource', json_build_object('kind', r.kind, 'id', r.id, 'parent_id', r.scope))
        from resources r where r.number = journal_rows.resource)`,
      postings: postingsOfJournal,
      reversed_by: sql<string | null>`(
        select r.number::text from journal_rows r where (r.merchant, r.reverses) = (journal_rows.merchant, journal_rows.number))`,
    })
    .from(journals)
    .where(and(eq(journals.merchant, merchant.id), where))
    .orderBy(...order)
    .limit(limit);
  return rows.map(({ journal, event_id, of, postings, reversed_by }) => ({
    id: String(journal.number),
    source_key: sourceKeyOf(journal, of),
    effective_at: journal.effective_at,
    original_at: journal.original_at,
    recorded_at: journal.recorded_at,
    source: of?.source ?? null,
    event_id,
    resource_kind: of?.resource.kind ?? null,
    resource_id: of?.resource.id ?? null,
    reference: journal.reference,
    description: journal.description,
    counterparty_name: journal.counterparty_name,
    counterparty_document: journal.counterparty_document,
    cost_center: journal.cost_center,
    reverses: journal.reverses?.toString() ?? null,
    reversed_by,
    is_reclassification: (journal.ordinal ?? 0) > RECLASSIFIED,
    postings: postings ?? [],
  }));
}

const ofResources = (numbers: readonly number[]): SQL =>
  sql`${journals.number} = any(array(select number from journal_rows where resource = any(${arrayOf(numbers, "bigint")})))`;

export function journalsOfResources(db: Db, merchant: Merchant, numbers: readonly number[]): Promise<JournalView[]> {
  return readJournals(db, merchant, ofResources(numbers), 1000);
}

export function journalsByNumber(db: Db, merchant: Merchant, numbers: readonly number[]): Promise<JournalView[]> {
  return readJournals(db, merchant, sql`${journals.number} = any(${arrayOf(numbers, "bigint")})`, numbers.length);
}

export async function getJournal(db: Db, merchant: Merchant, number: number): Promise<JournalView> {
  const [journal] = await journalsByNumber(db, merchant, [number]);
  if (!journal) throw new Refusal(404, "not_found", say.journal_not_found({ number }));
  return journal;
}

export type JournalQuery = Omit<z.infer<typeof journalsInput>, "resource_id"> & {
  resources?: readonly number[] | undefined;
  /** A condition on `journal_rows`. */
  only?: SQL | undefined;
  /** Only with `account`. */
  currency?: string | undefined;
  /** Leaves out what was posted after this number, so that a long read sees one state of the books. */
  through_number?: number | undefined;
};

const MANY_ACCOUNTS = 500;

/** Too many to read one by one. */
export async function hasManyAccounts(db: Db, merchant: Merchant, account?: string): Promise<boolean> {
  const beyond = await db.execute(sql`
    select from balances where merchant = ${parameter(merchant.id)} and ${isWithin(sql`account`, account)}
    order by account, currency offset ${sql.raw(`${MANY_ACCOUNTS}`)} limit 1`);
  return beyond.length > 0;
}

export async function listJournals(db: Db, merchant: Merchant, query: JournalQuery): Promise<Page<JournalView>> {
  const { account, from, to, limit, resources, through_number } = query;
  const last = readCursor(query.cursor, z.tuple([instantInput, z.int()]));
  const [direction, beyond] = query.order === "asc" ? [asc, sql`>`] : [desc, sql`<`];
  const inRange = (time: AnyColumn, number: SQL) =>
    and(
      from ? gte(time, startOf(from, merchant.time_zone)) : undefined,
      to ? lt(time, startOf(to, merchant.time_zone)) : undefined,
      last && sql`(${time}, ${number}) ${beyond} (${last[0]}, ${last[1]})`,
      through_number === undefined ? undefined : sql`${number} <= ${through_number}`,
    ) ?? sql`true`;

  const isWalked = resources !== undefined || (account !== undefined && (await hasManyAccounts(db, merchant, account)));
  // The first page of each account in the subtree, merged: no account's history is read beyond it.
  const ofAccount = isWalked
    ? sql`exists (select from ${withAccounts} where p.merchant = ${merchant.id} and p.journal_number = journal_rows.number and ${isWithin(sql`a.account`, account)}
        and ${query.currency ? sql`a.currency = ${query.currency}` : sql`true`} offset 0)`
    : sql`${journals.number} = any(array(
        select journal_number from (
          select distinct p.effective_at, p.journal_number from balances b, lateral (
            select distinct effective_at, journal_number from posting_rows
            where account_key = b.account_key and ${inRange(postingRows.effective_at, sql`journal_number`)}
            order by ${direction(sql`effective_at`)}, ${direction(sql`journal_number`)} limit ${limit + 1}
          ) p
          where b.merchant = ${merchant.id} and ${isWithin(sql`b.account`, account)}
            and ${query.currency ? sql`b.currency = ${query.currency}` : sql`true`}
          order by ${direction(sql`1`)}, ${direction(sql`2`)} limit ${limit + 1}
        ) page))`;
  const where = and(
    // An account's page is in range already, and the range's index must not be chosen over its few numbers.
    account && !isWalked ? undefined : inRange(journals.effective_at, sql`${journals.number}`),
    resources && ofResources(resources),
    query.only,
    account ? ofAccount : undefined,
  );
  const rows = await readJournals(db, merchant, where, limit + 1, [
    direction(journals.effective_at),
    direction(journals.number),
  ]);
  return toPage(rows, limit, ({ effective_at, id }) => [effective_at, Number(id)]);
}

/** The journals that match, a page at a time, as they stood when the first page was read. */
export async function* everyJournal(
  db: Db,
  merchant: Merchant,
  query: Omit<JournalQuery, "limit" | "order">,
): AsyncGenerator<JournalView[]> {
  const through_number = query.through_number ?? (await lastJournalNumber(db, merchant));
  yield* everyPage((page) => listJournals(db, merchant, { ...query, ...page, order: "asc", through_number }), 500);
}

/** What a journal does to an account and those below it. */
export function effectOn({ postings }: JournalView, account: string, currency: string): Sum {
  const own = postings.filter((posting) => posting.currency === currency && isUnder(posting.account, account));
  const sum = (side: string) =>
    own.reduce((total, { direction, amount }) => total + (direction === side ? BigInt(amount) : 0n), 0n);
  return { debits: sum("debit"), credits: sum("credit") };
}

/** A journal's size: its debits in its first currency. */
export function debitsOf({ postings }: JournalView): { amount: string; currency: string | null } {
  const currency = postings[0]?.currency ?? null;
  const debits = postings.filter((each) => each.direction === "debit" && each.currency === currency);
  return { amount: String(debits.reduce((sum, { amount }) => sum + BigInt(amount), 0n)), currency };
}
