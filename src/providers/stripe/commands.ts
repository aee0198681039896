import type Stripe from "stripe";
import { z } from "zod";
import { coded } from "../../platform/values/message.ts";
import { storable } from "../../platform/values/text.ts";
import type { ItemAnswer } from "../api.ts";
import { inner, label, urlIn } from "../fields.ts";
import { describingFailures } from "../gateway.ts";
import type { CheckoutParams, Money } from "../gateway-commands.ts";
import {
  accepted,
  acceptedLink,
  captureInput,
  checkoutInput,
  gatewayCommands,
  gatewayMoneyInput,
} from "../gateway-commands.ts";
import { inStripesUnits } from "./amounts.ts";
import { say } from "./messages.ts";

/** The key of the metadata in which a charge or a refund names its command. */
const COMMAND_KEY = "asiento_command";

export const commandIn = (row: unknown): string | null => label(inner(row, "metadata"), COMMAND_KEY);

export const referenceKeyOf = (settings: unknown): string => label(settings, "reference_key") ?? "reference";

// The permission that a key lacks is named late in a long text.
export const describeStripeFailure = describingFailures(
  "Stripe",
  (json) => storable(String(inner(inner(json, "error"), "message") ?? ""), 600) || null,
);

const { checkout, refund, capture, cancel } = gatewayCommands({
  describeFailure: (answer) => describeStripeFailure(answer),
  repeating: { by: "key", lifetime_ms: 24 * 3_600_000 },
  replaysAnswers: true,
  requestIdOf: (answer) => (answer.status === null ? null : (answer.headers?.get("request-id") ?? null)),
  isRetried(answer) {
    if (answer.status === null) return undefined;
    const told = answer.headers?.get("stripe-should-retry");
    if (told) return told === "true";
    // A 409 is the same key's earlier call, which is still running.
    return answer.status === 409 || label(inner(answer.json, "error"), "code") === "rate_limit" || undefined;
  },
});

const money = gatewayMoneyInput.refine((each) => inStripesUnits(each) !== undefined, {
  error: ({ input }) => coded(say.not_whole_units({ currency: (input as Money).currency })),
  path: ["amount"],
});

export const readSession = (json: unknown): ItemAnswer => acceptedLink(label(json, "id"), urlIn(json, "url"));

export const readRefund = (json: unknown): ItemAnswer => accepted(label(json, "id"), { status: label(json, "status") });

/** The payment is the intent's charge, which the sender adds to the answer. */
const readIntent = (json: unknown): ItemAnswer =>
  accepted(label(json, "payment_id"), { status: label(json, "status") });

const manualCapture = (body: string): boolean =>
  label(inner(JSON.parse(body), "payment_intent_data"), "capture_method") === "manual";

export const STRIPE_COMMANDS = {
  checkout: checkout<CheckoutParams & { authorize_only?: boolean }>({
    link: { isSingleUse: true, minutes: { least: 30, most: 24 * 60 } },
    params: checkoutInput.extend({ amount: money, authorize_only: z.boolean().optional() }),
    askedBy: ({ body, amount }) => ({
      account_id: null,
      least: manualCapture(body) ? 0n : (amount ?? 0n),
      most: amount,
    }),
    body: ({ amount, description, return_url, expires_at, authorize_only }, { id, reference, settings }) =>
      ({
        mode: "payment",
        line_items: [
          {
            quantity: 1,
            price_data: {
              currency: amount.currency.toLowerCase(),
              unit_amount: inStripesUnits(amount),
              product_data: { name: description ?? reference },
            },
          },
        ],
        success_url: return_url,
        cancel_url: return_url,
        expires_at: Math.floor(Date.parse(expires_at) / 1000),
        metadata: { [COMMAND_KEY]: id },
        // Only the intent's metadata reaches the charge.
        payment_intent_data: {
          metadata: { [referenceKeyOf(settings)]: reference, [COMMAND_KEY]: id },
          capture_method: authorize_only ? "manual" : undefined,
        },
      }) satisfies Stripe.Checkout.SessionCreateParams,
    read: readSession,
  }),
  refund: refund({
    params: z.strictObject({ amount: money.optional() }),
    body: ({ amount }, { id, refund_of }) =>
      ({
        charge: refund_of ?? undefined,
        amount: inStripesUnits(amount),
        metadata: { [COMMAND_KEY]: id },
      }) satisfies Stripe.RefundCreateParams,
    read: readRefund,
  }),
  capture: capture({
    params: captureInput.extend({ amount: money.optional() }),
    body: ({ payment_id, amount }) => ({
      payment_id,
      form: { amount_to_capture: amount && inStripesUnits(amount) } satisfies Stripe.PaymentIntentCaptureParams,
    }),
    read: readIntent,
  }),
  cancel: cancel({
    body: ({ payment_id }) => ({ payment_id, form: {} satisfies Stripe.PaymentIntentCancelParams }),
    read: readIntent,
  }),
};
