import { isRecord, sha256 } from "../../platform/values/json.ts";
import { SetupError } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import type { ItemAnswer } from "../api.ts";
import { SIGNED } from "../api.ts";
import { taggedReference } from "../command-ids.ts";
import { inner, label, urlIn } from "../fields.ts";
import { describingFailures } from "../gateway.ts";
import { accepted, acceptedLink, checkoutInput, gatewayCommands, pesosInput } from "../gateway-commands.ts";
import { say as sayOfAny } from "../messages.ts";
import { idIn } from "../pages.ts";
export const describeWompiFailure = describingFailures("Wompi", (json) => {
  const error = inner(json, "error");
  const fields = inner(error, "messages");
  return label(error, "reason") ?? (isRecord(fields) ? storable(JSON.stringify(fields)) : label(error, "type"));
});

const { checkout, refund } = gatewayCommands({ describeFailure: (answer) => describeWompiFailure(answer) });

/** Wompi answers 201 whatever became of the refund. */
export function readRefund(row: unknown): ItemAnswer {
  const status = label(row, "status");
  const summary = sayOfAny.gateway_reports({ kind: "refund", state: status });
  const quote = label(row, "status_message");
  const reason = quote ? sayOfAny.with_quote({ summary, quote }) : summary;
  if (status === "DECLINED" || status === "CANCELLED") return { outcome: "rejected", reason };
  return status === "APPROVED" || status === "PENDING"
    ? accepted(idIn(row, "id"), { status })
    : { outcome: "unclear", reason };
}

export const WOMPI_COMMANDS = {
  checkout: checkout({
    channel: SIGNED,
    link: { isSingleUse: true },

    // Signing it again gives the same address.
    repeating: { by: "always" },
    params: checkoutInput.extend({ amount: pesosInput }),
    body: ({ amount, return_url, expires_at }, drafting) => ({
      reference: taggedReference(drafting),
      "amount-in-cents": String(amount.amount),
      currency: amount.currency,
      "expiration-time": new Date(expires_at).toISOString(),
      "redirect-url": return_url,
    }),
    read: (json) => acceptedLink(label(json, "id"), urlIn(json, "url")),
  }),
  refund: refund({
    isUnnamed: true,
    body: ({ amount }, { id, refund_of }) => ({
      transaction_id: refund_of,
      amount_in_cents: Number(amount.amount),
      reference: id,
    }),
    read: (json) => readRefund(inner(json, "data")),
  }),
};

/** A plain hash of these values and the secret, with no separators. */
export const integrityOf = (query: Record<string, string>, secret: string): string =>
  sha256(
    ["reference", "amount-in-cents", "currency", "expiration-time"].map((name) => query[name] ?? "").join("") + secret,
  );

export function prepareCheckout(
  { public_key_env, integrity_secret_env }: Record<"public_key_env" | "integrity_secret_env", string>,
  secretIn: (variable: string) => string,
) {
  const [public_key, secret] = [secretIn(public_key_env), secretIn(integrity_secret_env)];
  const environment = /^pub_(prod|test)_/.exec(public_key)?.[1];
  if (!environment)
    throw new SetupError(`${public_key_env} must be Wompi's public key, which starts with pub_prod_ or pub_test_.`);
  if (!secret.startsWith(`${environment}_integrity_`))
    throw new SetupError(
      `${integrity_secret_env} must start with ${environment}_integrity_, to go with ${public_key_env}.`,
    );
  return {
    credential: public_key,
    sign(body: string) {
      const query = JSON.parse(body) as Record<string, string>;
      const signed = { "public-key": public_key, ...query, "signature:integrity": integrityOf(query, secret) };
      return { id: query.reference, url: `https://checkout.wompi.co/p/?${new URLSearchParams(signed)}` };
    },
  };
}
