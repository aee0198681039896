import { z } from "zod";
import { toForm } from "../../platform/values/form.ts";
import { sha256 } from "../../platform/values/json.ts";
import { firstLabel, label } from "../fields.ts";
import type { FlatFields } from "../flat-body.ts";
import { asForm, flatFieldsOf } from "../flat-body.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { UNTOLD_REFUNDS } from "../settlement.ts";
import { noSignature, requireMatch } from "../signature.ts";
import { connectToEpayco, describeEpaycoFailure, logInToEpayco } from "./connection.ts";
import { openEpayco, translateEpayco } from "./translate.ts";

/** It covers neither the state nor our reference, and a buyer whose card was rejected can read it. */
const signatureOf = (key: string, fields: FlatFields): string =>
  sha256(
    [
      fields.x_cust_id_cliente,
      key,
      fields.x_ref_payco,
      fields.x_transaction_id,
      fields.x_amount,
      fields.x_currency_code,
    ].join("^"),
  );

export const epayco: Provider = {
  title: "ePayco",
  builtIn: { source: "epayco", secret_env: "EPAYCO_P_KEY", variables: { customer_id: "EPAYCO_CUSTOMER_ID" } },
  settings: { customer_id: z.coerce.string().regex(/^\d+$/).optional() },
  webhooks: {
    checkSecret: () => undefined,
    bodyOf: ({ query, body }) =>
      query.has("x_signature") && !flatFieldsOf(body)?.x_signature
        ? Buffer.from(toForm({ ...flatFieldsOf(body), ...Object.fromEntries(query) }))
        : body,
    checkSignature({ body }, secrets, { settings }) {
      const fields = flatFieldsOf(body) ?? {};
      if (!fields.x_signature) throw noSignature("x_signature");
      const own = { ...fields, x_cust_id_cliente: label(settings, "customer_id") ?? fields.x_cust_id_cliente };
      requireMatch([fields.x_signature.toLowerCase()], secrets, (key) => signatureOf(key, own));
      return {};
    },
    sign(key, body) {
      const fields = flatFieldsOf(body) ?? {};
      return asForm({ ...fields, x_signature: signatureOf(key, fields) });
    },
    recognizes: (json) => "x_ref_payco" in json,
    open: openEpayco,
    translate: translateEpayco,
    declineReason: firstLabel("x_response_reason_text"),
  },
  gateway: { payer_names: ["Epayco", "Payco"], hidesPayouts: true, rowTypes: UNTOLD_REFUNDS },
  api: gatewayApi({
    title: "ePayco",
    variables: { key: "EPAYCO_PUBLIC_KEY", second: "EPAYCO_PRIVATE_KEY", url: "EPAYCO_API_URL" },
    defaultUrl: () => "https://apify.epayco.co",
    logIn: logInToEpayco,
    describeFailure: describeEpaycoFailure,
    connect: connectToEpayco,
  }),
};
