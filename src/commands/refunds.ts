// A command that sends a payment's money back: a gateway's refund, or a transfer.

import { and, eq, inArray, max } from "drizzle-orm";
import { z } from "zod";
import { fetches } from "../inbox/schema.ts";
import { IVA } from "../ledger/accounts/suggested.ts";
import { loadBooked } from "../ledger/allocation/booked.ts";
import { allocationsOf, isReportRow } from "../ledger/allocation/members.ts";
import { loadVersions, orderOfPayment, refundsUnderWay } from "../ledger/allocation/orders.ts";
import type { Split } from "../ledger/allocation/shares.ts";
import { excessOf, isSharedOut } from "../ledger/allocation/shares.ts";
import type { Taxes } from "../ledger/allocation/taxes.ts";
import { isUnder } from "../ledger/chart.ts";
import { storedSplits } from "../ledger/expected/register.ts";
import { returnItem } from "../ledger/expected/versions.ts";
import type { Share } from "../ledger/movements.ts";
import type { Located, Saved } from "../ledger/resources/load.ts";
import { completeTotals, loadHeads, loadWhole } from "../ledger/resources/load.ts";
import { isLeftOut, isOpen, isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { canonicalJson } from "../platform/values/json.ts";
import type { Message } from "../platform/values/message.ts";
import { moneyOf } from "../platform/values/message.ts";
import { amountOutput, sumOf } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import type { Money } from "../providers/gateway-commands.ts";
import type { KindAt } from "../providers/registry.ts";
import { commandsOf, kindOf } from "../providers/registry.ts";
import { kindAt } from "./draft.ts";
import { holdRefundsAgain } from "./holds.ts";
import { say } from "./messages.ts";
import type { Command } from "./schema.ts";
import { commands } from "./schema.ts";
import { LIVE_STATES } from "./state.ts";

const REFUNDS = "income:refunds";

export interface Refund extends KindAt {
  source: string;
  refund_of: string;
  account?: string | undefined;
}

const refuse = (code: string, why: Message) => Refusal.field(422, code, "refund_of", why);

/** Money that has gone back from a gateway's payment, or is on its way. */
export interface Returned {
  id: string;
  number: number;
  amount: bigint;
  /** Only a settlement report tells of it. */
  is_row: boolean;
}

/** A gateway's payment's refunds, wherever they were made, and the highest number among all of its resources. */
export async function loadReturns(
  db: Db,
  merchant: Merchant,
  source: string,
  id: string,
): Promise<{ returns: Returned[]; known_through: number }> {
  const all = await loadWhole(db, merchant, source, id);
  const rows = await allocationsOf(
    db,
    all.filter(isReportRow).map(({ number }) => number),
  );
  const returns = all
    .filter(
      (each) =>
        !isLeftOut(each) &&
        (each.kind === "refund" ? isSettled(each) || isOpen(each) : rows.get(each.number)?.account === null),
    )
    .map((each) => ({ id: each.id, number: each.number, amount: each.amount ?? 0n, is_row: isReportRow(each) }))
    .sort((a, b) => a.number - b.number);
  return { returns, known_through: all.reduce((last, { number }) => Math.max(last, number), 0) };
}

/** The payment. For a transfer, one at the command's own source comes first. */
async function findRefunded(db: Db, merchant: Merchant, refund: Refund): Promise<Located<Saved>> {
  const { source, refund_of: id } = refund;
  const isOfOwnSource = kindOf(refund).refunds === "own_payment";
  const heads = await loadHeads(db, merchant, [id]);
  await completeTotals(db, merchant, heads);
  const found = heads.filter((each) =>
    isOfOwnSource
      ? each.source === source && each.resource.totals?.length
      : each.resource.lifecycle.isRefundable && isSettled(each.resource) && !isLeftOut(each.resource),
  );
  const payment = found.find((each) => each.source === source) ?? found[0];
  if (!payment)
    throw refuse(
      "not_refundable",
      isOfOwnSource ? say.no_captured_payment({ source, id }) : say.nothing_to_refund({ id }),
    );
  if (payment.source !== source && found.length > 1)
    throw refuse("not_refundable", say.refund_of_several({ id, source }));
  return payment;
}

/** What the gateway has said that a payment's refunds come to, while they are still being fetched. */
async function toldRefunded(db: Db, merchant: Merchant, source: string, id: string): Promise<bigint> {
  const [row] = await db
    .select({ most: max(fetches.refunded) })
    .from(fetches)
    .where(and(eq(fetches.merchant, merchant.id), eq(fetches.source, source), eq(fetches.payment_id, id)));
  return row?.most ?? 0n;
}

/** What is left to refund of a payment, after the refunds that are made, in flight or unknown. Right while the merchant's lock is held. */
export async function readRefundable(
  db: Db,
  merchant: Merchant,
  refund: Refund,
): Promise<Money & { payment: Saved; known_through?: number }> {
  const { refund_of: id } = refund;
  const { source, resource: payment } = await findRefunded(db, merchant, refund);
  const isOfPayment = and(
    eq(commands.merchant, merchant.id),
    eq(commands.refund_of, id),
    inArray(commands.state, LIVE_STATES),
  );
  const live = await db.select().from(commands).where(isOfPayment);
  const atLeastZero = (amount: bigint) => (amount > 0n ? amount : 0n);
  const [total] = payment.totals ?? [];
  if (!total)
    return { amount: atLeastZero((payment.amount ?? 0n) - sumOf(live)), currency: payment.currency ?? "", payment };

  const { returns, known_through } = await loadReturns(db, merchant, source, id);
  const reported = new Set(returns.map((each) => each.id));
  const unreported = live.filter(
    (each) => each.source === source && !each.records.some((record) => reported.has(record.id)),
  );
  const told = await toldRefunded(db, merchant, source, id);
  const gone = sumOf(returns) + atLeastZero(told - sumOf(returns)) + sumOf(unreported);
  return { amount: atLeastZero(BigInt(total.captured) - gone), currency: total.currency, payment, known_through };
}

/** The amount of a refund: what was asked, or else all that is left. Refuses more than that. */
export function amountToRefund(id: string, asked: Money | undefined, left: Money): Money {
  if (asked && asked.currency !== left.currency)
    throw refuse("not_refundable", say.paid_in_other_currency({ id, currency: left.currency }));
  if (!left.amount || (asked && asked.amount > left.amount))
    throw refuse("refund_too_large", say.refund_too_large({ left: moneyOf(left.amount, left.currency), id }));
  return asked ?? { amount: left.amount, currency: left.currency };
}

/**
 * The account that a refund debits, unless its order has splits. By default the money comes from where the payment put it.
 * If that was income, a transfer debits `income:refunds`, and a gateway's refund goes where one from its dashboard would.
 */
export async function accountOfRefund({ tx, merchant }: Books, refund: Refund): Promise<string | undefined> {
  const { source, resource: head } = await findRefunded(tx, merchant, refund);
  const parts = head.totals ? await loadWhole(tx, merchant, source, head.id) : [];
  const payment = parts.find(({ kind, is_posted }) => kind === "capture" && is_posted) ?? head;
  const usual = head.totals ? undefined : REFUNDS;
  const order = await orderOfPayment(tx, merchant, head.id);
  if (order && isSharedOut(order)) {
    if (refund.account) throw Refusal.field(422, "invalid_field", "account", say.refund_is_of_shares(order));
    return usual;
  }
  if (refund.account) return refund.account;
  const booked = (await loadBooked(tx, merchant, new Map([[payment.number, payment]]))).get(payment.number);
  return booked?.account && !isUnder(booked.account, "income") ? booked.account : usual;
}

export const refundableInput = z.strictObject({
  source: idInput.describe("The source that would send the refund."),
  payment_id: idInput,
});

export const refundableView = z.object({ amount: amountOutput, currency: z.string() });

export async function getRefundable(
  db: Db,
  merchant: Merchant,
  { source, payment_id }: z.infer<typeof refundableInput>,
): Promise<z.infer<typeof refundableView>> {
  const provider = merchant.sources.get(source)?.provider;
  const kind = (provider && commandsOf(provider).find(([, { refunds }]) => refunds)?.[0]) || "refund";
  const { amount, currency } = await readRefundable(db, merchant, {
    ...kindAt(merchant, source, kind),
    source,
    refund_of: payment_id,
  });
  return { amount: `${amount}`, currency };
}

/**
 * Makes a refund the return of an item, whose splits it takes off the order. A refund that is sent again after a failure
 * finds them gone already.
 */
export async function returnWithRefund(
  books: Books,
  {
    id,
    reference: refund_reference,
    refund_of,
    created_by: by,
  }: Pick<Command, "id" | "reference" | "refund_of" | "created_by">,
  returned: readonly Share[],
): Promise<void> {
  const { tx, merchant } = books;
  const order = await orderOfPayment(tx, merchant, refund_of ?? "");
  if (!order?.splits.length)
    throw Refusal.field(422, "invalid_field", "splits", say.return_needs_order({ id: refund_of }));
  const isAlike = (each: { returned: Split[] | null }) =>
    canonicalJson(each.returned) === canonicalJson(storedSplits([...returned]));
  const twins = (await loadVersions(tx, [order])).filter(isAlike);
  const others = (await refundsUnderWay(tx, merchant, [order])).filter((each) => each.id !== id);
  const isStillOwed = twins.length > 0 && excessOf(order, order) - sumOf(others) >= sumOf(returned);
  if (isStillOwed && !twins.some((each) => each.refund_reference === refund_reference))
    throw Refusal.field(409, "already_returned", "splits", say.returned_already({ reference: order.reference }));
  if (!isStillOwed) await returnItem(books, order, returned, { by, note: refund_reference, refund_reference });
  await holdRefundsAgain(books, order);
}

/** A transfer that refunds a sale takes back the IVA that a rule took out of it, in proportion. */
export async function ivaOfRefund(
  { tx, merchant }: Books,
  payment: Saved,
  account: string | undefined,
  amount: bigint,
): Promise<Taxes | undefined> {
  if (!account || !isUnder(account, "income") || !payment.amount) return undefined;
  const { lines = [] } =
    (await loadBooked(tx, merchant, new Map([[payment.number, payment]]))).get(payment.number) ?? {};
  const iva = (sumOf(lines.filter((line) => line.account === IVA)) * amount) / payment.amount;
  const order = await orderOfPayment(tx, merchant, payment.id);
  return iva && !(order && isSharedOut(order)) ? [{ account: IVA, amount: `${-iva}` }] : undefined;
}
