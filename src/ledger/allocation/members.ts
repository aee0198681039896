import { type SQL, sql } from "drizzle-orm";
import { type Fact, isSettled, scopeOf } from "../../lifecycle/resource.ts";
import { PAYMENT_KINDS } from "../../lifecycle/tables.ts";
import { readTerms } from "../../lifecycle/terms.ts";
import { type Merchant, sourceOf } from "../../merchants/merchant.ts";
import { clearingOf } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow } from "../../platform/db/rows.ts";
import { type Located, loadHeads, loadNumbered, resourceKey, type Saved } from "../resources/load.ts";
import { loadOrders, referencesOf, referencesOfPayment } from "./orders.ts";
import { type Allocation, allocations, type ExpectedPayment } from "./schema.ts";
/** A movement that has been posted, with all that decides its accounts. */
export interface Member {
  source: string;
  /** With the terms on which it settled, which the fact that undid it need not repeat. */
  resource: Saved;
  /** What rules and orders take it for: itself, or a refund where it is a report's row that counts as one. */
  seen_as: Fact;
  payment: Fact | undefined;
  allocation: Allocation | undefined;
  /** The order that a person has applied it, or its payment, to. */
  applied_to: number | null;
  order: ExpectedPayment | undefined;
  /** An order that it names, and that is in another currency. */
  missed_order?: ExpectedPayment | undefined;
}

async function loadAllocations(db: Db, where: SQL): Promise<Allocation[]> {
  return (await db.execute(sql`select * from allocations where ${where}`)).map((row) => decodeRow(allocations, row));
}

const among = (column: string, values: readonly unknown[], type = "bigint"): SQL =>
  sql`${sql.raw(column)} = any(${arrayOf(values, type)})`;

/** By resource number. */
export async function allocationsOf(db: Db, numbers: readonly number[]): Promise<Map<number, Allocation>> {
  const known = await loadAllocations(db, among("resource", numbers));
  return new Map(known.map((allocation) => [allocation.resource, allocation]));
}

export const isReportRow = ({ kind }: Fact): boolean => kind === "settlement";

function paymentIdOf(resource: Fact, allocation: Allocation | undefined): string {
  if (allocation?.is_dispute) return allocation.refund_of ?? "";
  return isReportRow(resource) ? (resource.parent_id ?? "") : scopeOf(resource);
}

export const isDispute = ({ allocation }: Pick<Member, "allocation">): boolean => allocation?.is_dispute ?? false;

/** A chargeback is of its payment's order. */
const referencesOfMember = (member: Member): string[] =>
  isDispute(member) ? referencesOfPayment(member.payment) : referencesOf(member.seen_as, member.payment);

async function toMembers(db: Db, merchant: Merchant, found: readonly Located<Saved>[]): Promise<Member[]> {
  const posted = found.filter(({ resource }) => resource.times_posted && resource.kind !== "conversion");
  if (!posted.length) return [];
  const known = await allocationsOf(
    db,
    posted.map(({ resource }) => resource.number),
  );
  // A gateway's ledger gives a row's accounts, unless the row may be all that tells of a refund.
  const movements = posted.filter(({ resource }) => !isReportRow(resource) || known.has(resource.number));
  const heads = await loadHeads(
    db,
    merchant,
    movements.flatMap(({ resource }) => paymentIdOf(resource, known.get(resource.number)) || []),
  );
  const payments = new Map(heads.map(({ source, resource }) => [resourceKey(source, resource), resource]));
  const ofPayments = heads.length
    ? await allocationsOf(
        db,
        heads.map(({ resource }) => resource.number),
      )
    : known;
  return movements.map(({ source, resource: saved }) => {
    const resource = { ...saved, ...(!isSettled(saved) && saved.settled_terms && readTerms(saved.settled_terms)) };
    const allocation = known.get(resource.number);
    const isRefund = isReportRow(resource) && !allocation?.account;
    const payment_id = paymentIdOf(resource, allocation);
    const payment = payment_id
      ? payments.get(resourceKey(source, { kind: "payment", id: payment_id, parent_id: null }))
      : undefined;
    const followsPayment =
      payment && (isRefund || allocation?.is_dispute || resource.kind === "capture" || resource.kind === "refund");
    const application = followsPayment ? ofPayments.get(payment.number) : allocation;
    return {
      source,
      resource,
      seen_as: isRefund
        ? {
            ...resource,
            kind: "refund",
            lifecycle: PAYMENT_KINDS.lifecycles.refund,
            account_id: clearingOf(sourceOf(merchant, source)),
          }
        : resource,
      payment,
      allocation,
      applied_to: application?.is_applied ? application.expected_payment : null,
      order: undefined,
    };
  });
}

/** A payment is decided with the transfers that refund it, and with its chargebacks. */
async function relativesOf(db: Db, merchant: Merchant, members: readonly Member[]): Promise<Located<Saved>[]> {
  const transferred = members.flatMap(({ resource }) => (resource.lifecycle.isRefundable ? resource.id : []));
  const captured = members.flatMap(({ resource }) => (resource.kind === "capture" ? scopeOf(resource) : []));
  const isRelative = sql`(${among("refund_of", transferred, "text")} or (${among("refund_of", captured, "text")} and is_dispute))`;
  const refunds =
    transferred.length + captured.length
      ? await loadAllocations(db, sql`${isRelative} and merchant = ${merchant.id}`)
      : [];
  const refunded = await loadHeads(
    db,
    merchant,
    members.flatMap(({ allocation }) => allocation?.refund_of ?? []),
  );
  return [
    ...refunded,
    ...(await loadNumbered(
      db,
      refunds.map(({ resource }) => resource),
    )),
  ];
}

/**
 * These movements, each with the order that it counts towards. An order that `needsAll`, that one of them leaves, or
 * whose net by day is not known, is `whole`: all of its other movements come too.
 */
export async function loadMembers(
  db: Db,
  merchant: Merchant,
  numbers: readonly number[],
  left: readonly number[],
  needsAll: (order: ExpectedPayment) => boolean,
): Promise<{ members: Member[]; orders: ExpectedPayment[]; whole: Set<number> }> {
  const members = new Map<number, Member>();
  async function add(found: readonly Located<Saved>[]): Promise<Member[]> {
    const added = await toMembers(
      db,
      merchant,
      found.filter(({ resource }) => !members.has(resource.number)),
    );
    for (const member of added) members.set(member.resource.number, member);
    return added;
  }
  await add(await relativesOf(db, merchant, await add(await loadNumbered(db, numbers))));

  const asked = [...members.values()];
  const named = asked.flatMap(referencesOfMember);
  const orders = await loadOrders(db, merchant, named, [
    ...left,
    ...asked.flatMap(({ allocation }) => allocation?.expected_payment ?? []),
    ...asked.flatMap(({ applied_to }) => applied_to ?? []),
  ]);
  const byId = new Map(orders.map((order) => [order.id, order]));
  const byReference = new Map(orders.map((order) => [order.reference, order]));
  for (const member of asked) {
    const { resource, applied_to } = member;
    const candidates = applied_to
      ? [byId.get(applied_to)]
      : referencesOfMember(member).map((text) => byReference.get(text));
    member.order = candidates.find((order) => order?.currency === resource.currency);
    if (!member.order) member.missed_order = candidates.find(Boolean);
  }
  const refundable = new Map(
    asked.filter(({ resource }) => resource.lifecycle.isRefundable).map((member) => [member.resource.id, member]),
  );
  for (const member of asked)
    if (member.allocation?.refund_of && !member.payment)
      member.order = refundable.get(member.allocation.refund_of)?.order;

  const whole = new Set([
    ...left,
    ...asked.flatMap(
      ({ order, allocation }) => (order?.id !== allocation?.expected_payment && allocation?.expected_payment) || [],
    ),
    ...orders.flatMap((order) => (!order.net_by_day || needsAll(order) ? order.id : [])),
  ]);
  const others = whole.size ? await loadAllocations(db, among("expected_payment", [...whole])) : [];
  const unloaded = others.flatMap(({ resource }) => (members.has(resource) ? [] : resource));
  for (const member of await add(await loadNumbered(db, unloaded)))
    member.order = byId.get(member.allocation?.expected_payment ?? 0);
  return { members: [...members.values()], orders, whole };
}
