import { z } from "zod";
import { variableInput } from "../../platform/values/settings.ts";
import { firstLabel } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { UNTOLD_REFUNDS } from "../settlement.ts";
import { withSignedCheckout } from "../signed-checkout.ts";
import { describeWompiFailure, prepareCheckout, WOMPI_COMMANDS } from "./commands.ts";
import { connectToWompi, isSandboxKey } from "./connection.ts";
import { checkWompiSignature, signAsWompi } from "./signature.ts";
import { openWompi, translateWompi } from "./translate.ts";

const api = gatewayApi({
  title: "Wompi",
  variables: { key: "WOMPI_PRIVATE_KEY", url: "WOMPI_API_URL" },
  defaultUrl: (key) => (isSandboxKey(key) ? "https://sandbox.wompi.co" : "https://production.wompi.co"),
  describeFailure: describeWompiFailure,
  connect: connectToWompi,
});

const CHECKOUT_VARIABLES = { public_key_env: "WOMPI_PUBLIC_KEY", integrity_secret_env: "WOMPI_INTEGRITY_SECRET" };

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

  gateway: { payer_names: ["Wompi"], hidesPayouts: true, rowTypes: UNTOLD_REFUNDS },
  api: withSignedCheckout(api, {
    settings: z.strictObject({ public_key_env: variableInput, integrity_secret_env: variableInput }),
    builtIn: (isSet) => (Object.values(CHECKOUT_VARIABLES).every(isSet) ? CHECKOUT_VARIABLES : undefined),
    variables: Object.values(CHECKOUT_VARIABLES).join(", "),
    prepare: prepareCheckout,
  }),
  commands: WOMPI_COMMANDS,
};
