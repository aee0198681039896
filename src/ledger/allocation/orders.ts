import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { NewException } from "../../exceptions/record.ts";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import type { Fact } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow, parameter } from "../../platform/db/rows.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { say } from "../messages.ts";
import { isCommandedRefund } from "./rules.ts";
import { type ExpectedPayment, expectedPayments, orderVersions } from "./schema.ts";
import type { NetByDay } from "./share-out.ts";
import { stateOfOrder } from "./shares.ts";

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
  if (!isSale && !isRefundable && movement.kind !== "refund") return [];
  const own = payment && isCommandedRefund(movement) ? [] : [movement.external_id, movement.reference];
  return [...own, payment?.external_id, payment?.reference].filter((text): text is string => Boolean(text));
}

/** What an order's movements come to. */
export interface Progress {
  order: ExpectedPayment;
  paid: bigint;
  refunded: bigint;
  movements: number;
  net_by_day: NetByDay | null;
}

export const isKnown = ({ order, paid, refunded, movements }: Progress): boolean =>
  order.paid === paid && order.refunded === refunded && order.movements === movements;

/** Has the outbox end each live link that no longer asks for what its order lacks. */
function endingStaleLinks({ merchant }: Books, all: readonly Progress[]): SQL {
  const references = arrayOf(
    all.map(({ order }) => order.reference),
    "text",
  );
  return sql`
    update commands c set link_state = 'ending', due_at = ${parameter(EPOCH, "timestamptz")}
    where merchant = ${parameter(merchant.id)} and link_state = 'live' and reference = any(${references}) and exists (
      select from expected_payments e where (e.merchant, e.reference) = (c.merchant, c.reference)
        and (e.is_canceled or e.paid >= e.amount or c.amount <> e.amount - e.paid + e.refunded) offset 0)`;
}

/** Stores what was paid of each order, and tells the app, and of an overpayment a person. */
export async function saveProgress(books: Books, all: readonly Progress[], { isAmended = false } = {}): Promise<void> {
  const changed = all
    .filter(
      (each) => isAmended || !isKnown(each) || canonicalJson(each.net_by_day) !== canonicalJson(each.order.net_by_day),
    )
    .map((each) => ({ ...each, state: stateOfOrder(each.order, each.paid, each.refunded) }));
  if (!changed.length) return;
  const column = (read: (each: (typeof changed)[number]) => unknown, type: string) => arrayOf(changed.map(read), type);
  const ids = column(({ order }) => order.id, "bigint");
  await books.tx.execute(sql`
    update expected_payments e set paid = w.paid, refunded = w.refunded, movements = w.movements, state = w.state,
      net_by_day = w.nets::jsonb
    from unnest(${ids}, ${column(({ paid }) => paid, "numeric")}, ${column(({ refunded }) => refunded, "numeric")},
      ${column(({ movements }) => movements, "int")}, ${column(({ state }) => state, "text")},
      ${column(({ net_by_day }) => net_by_day && JSON.stringify(net_by_day), "text")}) as w (id, paid, refunded, movements, state, nets)
    where e.id = any(${ids}) and e.id = w.id`);
  for (const { order, paid, refunded, state } of changed)
    if (isAmended || paid !== order.paid || refunded !== order.refunded)
      books.changes.push([
        "expected_payment",
        order.id,
        state,
        order.state,
        `${paid}`,
        `${refunded}`,
        `${order.amount}`,
      ]);

  books.lastWrites.push(endingStaleLinks(books, changed));

  const owesBack = ({ state, paid, refunded }: (typeof changed)[number]) =>
    state === "overpaid" || (state === "canceled" && paid > refunded);
  await openExceptions(books, changed.filter(owesBack).map(overpayment));
  await clearExceptions(
    books,
    changed.filter((each) => ["overpaid", "canceled"].includes(each.order.state) && !owesBack(each)).map(overpayment),
  );
}

function overpayment({ order, paid, refunded, movements: count }: Progress): NewException {
  const { id, reference, amount, currency, is_canceled } = order;
  const net = paid - refunded;
  return {
    kind: "overpaid",
    subject: `expected_payment/${id}`,
    facts: is_canceled ? `${net} canceled` : `${net}`,
    message: is_canceled
      ? say.paid_though_canceled({ reference, net: moneyOf(net, currency) })
      : say.overpaid({ reference, net: moneyOf(net, currency), count, amount: moneyOf(amount, currency) }),
    about: { kind: "expected_payment", id: reference, amount: is_canceled ? net : net - amount, currency },
  };
}
