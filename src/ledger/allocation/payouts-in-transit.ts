// A deposit names no payout. It is taken to bring the one of its amount that left a gateway shortly before.

import { sql } from "drizzle-orm";
import { compareText } from "../../lifecycle/order.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { type Instant, toInstant } from "../../platform/values/instant.ts";
import { groupBy } from "../../platform/values/list.ts";
import { IN_TRANSIT } from "../../providers/settlement.ts";
import { isUnder } from "../chart.ts";
import { isAround } from "../closing.ts";
import { type Located, loadDeposits, type Saved } from "../resources/load.ts";
import { RECLASSIFIED } from "../schema.ts";
import { allocationsOf } from "./members.ts";
import { loadOrders, referencesOf } from "./orders.ts";
import { savingAllocations } from "./plan.ts";
import { otherAccountOf } from "./rules.ts";
import type { Allocation } from "./schema.ts";

const DAY_MS = 86_400_000;
const ARRIVES_WITHIN_MS = 10 * DAY_MS;

export interface Money {
  amount: bigint;
  currency: string;
  at: Instant;
}

/** Money that a gateway has sent, by the number of its resource and of the deposit that brought it. */
export type Payout = Money & { resource: number; deposit: number | null };

/** A report or a statement gives only the day, so the deposit may seem to come a little before its payout. */
function mayBring(deposit: Money, payout: Money): boolean {
  const after_ms = Date.parse(deposit.at) - Date.parse(payout.at);
  return (
    deposit.amount === payout.amount &&
    deposit.currency === payout.currency &&
    after_ms >= -DAY_MS &&
    after_ms <= ARRIVES_WITHIN_MS
  );
}

/** Gives a function that takes the oldest payout that a deposit may bring, each only once. */
export function payoutTaker(payouts: readonly Payout[]): (deposit: Money) => Payout | undefined {
  const byAmount = groupBy(payouts, ({ amount }) => amount);
  return (deposit) => {
    const left = byAmount.get(deposit.amount) ?? [];
    const index = left.findIndex((payout) => mayBring(deposit, payout));
    return index < 0 ? undefined : left.splice(index, 1)[0];
  };
}

interface Span {
  from: Instant;
  to: Instant;
}

const widened = ({ from, to }: Span): Span => ({
  from: instantAt(Math.max(0, Date.parse(from) - ARRIVES_WITHIN_MS)),
  to: instantAt(Date.parse(to) + ARRIVES_WITHIN_MS),
});

type Row = Record<"amount" | "currency" | "at", string> & {
  is_debit: boolean;
  resource: number;
  deposit: number | null;
};

/** The payouts that deposits in a span may bring, oldest first. One that a person's journal has brought is left out. */
export async function loadPayouts(db: Db, merchant: Merchant, deposits: Span): Promise<Payout[]> {
  const { from, to } = widened(deposits);
  const rows = await db.execute<Row>(sql`
    select p.amount, b.currency, coalesce(j.original_at, j.effective_at) as at, is_debit, j.resource::float8,
      (select resource::float8 from allocations where payout = j.resource) as deposit
    from balances b, lateral (select * from posting_rows where account_key = b.account_key and ${isAround(merchant, from, to)} offset 0) p,
      lateral (select * from journal_rows where (merchant, number) = (p.merchant, p.journal_number) limit 1) j
    where b.merchant = ${merchant.id} and b.account = ${IN_TRANSIT}
      and case when is_debit then j.ordinal between 1 and ${RECLASSIFIED} else j.resource is null end
      and j.reverses is null and not exists (select from journal_rows r where (r.merchant, r.reverses) = (j.merchant, j.number))
    order by 3, j.number`);
  const all = rows.map((row) => ({ ...row, amount: BigInt(row.amount), at: toInstant(row.at) }));
  const payouts = all.filter(({ is_debit }) => is_debit);
  const take = payoutTaker(payouts.filter(({ deposit }) => !deposit));
  const brought = new Set<Payout | undefined>(all.filter(({ is_debit }) => !is_debit).map(take));
  return payouts.filter((payout) => !brought.has(payout));
}

/** The deposits that would go to a payout if they had one. Those that a gateway is named on come first, then the oldest. */
async function loadClaimants(
  { tx, merchant }: Books,
  deposits: readonly Located<Saved>[],
  known: ReadonlyMap<number, Allocation>,
) {
  const accountOf = ({ source, resource }: Located<Saved>, brings_payout: boolean) =>
    otherAccountOf(resource, merchant.posting_rules, { source, brings_payout });
  const orders = await loadOrders(
    tx,
    merchant,
    deposits.flatMap(({ resource }) => referencesOf(resource, undefined)),
  );
  const ordered = new Set(orders.map(({ reference }) => reference));
  const isOfOrder = (resource: Saved) =>
    known.get(resource.number)?.is_applied || referencesOf(resource, undefined).some((text) => ordered.has(text));
  return deposits
    .filter((each) => each.resource.is_posted && !isOfOrder(each.resource) && accountOf(each, true) === IN_TRANSIT)
    .map((each) => ({ ...each.resource, is_named: isUnder(accountOf(each, false), "assets") }))
    .sort((a, b) => Number(b.is_named) - Number(a.is_named) || compareText(a.occurred_at + a.id, b.occurred_at + b.id));
}

/** Pairs deposits and payouts of these amounts afresh around a span, and gives the deposits whose payout has changed. */
export async function pairDeposits(books: Books, amounts: readonly bigint[], around: Span): Promise<number[]> {
  const { tx, merchant } = books;
  const span = widened(widened(around));
  const deposits = await loadDeposits(tx, merchant, amounts, span);
  if (!deposits.length) return [];
  const numbers = new Set(deposits.map(({ resource }) => resource.number));
  const known = await allocationsOf(tx, [...numbers]);
  const take = payoutTaker(
    (await loadPayouts(tx, merchant, span)).filter(({ deposit }) => !deposit || numbers.has(deposit)),
  );
  const paired = new Map<number, number | undefined>();
  for (const { number, amount, currency, occurred_at: at } of await loadClaimants(books, deposits, known))
    paired.set(number, take({ amount: amount ?? 0n, currency: currency ?? "", at })?.resource);

  const changed = [...numbers].filter((number) => (known.get(number)?.payout ?? undefined) !== paired.get(number));
  // In two steps, since a payout may pass from one deposit to another, and never has two.
  for (const payoutOf of [() => null, (number: number) => paired.get(number) ?? null])
    await writeTogether(
      tx,
      savingAllocations(
        books,
        changed.map((resource) => ({ resource, payout: payoutOf(resource) })),
      ),
    );
  return changed;
}
