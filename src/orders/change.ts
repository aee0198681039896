// What a person or an app may change of an order after it is registered.

import type { z } from "zod";
import { holdRefundsAgain } from "../commands/holds.ts";
import type { ExpectedPayment } from "../ledger/allocation/schema.ts";
import { correct, correctionInput } from "../ledger/effects.ts";
import { chargebacksInput, objectionToSplits, splitsInput, storedSplits } from "../ledger/expected/register.ts";
import { addVersion, returnedInput, returnItem, versionOf } from "../ledger/expected/versions.ts";
import type { CorrectedOrder } from "../ledger/expected/view.ts";
import { findOrder, readExpectedPayment } from "../ledger/expected/view.ts";
import { say } from "../ledger/messages.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Db } from "../platform/db/database.ts";
import { amountInput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";

export const amendmentInput = correctionInput.extend({
  amount: amountInput,
  splits: splitsInput
    .optional()
    .describe("They must add up to the amount. Needed if the order has splits; `[]` takes them off."),
  chargebacks: chargebacksInput.optional(),
});

export const returnInput = correctionInput.omit({ allow_overdraft: true }).extend({ splits: returnedInput });

/** Carries out a change, or tries it. The refunds that are on their way then hold what they will take from the new shares. */
function changeOrder(
  db: Db,
  caller: Caller,
  { action, reference }: { action: string; reference: string },
  input: z.infer<typeof correctionInput>,
  change: (books: Books, order: ExpectedPayment) => Promise<void>,
): Promise<CorrectedOrder> {
  const audited = { action: `expected_payment.${action}`, subject: reference, detail: input.note };
  return correct(db, caller, audited, input, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    await change(books, order);
    await holdRefundsAgain(books, order);
    return readExpectedPayment(tx, merchant, reference);
  });
}

/** It also brings back an order that was canceled, and takes a return back. */
export function amendOrder(
  db: Db,
  caller: Caller,
  reference: string,
  input: z.infer<typeof amendmentInput>,
): Promise<CorrectedOrder> {
  const { amount, splits, note } = input;
  return changeOrder(db, caller, { action: "amend", reference }, input, async (books, order) => {
    if (!splits && order.splits.length)
      throw Refusal.field(422, "invalid_field", "splits", say.splits_needed({ reference }));
    const chargebacks = input.chargebacks ?? (splits?.length ? order.chargebacks : "merchant");
    const objection = objectionToSplits(books.merchant, { ...order, amount, splits: splits ?? [], chargebacks });
    if (objection) throw objection;
    // A hold stays unless the amendment says otherwise, so that correcting an amount releases nobody.
    const kept = (splits ?? []).map((split) => {
      const { hold, hold_until } = order.splits.find(({ account }) => account === split.account) ?? {};
      return split.hold === undefined && !split.hold_until ? { ...split, hold, hold_until } : split;
    });
    const terms = { amount, splits: storedSplits(kept), is_canceled: false, chargebacks };
    await addVersion(books, order, terms, { action: "amend", by: caller.token, note });
  });
}

/** What is paid of it, now or later, is owed back to the buyer. */
export const cancelOrder = (
  db: Db,
  caller: Caller,
  reference: string,
  input: z.infer<typeof correctionInput>,
): Promise<CorrectedOrder> =>
  changeOrder(db, caller, { action: "cancel", reference }, input, (books, order) =>
    addVersion(
      books,
      order,
      { ...versionOf(order), is_canceled: true },
      { action: "cancel_order", by: caller.token, note: input.note },
    ),
  );

/** The buyer is owed the item's money even if its seller has withdrawn it, so a return passes the floor. */
export const returnOfOrder = (
  db: Db,
  caller: Caller,
  reference: string,
  input: z.infer<typeof returnInput>,
): Promise<CorrectedOrder> =>
  changeOrder(db, caller, { action: "return", reference }, { ...input, allow_overdraft: true }, (books, order) =>
    returnItem(books, order, input.splits, { by: caller.token, note: input.note }),
  );
