import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../../config/config.ts";
import { type Fact, isSettled, scopeOf } from "../../lifecycle/resource.ts";
import { SETTLEMENT_KINDS } from "../../lifecycle/tables.ts";
import { readTerms } from "../../lifecycle/terms.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow } from "../../platform/db/rows.ts";
import { familyKey, type Located, loadHeads, loadNumbered, resourceKey, type Saved } from "../resources/load.ts";
import { loadOrders, referencesOf } from "./orders.ts";
import { type Allocation, allocations, type ExpectedPayment } from "./schema.ts";
/** A movement that has been posted, with all that decides its accounts. */
export interface Member {
  source: string;
  /** With the terms on which it settled, which the fact that undid it need not repeat. */
  resource: Saved;
  payment: Fact | undefined;
  allocation: Allocation | undefined;
  order: ExpectedPayment | undefined;
  /** An order that it names, and that is in another currency. */
  missed_order?: ExpectedPayment | undefined;
}

async function loadAllocations(db: Db, where: SQL): Promise<Allocation[]> {
  return (await db.execute(sql`select * from allocations where ${where}`)).map((row) => decodeRow(allocations, row));
}

const among = (column: string, values: readonly unknown[], type = "bigint"): SQL =>
  sql`${sql.raw(column)} = any(${arrayOf(values, type)})`;

async function toMembers(db: Db, merchant: Merchant, found: readonly Located<Saved>[]): Promise<Member[]> {
  const posted = found.filter(
    ({ resource }) => resource.times_posted && !SETTLEMENT_KINDS.lifecycles[resource.kind as "settlement"],
  );
  if (!posted.length) return [];
  const known = await loadAllocations(
    db,
    among(
      "resource",
      posted.map(({ resource }) => resource.number),
    ),
  );
  const byNumber = new Map(known.map((allocation) => [allocation.resource, allocation]));
  const heads = await loadHeads(
    db,
    merchant,
    posted.flatMap(({ resource }) => scopeOf(resource) || []),
  );
  const payments = new Map(heads.map(({ source, resource }) => [resourceKey(source, resource), resource]));
  return posted.map((each) => ({
    source: each.source,
    resource: { ...each.resource, ...(!isSettled(each.resource) && readTerms(each.resource.settled_terms ?? "")) },
    payment: scopeOf(each.resource) ? payments.get(familyKey(each)) : undefined,
    allocation: byNumber.get(each.resource.number),
    order: undefined,
  }));
}

/** A payment that a command refunded is decided with those refunds. */
async function relativesOf(db: Db, merchant: Merchant, members: readonly Member[]): Promise<Located<Saved>[]> {
  const refundable = members.flatMap(({ resource }) => (resource.lifecycle.isRefundable ? resource.id : []));
  const refunds = refundable.length
    ? await loadAllocations(db, sql`${among("refund_of", refundable, "text")} and merchant = ${merchant.id}`)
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

/** These movements, each with the order that it counts towards, and every other movement of an order that they join or leave. */
export async function loadMembers(
  db: Db,
  merchant: Merchant,
  numbers: readonly number[],
  left: readonly number[],
): Promise<{ members: Member[]; orders: ExpectedPayment[] }> {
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
  const named = asked.flatMap(({ resource, payment }) => referencesOf(resource, payment));
  const orders = await loadOrders(db, merchant, named, [
    ...left,
    ...asked.flatMap(({ allocation }) => allocation?.expected_payment ?? []),
  ]);
  const byId = new Map(orders.map((order) => [order.id, order]));
  const byReference = new Map(orders.map((order) => [order.reference, order]));
  for (const member of asked) {
    const { resource, payment, allocation } = member;
    const candidates = allocation?.is_applied
      ? [byId.get(allocation.expected_payment ?? 0)]
      : referencesOf(resource, payment).map((text) => byReference.get(text));
    member.order = candidates.find((order) => order?.currency === resource.currency);
    if (!member.order) member.missed_order = candidates.find(Boolean);
  }
  const refundable = new Map(
    asked.filter(({ resource }) => resource.lifecycle.isRefundable).map((member) => [member.resource.id, member]),
  );
  for (const member of asked)
    if (member.allocation?.refund_of) member.order = refundable.get(member.allocation.refund_of)?.order;

  const others = orders.length ? await loadAllocations(db, among("expected_payment", [...byId.keys()])) : [];
  const unloaded = others.flatMap(({ resource }) => (members.has(resource) ? [] : resource));
  for (const member of await add(await loadNumbered(db, unloaded)))
    member.order = byId.get(member.allocation?.expected_payment ?? 0);
  return { members: [...members.values()], orders };
}
