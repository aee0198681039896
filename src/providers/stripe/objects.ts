import { z } from "zod";
import { listInput } from "../../platform/values/list.ts";
import { amountInput, currencyInput, minorUnitsInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { accountIdInput, stateInput } from "../fields.ts";
import { MAX_PARTS, stateAmong, unixTimeInput } from "../gateway.ts";
import { scaled, signedInput } from "./amounts.ts";
import { STRIPE_KINDS } from "./kinds.ts";

// The fields of Stripe's objects that are read, in every API version since 2020.

/** An id, or the object that it was expanded to. */
const link = z.union([idInput, z.object({ id: idInput }).transform(({ id }) => id)]);

const object = z.object({ id: idInput, currency: currencyInput, created: unixTimeInput });

export const refundInput = object
  .extend({
    amount: amountInput,
    status: stateAmong({
      requires_action: "pending",
      pending: "pending",
      succeeded: "succeeded",
      failed: "failed",
      canceled: "failed",
    }),
    charge: link.nullish(),
    payment_intent: link.nullish(),
  })
  .transform(scaled);

export const chargeInput = object
  .extend({
    amount: amountInput,
    amount_captured: minorUnitsInput.optional(),
    amount_refunded: minorUnitsInput.optional(),
    status: stateAmong({ pending: "created", failed: "failed", succeeded: "authorized" }),
    captured: z.boolean(),
    refunded: z.boolean().optional(),
    refunds: z.object({ data: listInput(z.array(refundInput), MAX_PARTS) }).nullish(),
  })
  .transform(scaled);

export const transactionInput = object
  .extend({
    amount: signedInput,
    fee: signedInput,
    net: signedInput,
    reporting_category: z.string(),
    balance_type: accountIdInput.nullish(),
    source: link.nullish(),
  })
  .transform(scaled);

export const disputeInput = object
  .extend({
    amount: amountInput,
    status: z.string(),
    charge: link,
    balance_transactions: listInput(z.array(transactionInput), MAX_PARTS),
  })
  .transform(scaled);

export const payoutInput = object
  .extend({ amount: signedInput.refine((amount) => amount !== 0n), status: stateInput(STRIPE_KINDS.lifecycles.payout) })
  .transform(scaled);

export const canceledIntentInput = z.object({ status: z.literal("canceled"), latest_charge: link });
