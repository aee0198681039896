import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput, noteInput } from "../../platform/values/text.ts";
import { reallocate, savingAllocations } from "../allocation/plan.ts";
import { allocations } from "../allocation/schema.ts";
import { say } from "../messages.ts";
import { loadHeads } from "../resources/load.ts";
import { type ExpectedPaymentDetail, findOrder, readExpectedPayment } from "./view.ts";

export const applicationInput = z.strictObject({
  resource_id: idInput.describe("The provider's id of a deposit, or of a PSE or Bre-B payment."),
  note: noteInput,
  undo: z.boolean().default(false).describe("Takes an earlier application back."),
});

/** A person says which order some money is for, whatever its own reference. */
export function applyToOrder(
  db: Db,
  caller: Caller,
  reference: string,
  { resource_id: id, note, undo }: z.infer<typeof applicationInput>,
): Promise<ExpectedPaymentDetail> {
  const audited = {
    action: undo ? "expected_payment.unapply" : "expected_payment.apply",
    subject: reference,
    detail: `${id}: ${note}`,
  };
  return writeOnce(db, caller, audited, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    const { currency } = order;
    const found = (await loadHeads(tx, merchant, [id])).find(
      ({ resource }) => resource.lifecycle.isRefundable && resource.is_posted && resource.currency === currency,
    );
    if (!found) throw Refusal.field(422, "not_applicable", "resource_id", say.nothing_to_apply({ id, currency }));
    const resource = found.resource.number;
    const [known] = await tx.select().from(allocations).where(eq(allocations.resource, resource));
    if (undo && !(known?.is_applied && known.expected_payment === order.id))
      throw Refusal.field(409, "not_applied", "resource_id", say.not_applied({ id, reference }));
    await writeTogether(
      tx,
      savingAllocations(books, [{ resource, expected_payment: order.id, is_applied: !undo, counted: 0 }]),
    );
    const orders = known?.expected_payment ? [known.expected_payment] : [];
    await reallocate(books, [resource], { orders, asked_by: "resource_id" });
    return readExpectedPayment(tx, merchant, reference);
  });
}
