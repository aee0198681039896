import { sql } from "drizzle-orm";
import type { Merchant, Source } from "../../config/config.ts";
import { cashAccount } from "../../ledger/chart.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inIndexOrder } from "../../platform/db/snapshot.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { type Instant, toInstant } from "../../platform/values/instant.ts";
import { BALANCE, IN_TRANSIT } from "../../providers/settlement.ts";
import { clearingOf, settlingSources } from "./sources.ts";
/** Money that has not moved on. What leaves an account is taken to be its oldest. */
export interface Owed {
  source: Source;
  stage: "clearing" | "balance" | "in_transit";
  account: string;
  currency: string;
  amount: bigint;
  /** The date of the oldest of it. */
  since: Instant | null;
  /** How much of it is past the source's limit. */
  overdue: bigint;
  days: number | undefined;
}

type Holding = { account: string; currency: string; account_key: number; amount: string };
type Share = { source: string | null; amount: string; since: string; overdue: string };

/** The newest debits that make up a balance, by the source of their journals. `before` is each source's limit. */
function sharesOf(
  db: Db,
  merchant: Merchant,
  { account_key, amount }: Holding,
  before: Record<string, string>,
): Promise<Share[]> {
  const debits = sql`
    select effective_at, journal_number, amount,
      sum(amount) over (order by effective_at desc, journal_number desc rows unbounded preceding) as running
    from posting_rows p
    where account_key = ${account_key} and is_debit
      and (select true from journal_rows where merchant = ${merchant.id} and reverses = p.journal_number) is null`;
  const newestFirst = sql`order by effective_at desc, journal_number desc`;
  return inIndexOrder(db, (tx) =>
    tx.execute<Share>(sql`
      select source, sum(part) as amount, min(effective_at) as since,
        coalesce(sum(part) filter (where effective_at < (${JSON.stringify(before)}::text::jsonb ->> source)::timestamptz), 0) as overdue
      from (
        select effective_at, least(amount, ${amount}::numeric - (running - amount)) as part, (
          select (select source from resources where number = j.resource) from journal_rows j
          where j.merchant = ${merchant.id} and j.number = newest.journal_number) as source
        from (${debits} and effective_at >= coalesce((
          select effective_at from (${debits} ${newestFirst}) d where running >= ${amount}::numeric limit 1), 'epoch')) newest
      ) open_debits where part > 0 group by source`),
  );
}

/** What each gateway holds of the merchant's money, or has sent and the bank has not shown. */
export async function readOwed(db: Db, merchant: Merchant, now_ms: number): Promise<Owed[]> {
  const sources = settlingSources(merchant);
  const places = sources.flatMap((source) => [
    {
      source,
      stage: "clearing" as const,
      account: cashAccount(source.name, clearingOf(source)),
      days: source.limits?.clearing_days,
    },
    { source, stage: "balance" as const, account: cashAccount(source.name, BALANCE), days: undefined },
    { source, stage: "in_transit" as const, account: IN_TRANSIT, days: source.limits?.in_transit_days },
  ]);
  const holdings = await db.execute<Holding>(sql`
    select account, currency, account_key, debits - credits as amount from balances
    where merchant = ${merchant.id} and account = any(${arrayOf(
      places.map(({ account }) => account),
      "text",
    )}) and account_key is not null`);
  const owed: Owed[] = [];
  for (const holding of holdings) {
    const here = places.filter(({ account }) => account === holding.account);
    const before = Object.fromEntries(
      here.flatMap(({ source, days }) => (days ? [[source.name, instantAt(now_ms - days * 86_400_000)]] : [])),
    );
    const shares = BigInt(holding.amount) > 0n ? await sharesOf(db, merchant, holding, before) : [];
    for (const place of here) {
      const isShared = place.stage === "in_transit";
      const own = shares.filter(({ source }) => !isShared || source === place.source.name);
      const sum = (column: "amount" | "overdue") => own.reduce((total, share) => total + BigInt(share[column]), 0n);
      const [since = null] = own.map((share) => toInstant(share.since)).sort();
      if (isShared && !own.length) continue;
      owed.push({
        ...place,
        currency: holding.currency,
        amount: isShared ? sum("amount") : BigInt(holding.amount),
        since,
        overdue: sum("overdue"),
      });
    }
  }
  return owed;
}
