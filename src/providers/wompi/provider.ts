import { firstLabel, inner, label } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { refundRows } from "../settlement.ts";
import { connectToWompi, isSandboxKey } from "./connection.ts";
import { checkWompiSignature, signAsWompi } from "./signature.ts";
import { openWompi, translateWompi } from "./translate.ts";
export const wompi: Provider = {
  title: "Wompi",
  builtIn: { source: "wompi", secret_env: "WOMPI_EVENTS_SECRET" },
  webhooks: {
    checkSecret(secret, all) {
      if (/^(prv|pub)_|_integrity_/.test(secret))
        return "is another of Wompi's keys; it must be the one that starts with prod_events_ or test_events_";
      const isMixed = all.some((other) => other.startsWith("test_") !== secret.startsWith("test_"));
      return isMixed ? "has both a test and a production secret; give each a source of its own" : undefined;
    },
    checkSignature: checkWompiSignature,
    sign: signAsWompi,
    recognizes: ({ event }) => typeof event === "string",
    open: openWompi,
    translate: translateWompi,
    declineReason: firstLabel("transaction.status_message", "status_message"),
  },
  // No event tells of a refund, so its row is all that the books hear of it.
  gateway: { payer_names: ["Wompi"], hidesPayouts: true, rowTypes: refundRows({ account: "income:refunds" }) },
  api: gatewayApi({
    title: "Wompi",
    variables: { key: "WOMPI_PRIVATE_KEY", url: "WOMPI_API_URL" },
    defaultUrl: (key) => (isSandboxKey(key) ? "https://sandbox.wompi.co" : "https://production.wompi.co"),
    quoteOf: (json) => label(inner(json, "error"), "reason") ?? label(inner(json, "error"), "type"),
    connect: connectToWompi,
  }),
};
