// A transfer that sends a payment's money back.

import { and, eq, inArray, sql, sum } from "drizzle-orm";
import { loadBooked } from "../ledger/allocation/booked.ts";
import { allocations, expectedPayments } from "../ledger/allocation/schema.ts";
import { isSharedOut } from "../ledger/allocation/shares.ts";
import { isUnder } from "../ledger/chart.ts";
import { type Located, loadHeads, type Saved } from "../ledger/resources/load.ts";
import { isLeftOut, isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { type KindAt, kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { commands } from "./schema.ts";
import { LIVE_STATES } from "./state.ts";

const REFUNDS = "income:refunds";

interface Refund extends KindAt {
  source: string;
  refund_of: string;
  account: string | undefined;
  money: { amount: bigint; currency: string };
}

const refuse = (code: string, why: Message) => Refusal.field(422, code, "refund_of", why);

/** The payment, with what it brought less the refunds that its provider has reported. Its own source's comes first. */
async function findRefunded({ tx, merchant }: Books, refund: Refund): Promise<Located<Saved> & { refundable: bigint }> {
  const { source, refund_of: id, money } = refund;
  const isOfOwnSource = kindOf(refund).refunds === "own_payment";
  const found = (await loadHeads(tx, merchant, [id])).filter((each) =>
    isOfOwnSource
      ? each.source === source && each.resource.totals?.length
      : each.resource.lifecycle.isRefundable && isSettled(each.resource) && !isLeftOut(each.resource),
  );
  const payment = found.find((each) => each.source === source) ?? found[0];
  if (!payment) throw refuse("not_refundable", say.nothing_to_refund({ id }));
  if (payment.source !== source && found.length > 1)
    throw refuse("not_refundable", say.refund_of_several({ id, source }));
  const { amount, currency, totals } = payment.resource;
  const paid = totals?.find((total) => total.currency === money.currency) ??
    totals?.[0] ?? { currency, captured: amount ?? 0n, refunded: 0n };
  if (paid.currency !== money.currency)
    throw refuse("not_refundable", say.paid_in_other_currency({ id, currency: paid.currency }));
  return { ...payment, refundable: BigInt(paid.captured) - BigInt(paid.refunded) };
}

/**
 * The account that a refund debits, unless its order has splits. By default the money comes from where the payment put it,
 * and from `income:refunds` if that was income.
 */
export async function accountOfRefund(books: Books, refund: Refund): Promise<string> {
  const { tx, merchant } = books;
  const { resource: payment } = await findRefunded(books, refund);
  const [order] = await tx
    .select({
      reference: expectedPayments.reference,
      splits: expectedPayments.splits,
      is_canceled: expectedPayments.is_canceled,
    })
    .from(allocations)
    .innerJoin(expectedPayments, eq(expectedPayments.id, allocations.expected_payment))
    .where(eq(allocations.resource, payment.number));
  if (order && isSharedOut(order)) {
    if (refund.account) throw Refusal.field(422, "invalid_field", "account", say.refund_is_of_shares(order));
    return REFUNDS;
  }
  if (refund.account) return refund.account;
  const booked = (await loadBooked(tx, merchant, new Map([[payment.number, payment]]))).get(payment.number);
  return booked?.account && !isUnder(booked.account, "income") ? booked.account : REFUNDS;
}

/** Called once the refund is inserted, under the merchant's lock, so that it counts itself and every other. */
export async function refuseOverRefund(books: Books, refund: Refund): Promise<void> {
  const { refund_of: id, money } = refund;
  const payment = await findRefunded(books, refund);
  // The provider's own totals already count a refund that its events have settled.
  const isUncounted = payment.resource.totals
    ? sql`source = ${payment.source} and (state <> 'settled' or reason is not null)`
    : undefined;
  const [refunds] = await books.tx
    .select({ total: sum(commands.amount) })
    .from(commands)
    .where(
      and(
        eq(commands.merchant, books.merchant.id),
        eq(commands.refund_of, id),
        inArray(commands.state, LIVE_STATES),
        isUncounted,
      ),
    );
  const left = payment.refundable - BigInt(refunds?.total ?? 0) + money.amount;
  if (money.amount > left)
    throw refuse(
      "refund_too_large",
      say.refund_too_large({ left: moneyOf(left > 0n ? left : 0n, money.currency), id }),
    );
}
