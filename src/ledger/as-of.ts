import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import type { Instant } from "../platform/values/instant.ts";
import { isWithin } from "./chart.ts";
import { withAccounts } from "./schema.ts";

export const END_OF_TIME: Instant = "9999-01-01T00:00:00.000000Z";

export interface Sum {
  debits: bigint;
  credits: bigint;
}

export interface AccountHistory {
  account: string;
  currency: string;
  /** All that was posted before each of the moments asked for. */
  before: Sum[];
}

export const NOTHING: Sum = { debits: 0n, credits: 0n };
const plus = (a: Sum, b: Sum): Sum => ({ debits: a.debits + b.debits, credits: a.credits + b.credits });
export const minus = (a: Sum, b: Sum): Sum => ({ debits: a.debits - b.debits, credits: a.credits - b.credits });

type Row = { account: string; currency: string; debits: string[]; credits: string[] };

/** A moment costs the whole spans before it, at most 63 of each smaller size, and the postings of its last 64 seconds. */
const OWN_SUMS = sql`
  select whole.* from unnest(array[6, 12, 18, 24]) as size (bits), lateral (
    select debits, credits from balance_spans s
    where (s.account_key, s.bits) = (b.account_key, size.bits)
      and s.span >= case when size.bits = 24 then -64 else m.seconds >> 6 >> size.bits << 6 end
      and s.span < m.seconds >> size.bits
    offset 0
  ) whole
  union all
  select case when is_debit then amount end, case when not is_debit then amount end from posting_rows p
  where p.account_key = b.account_key and p.effective_at >= to_timestamp(m.seconds >> 6 << 6) and p.effective_at < m.moment`;

/** The same by quarters of an hour, so that a midnight reads no journal. */
const SUMS_BELOW = sql`
  select whole.* from unnest(array[0, 6, 12]) as size (bits), lateral (
    select debits, credits from parent_spans s
    where (s.merchant, s.account, s.currency, s.bits) = (b.merchant, b.account, b.currency, size.bits)
      and s.span >= case when size.bits = 12 then -64 else m.seconds / 900 >> 6 >> size.bits << 6 end
      and s.span < m.seconds / 900 >> size.bits
    offset 0
  ) whole
  union all
  select posted.* from journal_rows j, lateral (
    select case when is_debit then amount end, case when not is_debit then amount end from ${withAccounts}
    where (p.merchant, p.journal_number, a.currency) = (j.merchant, j.number, b.currency) and starts_with(a.account, b.account || ':')
    offset 0
  ) posted
  where j.merchant = b.merchant and j.effective_at >= to_timestamp(m.seconds / 900 * 900) and j.effective_at < m.moment`;

/** Queries for rows of `balances` and of `parent_balances`. An account that both give has all that is below it added. */
export interface Selection {
  own: SQL;
  below?: SQL;
}

/** The selected accounts' sums at some moments, in the order of their names. Run it in a snapshot. */
export async function sumsOf(
  tx: Db,
  { own, below }: Selection,
  moments: readonly Instant[],
): Promise<AccountHistory[]> {
  const seconds = moments.map((moment) => Math.floor(Date.parse(moment) / 1000));
  const summed = (accounts: SQL, parts: SQL) => sql`
    select b.account, b.currency, m.place, s.* from (${accounts}) b, moments m,
      lateral (select coalesce(sum(debits), 0) as debits, coalesce(sum(credits), 0) as credits from (${parts}) parts) s`;
  const rows = await tx.execute<Row>(sql`
    with moments as (
      select * from unnest(${arrayOf(moments, "timestamptz")}, ${arrayOf(seconds, "bigint")}) with ordinality as m (moment, seconds, place)
    )
    select account, currency, json_agg(debits::text order by place) as debits, json_agg(credits::text order by place) as credits
    from (
      select account, currency, place, sum(debits) as debits, sum(credits) as credits
      from (${summed(own, OWN_SUMS)} ${below ? sql`union all ${summed(below, SUMS_BELOW)}` : sql``}) both_kinds group by 1, 2, 3
    ) summed group by 1, 2 order by 1, 2`);
  return rows.map(({ account, currency, debits, credits }) => ({
    account,
    currency,
    before: debits.map((debit, index) => ({ debits: BigInt(debit), credits: BigInt(credits[index] ?? 0) })),
  }));
}

export const rowsOf = (table: "balances" | "parent_balances", merchant: Merchant, where: SQL): SQL =>
  sql`select * from ${sql.raw(table)} where merchant = ${parameter(merchant.id)} and ${where}`;

/** Only the index by depth answers to this. With a plain `merchant`, the planner would walk all names and skip the deeper ones. */
export const isByDepth = (merchant: Merchant): SQL => sql`merchant || '' = ${parameter(merchant.id)}`;

/** The first `limit` accounts with `depth` parts in their names. */
export function rowsAtDepth(
  table: "balances" | "parent_balances",
  merchant: Merchant,
  { depth, where, limit }: { depth: SQL; where: SQL; limit: number },
): SQL {
  return sql`select * from ${sql.raw(table)} where ${isByDepth(merchant)} and depth_of(account) = ${depth} and ${where}
    order by account, currency limit ${sql.raw(`${limit}`)}`;
}

/**
 * The first moment that is still to come. Clocks differ by minutes, and what a provider reports has happened even where it
 * is dated hours ahead.
 */
export const futureOf = (merchant: Merchant): SQL => sql`greatest(now() + interval '5 minutes', (
  select max(effective_at) + interval '1 microsecond' from journal_rows
  where merchant = ${parameter(merchant.id)} and effective_at between now() and now() + interval '25 hours' and resource is not null))`;

export async function lastJournalNumber(db: Db, merchant: Merchant): Promise<number> {
  const [row] = await db.execute(
    sql`select max(number) as last from journal_rows where merchant = ${parameter(merchant.id)}`,
  );
  return Number(row?.last ?? 0);
}

/** Each account under `account`, by itself. For a subtree that is small. */
export const sumsBefore = (
  db: Db,
  merchant: Merchant,
  account: string,
  moments: readonly Instant[],
): Promise<AccountHistory[]> =>
  inSnapshot(db, (tx) => sumsOf(tx, { own: rowsOf("balances", merchant, isWithin(sql`account`, account)) }, moments));

/** An account with all below it, in each currency, from one state of the books, whose last journal is `through_number`. */
export function totalsBefore(
  db: Db,
  merchant: Merchant,
  account: string,
  moments: readonly Instant[],
): Promise<{ accounts: AccountHistory[]; through_number: number }> {
  const isThis = sql`account = ${parameter(account)}`;
  return inSnapshot(db, async (tx) => ({
    accounts: await sumsOf(
      tx,
      { own: rowsOf("balances", merchant, isThis), below: rowsOf("parent_balances", merchant, isThis) },
      moments,
    ),
    through_number: await lastJournalNumber(tx, merchant),
  }));
}

/** The accounts of one currency, added up at one of the moments. */
export function totalAt(accounts: readonly AccountHistory[], currency: string, index: number): Sum {
  return accounts
    .filter((each) => each.currency === currency)
    .reduce((sum, { before }) => plus(sum, before[index] ?? NOTHING), NOTHING);
}
