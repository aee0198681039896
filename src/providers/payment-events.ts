import { z } from "zod";
import { PAYMENT_KINDS } from "../lifecycle/tables.ts";
import { type Instant, instantInput } from "../platform/values/instant.ts";
import { coded } from "../platform/values/message.ts";
import { currencyInput, minorUnitsInput, moneyInput } from "../platform/values/money.ts";
import { idInput } from "../platform/values/text.ts";
import { accountIdInput, fact, invalid, label, partOf, reading } from "./fields.ts";
import { say } from "./messages.ts";
import type { Translation } from "./provider.ts";

const { lifecycles } = PAYMENT_KINDS;

const common = z.object({ payment_id: idInput, amount: moneyInput.nullish(), account_id: accountIdInput.nullish() });

const captured = common
  .extend({
    capture_id: idInput.nullish(),
    amount: moneyInput,
    fee: z.object({ amount: minorUnitsInput, currency: currencyInput }).nullish(),
  })
  .superRefine(({ amount, fee }, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: "custom", path: ["fee", field], message });
    if (fee && fee.currency !== amount.currency) refuse("currency", coded(say.fee_in_other_currency()));
    else if (fee && fee.amount > amount.amount) refuse("amount", coded(say.fee_too_large()));
  });

const voided = common.extend({ capture_id: idInput.nullish() });

const disputed = common.extend({
  dispute_id: idInput,
  fee: z.object({ amount: minorUnitsInput, currency: currencyInput }).nullish(),
});

const refund = common.extend({ refund_id: idInput });
const refunded = refund.extend({ amount: moneyInput });

type Reader = (data: unknown, occurred_at: Instant) => Translation;

const shared = ({ amount, account_id }: z.infer<typeof common>, raw: unknown) => ({
  ...amount,
  account_id,
  reference: label(raw, "reference"),
});

const payment = (state: string): Reader =>
  reading(common, (data, raw, occurred_at) => [
    fact({ lifecycle: lifecycles.payment, id: data.payment_id, state, occurred_at, ...shared(data, raw) }),
  ]);

const capture: Reader = reading(captured, (data, raw, occurred_at) => {
  const { payment_id, capture_id, fee } = data;
  const both = { occurred_at, ...shared(data, raw) };
  return [
    fact({
      lifecycle: lifecycles.capture,
      id: capture_id ?? payment_id,
      parent_id: payment_id,
      state: "succeeded",
      fee: fee?.amount,
      ...both,
    }),
    fact({ lifecycle: lifecycles.payment, id: payment_id, state: "captured", ...both }),
  ];
});

const refundIn = (state: string): Reader =>
  reading(state === "succeeded" ? refunded : refund, (data, raw, occurred_at) =>
    partOf(data.payment_id, {
      lifecycle: lifecycles.refund,
      id: data.refund_id,
      state,
      occurred_at,
      ...shared(data, raw),
    }),
  );

/** Without a capture's id, it takes all of the payment's captures. */
const voiding: Reader = reading(voided, (data, raw, occurred_at) => {
  const fields = { state: "voided", occurred_at, ...shared(data, raw) };
  return data.capture_id
    ? partOf(data.payment_id, { lifecycle: lifecycles.capture, id: data.capture_id, ...fields })
    : [fact({ lifecycle: lifecycles.payment, id: data.payment_id, ...fields })];
});

const disputeIn = (state: string): Reader =>
  reading(state === "won" ? disputed : disputed.extend({ amount: moneyInput }), (data, raw, occurred_at) => {
    const { payment_id, dispute_id: id, fee } = data;
    const fields = { id, occurred_at, ...shared(data, raw) };
    const fees = fee?.amount
      ? [partOf(payment_id, { ...fields, ...fee, lifecycle: lifecycles.dispute_fee, state: "charged" })]
      : [];
    return {
      outcome: "facts",
      facts: partOf(payment_id, { ...fields, lifecycle: lifecycles.dispute, state }),
      parts: fees.map((facts) => ({ facts })),
    };
  });

const READERS = new Map<string, Reader>([
  ["payment.created", payment("created")],
  ["payment.authorized", payment("authorized")],
  ["payment.failed", payment("failed")],
  ["payment.canceled", payment("canceled")],
  ["payment.captured", capture],
  ["payment.voided", voiding],
  ["dispute.opened", disputeIn("opened")],
  ["dispute.won", disputeIn("won")],
  ["dispute.lost", disputeIn("lost")],
  ["payment.refunded", refundIn("succeeded")],
  ["refund.pending", refundIn("pending")],
  ["refund.succeeded", refundIn("succeeded")],
  ["refund.failed", refundIn("failed")],
]);

/** Translates Asiento's own payment events, which any provider's envelope may carry. Undefined for another type. */
export function translatePayment(
  type: string,
  data: unknown,
  time: { field: string; value: unknown },
): Translation | undefined {
  const reader = READERS.get(type);
  if (!reader) return undefined;
  const occurredAt = instantInput.safeParse(time.value);
  if (!occurredAt.success) return invalid(occurredAt.error, time.field);
  const translation = reader(data, occurredAt.data);
  // Any other value is the sender's own use of the name.
  const said = label(data, "mode") ?? "";
  const mode = /^(test|sandbox)$/i.test(said) ? "test" : /^(live|prod|production)$/i.test(said) && "live";
  return mode ? { ...translation, mode } : translation;
}
