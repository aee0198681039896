// A chargeback's money is told by an event of its own, or by a row of the gateway's ledger. Either is tied to its payment
// here, so that the payment's order can count it.

import type { Resource } from "../../lifecycle/resource.ts";
import { PAYMENT_KINDS } from "../../lifecycle/tables.ts";
import type { Books } from "../../merchants/books/write.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import type { Located, Saved } from "../resources/load.ts";
import { loadSettlements, loadWithParts } from "../resources/load.ts";
import { loadBooked } from "./booked.ts";
import { isReportRow } from "./members.ts";
import { savingAllocations } from "./plan.ts";

const DISPUTES = PAYMENT_KINDS.lifecycles.dispute.account;

/** A resource that may tell of a chargeback, or of which payment one is about. */
export const mayBeOfDispute = (resource: Resource): boolean =>
  resource.kind === "dispute" ||
  resource.kind === "chargeback" ||
  (isReportRow(resource) && (resource.legs?.some((leg) => "account" in leg && leg.account === DISPUTES) ?? true));

/** Marks the movements of chargebacks among these resources, and among the rows about them. Gives their numbers. It posts nothing. */
export async function markDisputes(books: Books, found: readonly Located<Saved>[]): Promise<number[]> {
  if (!found.length) return [];
  const { tx, merchant } = books;
  const notices = found.flatMap(({ resource }) => (resource.kind === "chargeback" ? resource.id : []));
  const rows = [...found, ...(await loadSettlements(tx, merchant, notices))].filter(
    ({ resource }) => isReportRow(resource) && resource.parent_id,
  );
  const booked = await loadBooked(tx, merchant, new Map(rows.map(({ resource }) => [resource.number, resource])));
  const taken = rows.filter(({ resource }) => booked.get(resource.number)?.lines[0]?.account === DISPUTES);
  // Stripe's row names the dispute, and any other gateway's the payment.
  const named = await loadWithParts(
    tx,
    merchant,
    taken.flatMap(({ resource }) => resource.parent_id ?? []),
  );
  const paymentOf = ({ source, resource: { parent_id } }: Located<Saved>) =>
    named.find(
      (each) => each.source === source && each.resource.kind === "chargeback" && each.resource.id === parent_id,
    )?.resource.parent_id ?? parent_id;
  const marks = new Map(
    [
      ...found.flatMap(({ resource }) =>
        resource.kind === "dispute"
          ? [{ resource: resource.number, account: null, refund_of: resource.parent_id }]
          : [],
      ),
      ...taken.map((row) => ({ resource: row.resource.number, account: DISPUTES, refund_of: paymentOf(row) })),
    ].map((mark) => [mark.resource, { ...mark, is_dispute: true }]),
  );
  await writeTogether(tx, savingAllocations(books, [...marks.values()]));
  return [...marks.keys()];
}
