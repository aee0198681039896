import { eq, sql } from "drizzle-orm";
import type { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Db } from "../../platform/db/database.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { amountInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { saveProgress } from "../allocation/orders.ts";
import { reallocate } from "../allocation/plan.ts";
import { allocations, type ExpectedPayment, expectedPayments, orderVersions } from "../allocation/schema.ts";
import { correct, correctionInput, correctionView } from "../effects.ts";
import { say } from "../messages.ts";
import { type PersonsDecision, recordDecision } from "../resources/decisions.ts";
import { objectionToSplits, splitsInput, storedSplits } from "./register.ts";
import { expectedPaymentDetailView, findOrder, readExpectedPayment } from "./view.ts";

export const amendmentInput = correctionInput.extend({
  amount: amountInput,
  splits: splitsInput
    .optional()
    .describe("They must add up to the amount. Needed if the order has splits; `[]` takes them off."),
});

export const correctedOrderView = expectedPaymentDetailView.extend(correctionView.shape);
export type CorrectedOrder = z.infer<typeof correctedOrderView>;

type Terms = Pick<ExpectedPayment, "amount" | "splits" | "is_canceled">;

const termsOf = ({ amount, splits, is_canceled }: Terms): Terms => ({ amount, splits, is_canceled });

/** Gives an order a new version, and its movements the shares that they would have had under it from the start. */
async function addVersion(
  books: Books,
  order: ExpectedPayment,
  terms: Terms,
  decision: PersonsDecision,
): Promise<void> {
  const { tx, merchant } = books;
  const isSame = terms.amount === order.amount && terms.is_canceled === order.is_canceled;
  if (isSame && canonicalJson(terms.splits) === canonicalJson(order.splits)) return;
  const of = { merchant: merchant.id, expected_payment: order.id };
  await tx
    .insert(orderVersions)
    .values({ ...of, ...termsOf(order), version: 1, at: order.created_at })
    .onConflictDoNothing();
  const version = sql<number>`(select max(version) + 1 from order_versions where expected_payment = ${order.id})`;
  await tx.insert(orderVersions).values({ ...of, ...terms, version, changed_by: decision.by, note: decision.note });
  await tx
    .update(expectedPayments)
    .set({ ...terms, first_amount: order.first_amount ?? order.amount })
    .where(eq(expectedPayments.id, order.id));
  await saveProgress(books, [{ ...order, order: { ...order, ...terms } }], { isAmended: true });

  const members = await tx.select().from(allocations).where(eq(allocations.expected_payment, order.id));
  const numbers = members.map(({ resource }) => resource);
  await reallocate(books, numbers, { orders: [order.id] });
  await recordDecision(books, numbers, decision);
}

/** It also brings back an order that was canceled. */
export function amendOrder(
  db: Db,
  caller: Caller,
  reference: string,
  input: z.infer<typeof amendmentInput>,
): Promise<CorrectedOrder> {
  const { amount, splits, note } = input;
  const audited = { action: "expected_payment.amend", subject: reference, detail: note };
  return correct(db, caller, audited, input, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    if (!splits && order.splits.length)
      throw Refusal.field(422, "invalid_field", "splits", say.splits_needed({ reference }));
    const objection = objectionToSplits(merchant, { ...order, amount, splits: splits ?? [] });
    if (objection) throw objection;
    const terms = { amount, splits: storedSplits(splits ?? []), is_canceled: false };
    await addVersion(books, order, terms, { action: "amend", by: caller.token, note });
    return readExpectedPayment(tx, merchant, reference);
  });
}

/** What is paid of it, now or later, is owed back to the buyer. */
export function cancelOrder(
  db: Db,
  caller: Caller,
  reference: string,
  input: z.infer<typeof correctionInput>,
): Promise<CorrectedOrder> {
  const { note } = input;
  const audited = { action: "expected_payment.cancel", subject: reference, detail: note };
  return correct(db, caller, audited, input, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    await addVersion(
      books,
      order,
      { ...termsOf(order), is_canceled: true },
      { action: "cancel_order", by: caller.token, note },
    );
    return readExpectedPayment(tx, merchant, reference);
  });
}
