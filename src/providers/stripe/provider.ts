import { z } from "zod";
import { bearing } from "../client.ts";
import { firstLabel, inner } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { timedHmac } from "../signature.ts";
import { describeStripeFailure, STRIPE_COMMANDS } from "./commands.ts";
import { connectToStripe } from "./connection.ts";
import { CATEGORIES, STRIPE_KINDS } from "./kinds.ts";
import { openStripe, translateStripe } from "./translate.ts";

const reasonIn = firstLabel(
  "last_payment_error.decline_code",
  "last_payment_error.code",
  "failure_code",
  "failure_reason",
  "failure_message",
  "cancellation_reason",
);

export const stripe: Provider = {
  title: "Stripe",
  builtIn: { source: "stripe", secret_env: "STRIPE_WEBHOOK_SECRET" },
  webhooks: {
    checkSecret: () => undefined,
    ...timedHmac("Stripe-Signature"),
    recognizes: ({ object }) => object === "event",
    open: openStripe,
    translate: translateStripe,
    declineReason: (data) => reasonIn(inner(data, "object")) ?? reasonIn(data),
  },
  kinds: STRIPE_KINDS,
  gateway: {
    payer_names: ["Stripe"],
    rowTypes: CATEGORIES,
    hasRowIds: true,
    hidesZone: true,
    payouts_heading: "payout_id",
  },
  api: gatewayApi({
    title: "Stripe",
    variables: { key: "STRIPE_API_KEY", url: "STRIPE_API_URL" },
    defaultUrl: () => "https://api.stripe.com",
    settings: { reference_key: z.string().min(1).optional() },
    authorization: (key) => bearing(key, { "stripe-version": "2026-12-16.endive" }),
    describeFailure: describeStripeFailure,
    connect: connectToStripe,
  }),
  commands: STRIPE_COMMANDS,
};
