import { z } from "zod";
import { firstLabel } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { UNTOLD_REFUNDS } from "../settlement.ts";
import { withSignedCheckout } from "../signed-checkout.ts";
import { checkoutKeys, describePayuFailure, PAYU_COMMANDS, prepareForm } from "./commands.ts";
import { connectToPayu } from "./connection.ts";
import { checkPayuSignature, SANDBOX_KEY, signAsPayu } from "./signature.ts";
import { openPayu, translatePayu } from "./translate.ts";

const api = gatewayApi({
  title: "PayU",
  variables: { key: "PAYU_API_LOGIN", second: "PAYU_API_KEY", url: "PAYU_API_URL" },
  defaultUrl: (_login, key) => `https://${key === SANDBOX_KEY ? "sandbox." : ""}api.payulatam.com`,
  // Its credentials travel in each body.
  authorization: () => ({ headers: {} }),
  describeFailure: describePayuFailure,
  connect: connectToPayu,
});

const CHECKOUT_VARIABLES = {
  key_env: "PAYU_API_KEY",
  merchant_id_env: "PAYU_MERCHANT_ID",
  account_id_env: "PAYU_ACCOUNT_ID",
};

export const payu: Provider = {
  title: "PayU",
  builtIn: { source: "payu", secret_env: "PAYU_API_KEY", variables: { merchant_id: "PAYU_MERCHANT_ID" } },
  settings: { merchant_id: z.coerce.string().regex(/^\d+$/).optional() },
  webhooks: {
    checkSecret: (secret, _all, mode) =>
      secret === SANDBOX_KEY && mode === "live"
        ? "is the key of PayU's sandbox, which is public; use your own, or set ASIENTO_MODE=test"
        : undefined,
    checkSignature: checkPayuSignature,
    sign: signAsPayu,
    recognizes: (json) => "state_pol" in json,
    open: openPayu,
    translate: translatePayu,
    declineReason: firstLabel("response_message_pol"),
  },
  gateway: {
    payer_names: ["PayU", "Pay U", "Pagosonline"],
    rowTypes: UNTOLD_REFUNDS,
    reportReader: ["providers/payu/statement", "readPayuStatement"],
  },
  api: withSignedCheckout(api, {
    settings: checkoutKeys,
    builtIn: (isSet) => (Object.values(CHECKOUT_VARIABLES).every(isSet) ? CHECKOUT_VARIABLES : undefined),
    variables: Object.values(CHECKOUT_VARIABLES).join(", "),
    prepare: prepareForm,
  }),
  commands: PAYU_COMMANDS,
};
