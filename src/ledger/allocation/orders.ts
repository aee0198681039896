import { sql } from "drizzle-orm";
import type { Fact } from "../../lifecycle/resource.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow, parameter } from "../../platform/db/rows.ts";
import { isCommandedRefund } from "./rules.ts";
import { type ExpectedPayment, expectedPayments, orderVersions } from "./schema.ts";

export async function loadOrders(
  db: Db,
  merchant: Merchant,
  references: readonly string[],
  ids: readonly number[] = [],
): Promise<ExpectedPayment[]> {
  if (!references.length && !ids.length) return [];
  const rows = await db.execute(sql`
    select found.* from unnest(${arrayOf([...new Set(references)], "text")}) as wanted (reference),
      lateral (select * from expected_payments where merchant = ${parameter(merchant.id)} and reference = wanted.reference limit 1) found
    union all select * from expected_payments where id = any(${arrayOf(ids, "bigint")})`);
  return [...new Map(rows.map((row) => decodeRow(expectedPayments, row)).map((order) => [order.id, order])).values()];
}

/** Oldest first. An order that was never changed has none. */
export async function loadVersions(
  db: Db,
  orders: readonly ExpectedPayment[],
): Promise<(typeof orderVersions.$inferSelect)[]> {
  if (!orders.length) return [];
  const isTheirs = sql`expected_payment = any(${arrayOf(
    orders.map(({ id }) => id),
    "bigint",
  )})`;
  return db.select().from(orderVersions).where(isTheirs).orderBy(orderVersions.version);
}

/** The references under which a movement may be expected, the likeliest first. A payout is no part of an order. */
export function referencesOf(movement: Fact, payment: Fact | undefined): string[] {
  const { isSale, isRefundable } = movement.lifecycle;
  if ((!isSale && !isRefundable && movement.kind !== "refund") || movement.purpose === "tip") return [];
  return [
    ...(payment && isCommandedRefund(movement) ? [] : referencesOfPayment(movement)),
    ...referencesOfPayment(payment),
  ];
}

export const referencesOfPayment = (payment: Fact | undefined): string[] =>
  [payment?.external_id, payment?.reference].filter((text): text is string => Boolean(text));

/** The id of the order that each of these payments counts towards. */
export async function orderIdsOf(
  db: Db,
  merchant: Merchant,
  payment_ids: readonly string[],
): Promise<Map<string, number>> {
  if (!payment_ids.length) return new Map();
  const rows = await db.execute<{ id: string; order_id: number }>(sql`
    select wanted.id, a.expected_payment::float8 as order_id from unnest(${arrayOf(payment_ids, "text")}) as wanted (id),
      lateral (select number from resources where merchant = ${parameter(merchant.id)} and id = wanted.id offset 0) r,
      lateral (select expected_payment from allocations where resource = r.number limit 1) a
    where a.expected_payment is not null`);
  return new Map(rows.map(({ id, order_id }) => [id, order_id]));
}

export async function orderOfPayment(
  db: Db,
  merchant: Merchant,
  payment_id: string,
): Promise<ExpectedPayment | undefined> {
  return (await loadOrders(db, merchant, [], [...(await orderIdsOf(db, merchant, [payment_id])).values()]))[0];
}

/** The refunds of these orders that were asked for and are not in the books yet, oldest first. */
export async function refundsUnderWay(
  db: Db,
  merchant: Merchant,
  orders: readonly Pick<ExpectedPayment, "id">[],
): Promise<{ id: string; order_id: number; amount: bigint }[]> {
  if (!orders.length) return [];
  const rows = await db.execute<Record<"id" | "refund_of" | "amount", string>>(sql`
    select id, refund_of, amount from commands
    where merchant = ${parameter(merchant.id)} and refund_of is not null and state in ('awaiting_approval', 'queued', 'unknown', 'accepted') order by seq`);
  const ids = await orderIdsOf(
    db,
    merchant,
    rows.map(({ refund_of }) => refund_of),
  );
  const wanted = new Set(orders.map(({ id }) => id));
  return rows.flatMap(({ id, refund_of, amount }) => {
    const order_id = ids.get(refund_of) ?? 0;
    return wanted.has(order_id) ? { id, order_id, amount: BigInt(amount) } : [];
  });
}
