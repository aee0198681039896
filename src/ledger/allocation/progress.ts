// What each order's movements come to, as it is stored.

import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { NewException } from "../../exceptions/record.ts";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import type { Books } from "../../merchants/books/write.ts";
import { arrayOf, parameter, writeTogether } from "../../platform/db/rows.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { groupBy } from "../../platform/values/list.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { sumOf } from "../../platform/values/money.ts";
import { say } from "../messages.ts";
import { addingToBalances, NO_CHANGE } from "../pending.ts";
import { refundsUnderWay } from "./orders.ts";
import type { ExpectedPayment } from "./schema.ts";
import type { NetByDay } from "./share-out.ts";
import type { Totals } from "./shares.ts";
import { excessOf, netOf, stateOfOrder } from "./shares.ts";
import { unreleasedOf } from "./unreleased.ts";

export interface Progress extends Totals {
  order: ExpectedPayment;
  movements: number;
  net_by_day: NetByDay | null;
}

const hasSameTotals = (a: Totals, b: Totals): boolean =>
  a.paid === b.paid && a.refunded === b.refunded && a.disputed === b.disputed;

export const isKnown = (progress: Progress): boolean =>
  hasSameTotals(progress, progress.order) && progress.order.movements === progress.movements;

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

/** Adds to each account's `unreleased` what its orders' shares on hold have changed by. */
function changingUnreleased(
  books: Books,
  orders: readonly { order: ExpectedPayment; unreleased: ExpectedPayment["unreleased"] }[],
): SQL[] {
  const changes = orders.flatMap(({ order, unreleased }) =>
    Object.keys({ ...order.unreleased, ...unreleased }).map((account) => ({
      ...NO_CHANGE,
      account,
      currency: order.currency,
      unreleased: BigInt(unreleased[account] ?? 0) - BigInt(order.unreleased[account] ?? 0),
    })),
  );
  return addingToBalances(
    books,
    changes.filter(({ unreleased }) => unreleased),
  );
}

/** Stores what was paid of each order and what of that is on hold, and tells the app, and of an overpayment a person. */
export async function saveProgress(books: Books, all: readonly Progress[], { isAmended = false } = {}): Promise<void> {
  const changed = all
    .map((each) => ({
      ...each,
      state: stateOfOrder(each.order, each),
      unreleased: unreleasedOf(each.order, netOf(each.order, each)),
    }))
    .filter(
      (each) =>
        isAmended ||
        !isKnown(each) ||
        canonicalJson([each.net_by_day, each.unreleased]) !==
          canonicalJson([each.order.net_by_day, each.order.unreleased]),
    );
  if (!changed.length) return;
  const column = (read: (each: (typeof changed)[number]) => unknown, type: string) => arrayOf(changed.map(read), type);
  const ids = column(({ order }) => order.id, "bigint");
  const update = sql`
    update expected_payments e set paid = w.paid, refunded = w.refunded, disputed = w.disputed, movements = w.movements, state = w.state,
      net_by_day = w.nets::jsonb, unreleased = w.unreleased::jsonb
    from unnest(${ids}, ${column(({ paid }) => paid, "numeric")}, ${column(({ refunded }) => refunded, "numeric")},
      ${column(({ disputed }) => disputed, "numeric")}, ${column(({ movements }) => movements, "int")}, ${column(({ state }) => state, "text")},
      ${column(({ net_by_day }) => net_by_day && JSON.stringify(net_by_day), "text")}, ${column(({ unreleased }) => JSON.stringify(unreleased), "text")}
    ) as w (id, paid, refunded, disputed, movements, state, nets, unreleased)
    where e.id = any(${ids}) and e.id = w.id`;
  await writeTogether(books.tx, [update, ...changingUnreleased(books, changed)]);
  for (const each of changed) {
    const { order, paid, refunded, state } = each;
    if (isAmended || !hasSameTotals(each, order))
      books.changes.push([
        "expected_payment",
        order.id,
        state,
        order.state,
        `${paid}`,
        `${refunded}`,
        `${order.amount}`,
      ]);
  }
  books.lastWrites.push(endingStaleLinks(books, changed));
  await reportExcess(
    books,
    changed.filter(({ state, order }) =>
      [state, order.state].some((each) => each === "overpaid" || each === "canceled"),
    ),
  );
}

/** An order that holds its buyer's money has an exception, unless refunds of all of that are on their way. */
export async function reportExcess(books: Books, all: readonly Progress[]): Promise<void> {
  const owing = all.filter((each) => excessOf(each.order, each) > 0n);
  const refunds = groupBy(
    await refundsUnderWay(
      books.tx,
      books.merchant,
      owing.map(({ order }) => order),
    ),
    ({ order_id }) => order_id,
  );
  const unrefunded = owing.filter((each) => excessOf(each.order, each) > sumOf(refunds.get(each.order.id) ?? []));
  await openExceptions(books, unrefunded.map(overpayment));
  await clearExceptions(books, all.filter((each) => excessOf(each.order, each) <= 0n).map(overpayment));
}

function overpayment(progress: Progress): NewException {
  const { order, movements: count } = progress;
  const { id, reference, amount, currency, is_canceled } = order;
  const net = netOf(order, progress);
  return {
    kind: "overpaid",
    subject: `expected_payment/${id}`,
    facts: is_canceled ? `${net} canceled` : order.first_amount ? `${net} of ${amount}` : `${net}`,
    message: is_canceled
      ? say.paid_though_canceled({ reference, net: moneyOf(net, currency) })
      : say.overpaid({ reference, net: moneyOf(net, currency), count, amount: moneyOf(amount, currency) }),
    about: { kind: "expected_payment", id: reference, amount: excessOf(order, progress), currency },
  };
}

/** An order's progress as it is stored. */
export const progressOf = (order: ExpectedPayment): Progress => ({ ...order, order });
