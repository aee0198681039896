// A transfer that sends a payment's money back.

import { and, eq, inArray, sum } from "drizzle-orm";
import { loadBooked } from "../ledger/allocation/booked.ts";
import { allocations, expectedPayments } from "../ledger/allocation/schema.ts";
import { isUnder } from "../ledger/chart.ts";
import type { Saved } from "../ledger/resources/load.ts";
import { loadHeads } from "../ledger/resources/load.ts";
import { isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../platform/books/write.ts";
import type { Message } from "../platform/values/message.ts";
import { moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import { commands } from "./schema.ts";
import { LIVE_STATES } from "./state.ts";

const REFUNDS = "income:refunds";

interface Refund {
  refund_of: string;
  account: string | undefined;
  money: { amount: bigint; currency: string };
}

const refuse = (code: string, why: Message) => Refusal.field(422, code, "refund_of", why);

async function findRefunded({ tx, merchant }: Books, { refund_of: id, money }: Refund): Promise<Saved> {
  const payment = (await loadHeads(tx, merchant, [id]))
    .map(({ resource }) => resource)
    .find((resource) => resource.lifecycle.isRefundable && isSettled(resource) && !resource.repeats);
  if (!payment?.amount) throw refuse("not_refundable", say.nothing_to_refund({ id }));
  if (payment.currency !== money.currency)
    throw refuse("not_refundable", say.paid_in_other_currency({ id, currency: payment.currency }));
  return payment;
}

/**
 * The account that a refund debits, unless its order has splits. By default the money comes from where the payment put it,
 * and from `income:refunds` if that was income.
 */
export async function accountOfRefund(books: Books, refund: Refund): Promise<string> {
  const { tx, merchant } = books;
  const payment = await findRefunded(books, refund);
  const [order] = await tx
    .select({ reference: expectedPayments.reference, splits: expectedPayments.splits })
    .from(allocations)
    .innerJoin(expectedPayments, eq(expectedPayments.id, allocations.expected_payment))
    .where(eq(allocations.resource, payment.number));
  if (order?.splits.length) {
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
  const [refunds] = await books.tx
    .select({ total: sum(commands.amount) })
    .from(commands)
    .where(
      and(eq(commands.merchant, books.merchant.id), eq(commands.refund_of, id), inArray(commands.state, LIVE_STATES)),
    );
  const left = (payment.amount ?? 0n) - BigInt(refunds?.total ?? 0) + money.amount;
  if (money.amount > left)
    throw refuse(
      "refund_too_large",
      say.refund_too_large({ left: moneyOf(left > 0n ? left : 0n, money.currency), id }),
    );
}
