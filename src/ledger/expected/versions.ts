import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { listInput } from "../../platform/values/list.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { amountInput, lesserOf, sumOf } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { reallocate } from "../allocation/plan.ts";
import { progressOf, saveProgress } from "../allocation/progress.ts";
import type { ExpectedPayment } from "../allocation/schema.ts";
import { allocations, expectedPayments, orderVersions } from "../allocation/schema.ts";
import type { Split } from "../allocation/shares.ts";
import { releaseDates } from "../allocation/unreleased.ts";
import { say } from "../messages.ts";
import type { Share } from "../movements.ts";
import type { PersonsDecision } from "../resources/decisions.ts";
import { recordDecision } from "../resources/decisions.ts";
import { listingAccounts, MAX_SPLITS, shareInput, storedSplits } from "./register.ts";

export type OrderVersion = Pick<ExpectedPayment, "amount" | "splits" | "is_canceled" | "chargebacks">;

export const versionOf = ({ amount, splits, is_canceled, chargebacks }: OrderVersion): OrderVersion => ({
  amount,
  splits,
  is_canceled,
  chargebacks,
});

/** Gives an order a new version, and its movements the shares that they would have had under it from the start. */
export async function addVersion(
  books: Books,
  order: ExpectedPayment,
  terms: OrderVersion,
  decision: PersonsDecision,
  cause: { returned?: Split[]; refund_reference?: string | undefined } = {},
): Promise<void> {
  const { tx, merchant } = books;
  const spelt = (each: OrderVersion) => canonicalJson({ ...versionOf(each), amount: `${each.amount}` });
  if (spelt(terms) === spelt(order)) return;
  const of = { merchant: merchant.id, expected_payment: order.id };
  await tx
    .insert(orderVersions)
    .values({ ...of, ...versionOf(order), version: 1, at: order.created_at })
    .onConflictDoNothing();
  const version = sql<number>`(select max(version) + 1 from order_versions where expected_payment = ${order.id})`;
  await tx
    .insert(orderVersions)
    .values({ ...of, ...terms, ...cause, version, changed_by: decision.by, note: decision.note });
  const after = { ...order, ...terms, first_amount: order.first_amount ?? order.amount };
  await tx
    .update(expectedPayments)
    .set({
      ...terms,
      first_amount: after.first_amount,
      release_due_at: releaseDates(after, merchant.time_zone)[0]?.at ?? null,
    })
    .where(eq(expectedPayments.id, order.id));
  await writeTogether(tx, listingAccounts(books, [after]));
  await saveProgress(books, [progressOf(after)], { isAmended: true });

  const members = await tx.select().from(allocations).where(eq(allocations.expected_payment, order.id));
  const numbers = members.map(({ resource }) => resource);
  await reallocate(books, numbers, { orders: [order.id] });
  await recordDecision(books, numbers, decision);
}

export const returnedInput = listInput(z.array(shareInput.extend({ amount: amountInput })).min(1), MAX_SPLITS).describe(
  "What to take off each account's split.",
);

/** The order's splits without the returned amounts. Refuses more than an account has. */
function withoutReturned({ reference, splits, currency }: ExpectedPayment, returned: readonly Share[]): Split[] {
  const left = splits.map((split) => ({ ...split, amount: BigInt(split.amount) }));
  for (const [index, { account, amount }] of returned.entries()) {
    const own = left.filter((split) => split.account === account);
    if (sumOf(own) < amount)
      throw Refusal.field(
        422,
        "return_too_large",
        `splits.${index}`,
        say.return_too_large({ account, reference, left: moneyOf(sumOf(own), currency) }),
      );
    let rest = amount;
    for (const split of own) {
      const taken = lesserOf(split.amount, rest);
      split.amount -= taken;
      rest -= taken;
    }
  }
  return left.map((split) => ({ ...split, amount: `${split.amount}` }));
}

/** Takes an item's splits off an order. What was paid for it is then owed to the buyer, and its refund clears that. */
export async function returnItem(
  books: Books,
  order: ExpectedPayment,
  returned: readonly Share[],
  { refund_reference, ...decision }: Omit<PersonsDecision, "action"> & { refund_reference?: string },
): Promise<void> {
  if (order.is_canceled)
    throw Refusal.field(409, "order_canceled", "splits", say.return_of_canceled({ reference: order.reference }));
  const terms = {
    ...versionOf(order),
    amount: order.amount - sumOf(returned),
    splits: withoutReturned(order, returned),
  };
  await addVersion(
    books,
    order,
    terms,
    { ...decision, action: "return" },
    { returned: storedSplits([...returned]), refund_reference },
  );
}
