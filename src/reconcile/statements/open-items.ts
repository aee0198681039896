import { and, desc, eq, gte, lte, sql } from "drizzle-orm";
import { z } from "zod";
import { isWithin } from "../../ledger/chart.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { addDays, type Day, dayOf, endOf, startOf } from "../../platform/values/calendar.ts";
import { toInstant } from "../../platform/values/instant.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { followReversals } from "./reversals.ts";
import { type Statement, statements } from "./schema.ts";

/** A journal that a closing moved may belong to a line of this much earlier. */
const LOOK_BACK_DAYS = 92;

/** A journal against it is the bank's opening balance, which has no line. */
const OPENING = "equity:opening";

const text = z.string().nullable();

export const openItemView = z.object({
  kind: z.enum(["not_at_bank", "not_in_books", "in_books_later"]),
  date: z.string(),
  amount: amountOutput.describe("What it adds to the bank's balance on the way to the books'."),
  statement_id: text,
  row: z.int().nullable(),
  journal_id: text,
  reference: text,
  description: text,
});
export type OpenItem = z.infer<typeof openItemView>;

export interface Span {
  account: string;
  currency: string;
  from: Day;
  through: Day;
}

/** The account's statements that reach into the span, or shortly before it. Where two have a day that is not split between them, the earlier in this list counts. */
export async function statementsOver(
  db: Db,
  merchant: Merchant,
  { account, currency, from, through }: Span,
): Promise<Statement[]> {
  const { first_day, last_day } = statements;
  const isOfAccount = and(
    eq(statements.merchant, merchant.id),
    eq(statements.account, account),
    eq(statements.currency, currency),
  );
  const found = await db
    .select({ id: statements.id })
    .from(statements)
    .where(and(isOfAccount, gte(last_day, addDays(from, -LOOK_BACK_DAYS)), lte(first_day, through)))
    .orderBy(desc(sql`${last_day} - ${first_day}`), desc(statements.version));
  const known: Statement[] = [];
  for (const { id } of found) known.push(await followReversals(db, merchant, id));
  return known;
}

export interface OpenItems {
  /** The page that was asked for, by kind and date. */
  items: OpenItem[];
  count: number;
  total: bigint;
  /** How many are lines that the books lack, and journals that the bank lacks. */
  lines: number;
  journals: number;
}

/** What stands between the bank and the books at the end of the span, by the statements as they were last matched. */
export async function openItems(
  db: Db,
  merchant: Merchant,
  span: Span,
  known: readonly Statement[],
  { offset = 0, limit }: { offset?: number; limit: number },
): Promise<OpenItems> {
  const start = startOf(span.from, merchant.time_zone);
  const end = endOf(span.through, merchant.time_zone);
  const column = (name: keyof Statement, type: string) =>
    arrayOf(
      known.map((statement) => statement[name]),
      type,
    );
  const isOfAccount = sql`account_key = any(array(
    select account_key from balances where merchant = ${merchant.id} and currency = ${span.currency} and ${isWithin(sql`account`, span.account)}))`;
  const query = sql`
    with known as (
      select * from unnest(${column("id", "bigint")}, ${column("version", "bigint")}, ${column("first_day", "date")}, ${column("last_day", "date")}, ${column("split_days", "jsonb")})
        with ordinality as k (id, version, first_day, last_day, split_days, place)
    ), lines as materialized (
      select distinct on (i.key) k.id, i.kind, i.day, i.amount, i."row", i.refs, i.description, i.journal_ids
      from known k, lateral (select * from statement_items where merchant = ${merchant.id} and version = k.version and key is not null offset 0) i
      where i.day <= ${span.through} and not exists (
        select from known other where other.place < k.place and i.day between other.first_day and other.last_day
          and not (k.split_days ? i.day::text and other.split_days ? i.day::text))
      order by i.key, k.place
    ), journals as (
      select number, sum(amount) as amount, count(amount) < count(*) as is_matched from (
        select journal_number as number, case when is_debit then amount else -amount end as amount from posting_rows
        where ${isOfAccount} and effective_at >= ${start} and effective_at < ${end}::timestamptz + make_interval(days => ${LOOK_BACK_DAYS})
        union all select jsonb_array_elements_text(journal_ids)::bigint, null from lines where kind = 'matched'
      ) listed group by number having sum(amount) <> 0
    ), apart as materialized (
      select j.*, amount, is_matched from journals, lateral (
        select * from journal_rows where (merchant, number) = (${merchant.id}, journals.number) and is_matched = (effective_at >= ${end}) limit 1) j
    ), listed as materialized (
    select 'not_in_books' as kind, day::text as date, null as at, -amount as amount, id::text as statement_id, "row", null as journal_id,
      refs::json ->> 0 as reference, description, null as reverses
    from lines where kind <> 'matched' and day >= ${span.from}
    union all
    select case when is_matched then 'in_books_later' else 'not_at_bank' end, null, effective_at, case when is_matched then -amount else amount end, null, null,
      number::text, coalesce(reference, (select id from resources where number = apart.resource)), description, reverses::text
    from apart
    where not exists (select from ${withAccounts} where (p.merchant, p.journal_number) = (apart.merchant, apart.number) and a.account = ${OPENING})
    ), items as materialized (
      -- A journal and its reversal that the bank never saw come to nothing.
      select * from (select *, count(*) over (partition by kind, coalesce(reverses, journal_id)) as sides from listed) counted
      where kind <> 'not_at_bank' or sides = 1
    )
    select count(*)::int as count, coalesce(sum(amount), 0) as total,
      (count(*) filter (where kind = 'not_in_books'))::int as lines, (count(*) filter (where kind = 'not_at_bank'))::int as journals, (
      select coalesce(json_agg(page), '[]') from (
        select kind, date, at::text, amount::text, statement_id, "row", journal_id, reference, description from items
        order by kind collate "C", date, at, "row", journal_id::bigint, statement_id offset ${offset} limit ${limit}) page) as items
    from items`;
  type Found = Omit<OpenItems, "items" | "total"> & { total: string; items: (OpenItem & { at: string | null })[] };
  const [found] = (await inSnapshot(db, (tx) =>
    tx.execute<{ [Name in keyof Found]: Found[Name] }>(query),
  )) as unknown as [Found];
  const items = found.items.map(({ at, ...item }) => ({
    ...item,
    date: at ? dayOf(toInstant(at), merchant.time_zone) : item.date,
  }));
  return { ...found, total: BigInt(found.total), items };
}
