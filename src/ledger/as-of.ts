import { sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import type { Instant } from "../platform/values/instant.ts";
import { isWithin } from "./chart.ts";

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

type Row = { account: string; currency: string; debits: string[]; credits: string[]; last_number: string };

/**
 * Each account's sums at some moments, from one state of the books, whose last journal is `through_number`. A moment
 * costs the whole spans before it, at most 63 of each smaller size, and the postings of its last 64 seconds.
 */
export async function sumsBefore(
  db: Db,
  merchant: Merchant,
  account: string | undefined,
  moments: readonly Instant[],
): Promise<{ accounts: AccountHistory[]; through_number: number }> {
  const smallestSpans = moments.map((moment) => Math.floor(Date.parse(moment) / 64_000));
  const query = sql`
    select b.account, b.currency, json_agg(s.debits::text order by m.place) as debits,
      json_agg(s.credits::text order by m.place) as credits,
      (select max(number) from journal_rows where merchant = ${merchant.id}) as last_number
    from balances b,
      unnest(${arrayOf(moments, "timestamptz")}, ${arrayOf(smallestSpans, "bigint")}) with ordinality as m (moment, span, place),
      lateral (
        select coalesce(sum(debits), 0) as debits, coalesce(sum(credits), 0) as credits from (
          select whole.* from unnest(array[6, 12, 18, 24]) as size (bits), lateral (
            select debits, credits from balance_spans s
            where (s.account_key, s.bits) = (b.account_key, size.bits)
              and s.span >= case when size.bits = 24 then -64 else m.span >> size.bits << 6 end
              and s.span < m.span >> (size.bits - 6)
            offset 0
          ) whole
          union all
          select case when is_debit then amount end, case when not is_debit then amount end from posting_rows p
          where p.account_key = b.account_key and p.effective_at >= to_timestamp(m.span * 64) and p.effective_at < m.moment
        ) parts
      ) s
    where b.merchant = ${merchant.id} and ${isWithin(sql`b.account`, account)}
    group by b.account, b.currency order by b.account, b.currency`;
  const rows = await inSnapshot(db, (tx) => tx.execute<Row>(query));
  const accounts = rows.map(({ account, currency, debits, credits }) => ({
    account,
    currency,
    before: debits.map((debit, index) => ({ debits: BigInt(debit), credits: BigInt(credits[index] ?? 0) })),
  }));
  return { accounts, through_number: Number(rows[0]?.last_number ?? 0) };
}

/** The accounts of one currency, added up at one of the moments. */
export function totalAt(accounts: readonly AccountHistory[], currency: string, index: number): Sum {
  return accounts
    .filter((each) => each.currency === currency)
    .reduce((sum, { before }) => plus(sum, before[index] ?? NOTHING), NOTHING);
}
