import { sql } from "drizzle-orm";
import { cashAccount } from "../../ledger/chart.ts";
import type { Merchant, Source } from "../../merchants/merchant.ts";
import { clearingOf, settlingSources } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { dayOf, endOf } from "../../platform/values/calendar.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { EPOCH, type Instant } from "../../platform/values/instant.ts";
import { BALANCE, IN_TRANSIT } from "../../providers/settlement.ts";
import { type Remainder, remainingIn, type Stage } from "./remaining.ts";
/** Money that has not moved on. */
export interface Owed {
  source: Source;
  stage: Stage;
  account: string;
  currency: string;
  amount: bigint;
  /** The date of the oldest of it. */
  since: Instant | null;
  /** How much of it is past the source's limit. */
  overdue: bigint;
  days: number | undefined;
}

const sumOf = (parts: readonly Remainder[]): bigint => parts.reduce((sum, { amount }) => sum + amount, 0n);

type Holding = { account: string; currency: string; account_key: number; amount: string };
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
  const until = endOf(dayOf(new Date(now_ms), merchant.time_zone), merchant.time_zone);
  const holdings = await db.execute<Holding>(sql`
    select account, currency, account_key, debits - credits - (
      select coalesce(sum(case when is_debit then amount else -amount end), 0) from posting_rows p
      where p.account_key = balances.account_key and effective_at >= ${until}) as amount
    from balances
    where merchant = ${merchant.id} and account = any(${arrayOf(
      places.map(({ account }) => account),
      "text",
    )}) and account_key is not null`);
  const owed: Owed[] = [];
  for (const holding of holdings) {
    const here = places.filter(({ account }) => account === holding.account);
    const { account_key, currency } = holding;
    const balance = BigInt(holding.amount);
    const remaining = await remainingIn(db, merchant, {
      account_key,
      balance,
      until,
      stage: here[0]?.stage ?? "balance",
    });
    for (const place of here) {
      const isShared = place.stage === "in_transit";
      const own = remaining.filter(({ source }) => !isShared || source === place.source.name);
      if (isShared && !own.length) continue;
      const limit = place.days ? instantAt(now_ms - place.days * 86_400_000) : EPOCH;
      owed.push({
        ...place,
        currency,
        amount: isShared ? sumOf(own) : balance,
        since: own.map(({ at }) => at).sort()[0] ?? null,
        overdue: sumOf(own.filter(({ at }) => at < limit)),
      });
    }
  }
  return owed;
}
