import { coded } from "../../platform/values/message.ts";
import type { ItemAnswer } from "../api.ts";
import { taggedReference } from "../command-ids.ts";
import { label, urlIn } from "../fields.ts";
import { describingFailures } from "../gateway.ts";
import {
  accepted,
  acceptedLink,
  checkoutInput,
  gatewayCommands,
  gatewayMoneyInput,
  inMajorUnits,
} from "../gateway-commands.ts";
import { say as sayOfAny } from "../messages.ts";
import { idIn } from "../pages.ts";
export const describeMercadoPagoFailure = describingFailures("Mercado Pago", (json) => label(json, "message"));

const { checkout, refund, capture, cancel } = gatewayCommands({
  describeFailure: (answer) => describeMercadoPagoFailure(answer),
  // How long Mercado Pago keeps a key is not documented.
  repeating: { by: "key", lifetime_ms: 10 * 60_000 },
  isRetried: ({ status }) => status === 423 || status === 424 || undefined,
});

export const readPreference = (json: unknown): ItemAnswer => acceptedLink(idIn(json, "id"), urlIn(json, "init_point"));

const readPayment = (json: unknown): ItemAnswer => accepted(idIn(json, "id"), { status: label(json, "status") });

/** Mercado Pago's own spelling of a time. */
export const withOffset = (time: string | number): string => new Date(time).toISOString().replace("Z", "+00:00");

export const MERCADOPAGO_COMMANDS = {
  checkout: checkout({
    params: checkoutInput.extend({
      amount: gatewayMoneyInput.refine(({ amount, currency }) => currency !== "COP" || amount % 100n === 0n, {
        error: coded(sayOfAny.whole_pesos_expected()),
        path: ["amount"],
      }),
    }),
    body: ({ amount, description, return_url, expires_at }, drafting) => ({
      items: [
        {
          title: description ?? drafting.reference,
          quantity: 1,
          unit_price: inMajorUnits(amount),
          currency_id: amount.currency,
        },
      ],
      external_reference: taggedReference(drafting),
      back_urls: return_url && { success: return_url, pending: return_url, failure: return_url },
      expires: true,
      expiration_date_to: withOffset(expires_at),
    }),
    read: readPreference,
  }),
  refund: refund({
    isUnnamed: true,
    body: ({ amount }, { refund_of }) => ({ payment_id: refund_of, json: { amount: inMajorUnits(amount) } }),
    read(json) {
      const state = label(json, "status");
      if (state !== "rejected" && state !== "cancelled") return readPayment(json);
      return { outcome: "rejected", reason: sayOfAny.gateway_reports({ kind: "refund", state }) };
    },
  }),
  capture: capture({
    body: ({ payment_id, amount }) => ({
      payment_id,
      json: { capture: true, transaction_amount: amount && inMajorUnits(amount) },
    }),
    read: readPayment,
  }),
  cancel: cancel({
    // A cash slip that is not paid yet can be canceled too.
    actsOn: ["created", "authorized"],
    body: ({ payment_id }) => ({ payment_id, json: { status: "cancelled" } }),
    read: readPayment,
  }),
};
