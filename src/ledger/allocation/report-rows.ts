// A refund, a void or a chargeback may be told by a webhook, by a row of a settlement report, or by both. A row has no id
// in common with its webhook, so the two are paired by their payment and their amount.

import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { compareText } from "../../lifecycle/order.ts";
import type { Fact, Leg, Resource } from "../../lifecycle/resource.ts";
import { PAYMENT_KINDS } from "../../lifecycle/tables.ts";
import { readTerms } from "../../lifecycle/terms.ts";
import type { Books } from "../../merchants/books/write.ts";
import { type Merchant, sourceOf } from "../../merchants/merchant.ts";
import { clearingOf } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { groupBy } from "../../platform/values/list.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { sumOf } from "../../platform/values/money.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { CLEARING } from "../../providers/settlement.ts";
import { cashAccount } from "../chart.ts";
import { say } from "../messages.ts";
import { signedAmountOf } from "../movements.ts";
import { type Located, loadParts, loadSettlements, type Saved } from "../resources/load.ts";
import { loadBooked } from "./booked.ts";
import { allocationsOf, isReportRow } from "./members.ts";
import { loadOrders, orderIdsOf } from "./orders.ts";
import { savingAllocations } from "./plan.ts";
import { isSharedOut } from "./shares.ts";

const REFUNDS = PAYMENT_KINDS.lifecycles.refund.account;
const DISPUTES = PAYMENT_KINDS.lifecycles.dispute.account;

/** Money that goes back to the buyer is positive. */
interface Returned {
  amount: bigint;
  is_dispute: boolean;
}

/**
 * `told` is a row that repeats a webhook. `refund` and `dispute` are rows that are all that tells of theirs. `excess` is one
 * for more than the payment has left.
 */
type RowMeaning = "told" | "refund" | "dispute" | "excess";

/** What each of one payment's rows means, in their order, given what its webhooks told and what was captured. */
export function readRows(rows: readonly Returned[], told: readonly Returned[], captured: bigint): RowMeaning[] {
  const unpaired = [...told];
  const untold = rows.filter((row) => {
    const index = unpaired.findIndex(
      ({ amount, is_dispute }) => amount === row.amount && is_dispute === row.is_dispute,
    );
    return index < 0 || !unpaired.splice(index, 1);
  });
  // One side may give as a whole what the other gives in parts.
  if (unpaired.length && sumOf(untold) === sumOf(unpaired)) return rows.map(() => "told");
  let left = captured - sumOf(told.filter(({ is_dispute }) => !is_dispute));
  return rows.map((row) => {
    if (!untold.includes(row)) return "told";
    if (row.is_dispute) return "dispute";
    if (row.amount > left) return "excess";
    left -= row.amount;
    return "refund";
  });
}

const settledAmount = ({ settled_terms }: Saved): bigint => readTerms(settled_terms ?? "").amount ?? 0n;

function toldBy(part: Saved): Returned[] {
  const amount = settledAmount(part);
  if (part.kind === "dispute")
    return [amount, ...(part.state === "won" ? [-amount] : [])].map((each) => ({ amount: each, is_dispute: true }));
  const isReturned = part.kind === "refund" ? !part.is_rejected : part.kind === "capture" && part.state === "voided";
  return isReturned ? [{ amount, is_dispute: false }] : [];
}

/** The rows about these payments that may return their money, oldest first, each with the account that its report gave. */
async function loadReturningRows({ tx, merchant }: Books, ids: readonly string[]) {
  const found = (await loadSettlements(tx, merchant, ids)).filter(
    ({ source, resource }) =>
      isReportRow(resource) &&
      resource.is_posted &&
      (resource.state === "debited" || resource.purpose === "dispute") &&
      // Such rows are about a refund's own id, and the gateway's API tells of that refund.
      !PROVIDERS[sourceOf(merchant, source).provider].gateway?.hasRowIds,
  );
  if (!found.length) return [];
  const booked = await loadBooked(tx, merchant, new Map(found.map(({ resource }) => [resource.number, resource])));
  return found
    .flatMap(({ source, resource }) => {
      const clearing = cashAccount(source, clearingOf(sourceOf(merchant, source)));
      const given = booked.get(resource.number)?.lines[0]?.account;
      return given === clearing || given === REFUNDS ? { source, resource, clearing, given } : [];
    })
    .sort((a, b) => compareText(a.resource.occurred_at + a.resource.id, b.resource.occurred_at + b.resource.id));
}

const byPayment = <T extends Located<Saved>>(all: readonly T[]): Map<string, T[]> =>
  groupBy(
    all,
    ({ source, resource }) => `${source} ${readTerms(resource.settled_terms ?? "").currency} ${resource.parent_id}`,
  );

const isRefundLeg = (leg: Leg): boolean => "account" in leg && leg.account === REFUNDS;

export const debitsRefunds = ({ legs }: Fact): boolean => legs?.some(isRefundLeg) ?? false;

/** A refund's row that is posted to clearing, since its money is an order's, or has been told of already. */
export const throughClearing = <T extends Fact>(row: T): T => ({
  ...row,
  legs: row.legs?.map((leg) => (isRefundLeg(leg) ? { own: CLEARING, amount: leg.amount } : leg)),
});

/** Those of the payments whose refunds' rows would only pass through `income:refunds`. */
export async function paymentsRefundedElsewhere({ tx, merchant }: Books, ids: readonly string[]): Promise<Set<string>> {
  const order_ids = await orderIdsOf(tx, merchant, ids);
  const shared = new Set(
    (await loadOrders(tx, merchant, [], [...order_ids.values()])).filter(isSharedOut).map(({ id }) => id),
  );
  const told = (await loadParts(tx, merchant, ids)).flatMap(
    ({ resource }) => (resource.kind === "refund" && resource.parent_id) || [],
  );
  return new Set([...told, ...ids.filter((id) => shared.has(order_ids.get(id) ?? 0))]);
}

/** Stores what each row about these payments means, and gives the rows' numbers. It posts nothing. */
export async function pairReportRows(books: Books, payment_ids: readonly string[]): Promise<number[]> {
  const found = await loadReturningRows(books, payment_ids);
  const partsOf = byPayment(
    await loadParts(
      books.tx,
      books.merchant,
      found.flatMap(({ resource }) => resource.parent_id ?? []),
    ),
  );
  const decided = [...byPayment(found)].flatMap(([key, rows]) => {
    const parts = partsOf.get(key)?.map(({ resource }) => resource) ?? [];
    const captured = parts.reduce((sum, part) => sum + (part.kind === "capture" ? settledAmount(part) : 0n), 0n);
    // Until its sale is known, a row stays where its report put it.
    if (!captured && !parts.some(({ is_voided }) => is_voided)) return [];
    const returned = rows.map(({ resource }) => ({
      amount: -signedAmountOf(resource),
      is_dispute: resource.purpose === "dispute",
    }));
    const meanings = readRows(returned, parts.flatMap(toldBy), captured);
    return rows.map((row, index) => ({ ...row, meaning: meanings[index] as RowMeaning }));
  });

  const accounts = decided.map(({ resource, clearing, given, meaning }) => ({
    resource: resource.number,
    account: { told: clearing, refund: null, dispute: DISPUTES, excess: given }[meaning] ?? null,
    is_dispute: meaning === "dispute",
    refund_of: meaning === "dispute" ? resource.parent_id : null,
  }));
  await writeTogether(books.tx, savingAllocations(books, accounts));
  const alarms = decided.map(({ source, resource, given: account, meaning }) => ({
    kind: "needs_review" as const,
    subject: `${source}/returned_too_much/${resource.id}`,
    message: say.row_returns_too_much({
      id: resource.parent_id,
      amount: moneyOf(resource.amount ?? 0n, resource.currency ?? ""),
      account,
    }),
    source,
    about: { ...resource, kind: "payment", id: resource.parent_id ?? "", parent_id: null },
    meaning,
  }));
  await openExceptions(
    books,
    alarms.filter(({ meaning }) => meaning === "excess"),
  );
  await clearExceptions(
    books,
    alarms.filter(({ meaning }) => meaning !== "excess"),
  );
  return accounts.map(({ resource }) => resource);
}

/** For people to read: adds to each payment's totals the refunds that only a report tells of. */
export async function addReportedRefunds(
  db: Db,
  merchant: Merchant,
  found: readonly Located<Resource>[],
): Promise<void> {
  const payments = found.filter(({ resource }) => resource.kind === "payment");
  const rows = await loadSettlements(
    db,
    merchant,
    payments.map(({ resource }) => resource.id),
  );
  if (!rows.length) return;
  const known = await allocationsOf(
    db,
    rows.map(({ resource }) => resource.number),
  );
  const refunds = byPayment(rows.filter(({ resource }) => known.get(resource.number)?.account === null));
  for (const { source, resource: payment } of payments)
    payment.totals = (payment.totals ?? []).map((total) => {
      const own = refunds.get(`${source} ${total.currency} ${payment.id}`) ?? [];
      return {
        ...total,
        refunded: `${own.reduce((sum, row) => sum + settledAmount(row.resource), BigInt(total.refunded))}`,
      };
    });
}
