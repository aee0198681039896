// Money that nobody has said the owner of, and deposits that no payout accounts for.

import { sql } from "drizzle-orm";
import type { NewException } from "../exceptions/record.ts";
import { isUnder, isWithin } from "../ledger/chart.ts";
import { UNAPPLIED } from "../ledger/movements.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Instant } from "../platform/values/instant.ts";
import { sha256 } from "../platform/values/json.ts";
import { moneyOf } from "../platform/values/message.ts";
import { IN_TRANSIT } from "../providers/settlement.ts";
import { say } from "./messages.ts";

const DAYS = 3;

type Row = Record<"account" | "currency" | "balance" | "excused", string>;

/**
 * Each account's balance, and how much of it needs nobody yet: what came in the last days and is still there, and what has an
 * exception of its own. A movement's journals are added up first, so that money which came and went hides none that stayed.
 */
function readStanding(db: Db, merchant: Merchant, root: string, since: Instant): Promise<Row[]> {
  return inSnapshot(db, (tx) =>
    tx.execute<Row>(sql`
      with explained as (
        select r.number from exceptions e, lateral (
          select number from resources where (merchant, id, source, kind) = (e.merchant, e.resource_id, e.source, e.resource_kind) offset 0) r
        where e.merchant = ${merchant.id} and resolved_at is null
        union select a.resource from expected_payments o join allocations a on a.expected_payment = o.id
        where o.merchant = ${merchant.id} and o.state in ('overpaid', 'canceled')
      )
      select account, currency, credits - debits as balance, (
        select coalesce(sum(net), 0) from (
          select sum(case when is_debit then -amount else amount end) as net from (
            select j.resource, j.reverses, p.* from posting_rows p, lateral (select resource, reverses from journal_rows where (merchant, number) = (p.merchant, p.journal_number) limit 1) j
            where p.account_key = b.account_key and p.effective_at >= ${since}
            union select j.resource, j.reverses, p.* from explained, lateral (select * from journal_rows where resource = explained.number offset 0) j,
              lateral (select * from posting_rows where (merchant, journal_number) = (j.merchant, j.number) offset 0) p
            where p.account_key = b.account_key
          ) postings group by coalesce(resource, -coalesce(reverses, journal_number))
        ) movements where sign(net) = sign(b.credits - b.debits)) as excused
      from balances b where merchant = ${merchant.id} and ${isWithin(sql`account`, root)} and credits <> debits`),
  );
}

/** An exception for each account whose credit, or for unapplied money also whose debit, has stayed for three days. */
export async function findUnapplied(db: Db, merchant: Merchant, now_ms: number): Promise<NewException[]> {
  const since = instantAt(now_ms - DAYS * 86_400_000);
  const unapplied = await readStanding(db, merchant, UNAPPLIED, since);
  const arrived = (await readStanding(db, merchant, IN_TRANSIT, since)).filter(({ balance }) => BigInt(balance) > 0n);
  return [...unapplied, ...arrived].flatMap(({ account, currency, balance, excused }) => {
    const old = BigInt(balance) - BigInt(excused);
    if (old * BigInt(balance) <= 0n) return [];
    const amount = moneyOf(old, currency);
    const isTransit = isUnder(account, IN_TRANSIT);
    return {
      kind: isTransit ? "money_not_settled" : "money_unapplied",
      subject: `account/${sha256(account).slice(0, 32)}/${currency}`,
      message: isTransit
        ? say.transit_overdrawn({ amount, account })
        : say.unapplied_lingers({ amount, account, days: DAYS }),
      about: { amount: old < 0n ? -old : old, currency },
    };
  });
}
