import { z } from "zod";
import { formatAmount } from "../../platform/values/currency.ts";
import { coded } from "../../platform/values/message.ts";
import { minorUnitsInput } from "../../platform/values/money.ts";
import { variableInput } from "../../platform/values/settings.ts";
import type { ItemAnswer } from "../api.ts";
import { SIGNED } from "../api.ts";
import { taggedReference } from "../command-ids.ts";
import { inner, label } from "../fields.ts";
import { describingFailures } from "../gateway.ts";
import type { CheckoutParams } from "../gateway-commands.ts";
import { accepted, checkoutInput, gatewayCommands, inMajorUnits } from "../gateway-commands.ts";
import { say } from "../messages.ts";
import { digestOf, SANDBOX_KEY } from "./signature.ts";

export const describePayuFailure = describingFailures("PayU", (json) => label(json, "error"));

const { checkout, refund } = gatewayCommands({ describeFailure: (answer) => describePayuFailure(answer) });

const formInput = checkoutInput
  .extend({ iva: minorUnitsInput.default(0n) })
  .refine(({ amount, iva }) => iva < amount.amount, { error: coded(say.iva_too_large()), path: ["iva"] });

/** PayU answers 200 whatever became of it, and gives no id to a refund that it has yet to review. */
export function readRefund(json: unknown): ItemAnswer {
  const response = inner(json, "transactionResponse");
  const state = label(response, "state") ?? label(json, "code");
  const summary = say.gateway_reports({ kind: "refund", state });
  const quote = label(json, "error") ?? label(response, "responseCode");
  const reason = quote ? say.with_quote({ summary, quote }) : summary;
  if (label(json, "code") === "ERROR" || state === "DECLINED") return { outcome: "rejected", reason };
  if (state !== "APPROVED" && state !== "PENDING") return { outcome: "unclear", reason };
  return accepted(label(response, "transactionId") ?? label(json, "placeholder"), { state });
}

export const PAYU_COMMANDS = {
  checkout: checkout<CheckoutParams & { iva: bigint }>({
    channel: SIGNED,
    link: {
      isSingleUse: true,
      page: (answer) => ({
        ...(answer as { action: string; fields: Record<string, string> }),
        email_field: "buyerEmail",
        webhook_field: "confirmationUrl",
      }),
    },
    // Signing it again gives the same form.
    repeating: { by: "always" },
    params: formInput,
    body({ amount: { amount, currency }, iva, description, return_url }, drafting) {
      const plain = (minor: bigint) => formatAmount(minor, currency).replace(/\.0+$/, "");
      return {
        referenceCode: taggedReference(drafting),
        description: description ?? drafting.reference,
        amount: plain(amount),
        currency,
        // Without these PayU assumes 19%.
        tax: plain(iva),
        taxReturnBase: plain(iva && amount - iva),
        responseUrl: return_url,
      };
    },
    read: (json) => accepted(label(json, "id"), { action: inner(json, "action"), fields: inner(json, "fields") }),
  }),
  refund: refund({
    isUnnamed: true,
    // The credentials and PayU's own ids are added when it is sent, and so are never stored.
    body: ({ amount }, { refund_of }) => ({
      referenceCode: refund_of,
      value: inMajorUnits(amount),
      currency: amount.currency,
    }),
    read: readRefund,
  }),
};

export const checkoutKeys = z.strictObject({
  key_env: variableInput,
  merchant_id_env: variableInput,
  account_id_env: variableInput,
});

export function prepareForm(names: z.infer<typeof checkoutKeys>, secretIn: (variable: string) => string) {
  const [key = ""] = secretIn(names.key_env).split(/\s*,/);
  const [merchantId, accountId] = [secretIn(names.merchant_id_env), secretIn(names.account_id_env)];
  const isSandbox = key === SANDBOX_KEY;
  return {
    credential: accountId,
    sign(body: string) {
      const form = JSON.parse(body) as Record<string, string>;
      const signature = digestOf("sha256", [key, merchantId, form.referenceCode, form.amount, form.currency]);
      return {
        id: form.referenceCode,
        action: `https://${isSandbox ? "sandbox." : ""}checkout.payulatam.com/ppp-web-gateway-payu/`,
        fields: {
          merchantId,
          accountId,
          ...form,
          algorithmSignature: "SHA256",
          signature,
          test: isSandbox ? "1" : "0",
        },
      };
    },
  };
}
