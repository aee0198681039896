import { createHash, createHmac } from "node:crypto";
import { BoldStandIn } from "../../src/providers/bold/stand-in.ts";
import { EpaycoStandIn } from "../../src/providers/epayco/stand-in.ts";
import { PayuStandIn } from "../../src/providers/payu/stand-in.ts";

export const LOCAL_SECRETS = {
  BOLD_SECRET_KEY: "button-secret,terminal-secret",
  PAYU_API_KEY: "examplePayuKey",
  PAYU_MERCHANT_ID: "100001",
  EPAYCO_CUSTOMER_ID: "12345",
  EPAYCO_P_KEY: "example_p_key",
};

const hex = (algorithm, values, separator) => createHash(algorithm).update(values.join(separator)).digest("hex");
const asForm = (source, fields) => ({
  source,
  body: `${new URLSearchParams(fields)}`,
  headers: { "content-type": "application/x-www-form-urlencoded" },
});

/** Each is signed without the product's code. */
export const signed = {
  bold(notice, key = "terminal-secret") {
    const body = JSON.stringify(notice).replace(/\{"\$digits":"(\d+)"\}/, "$1");
    return {
      source: "bold",
      body,
      headers: {
        "x-bold-signature": createHmac("sha256", key).update(Buffer.from(body).toString("base64")).digest("hex"),
      },
    };
  },
  payu: (fields, key) =>
    asForm("payu", {
      ...fields,
      sign: hex(
        "md5",
        [
          key,
          fields.merchant_id,
          fields.reference_sale,
          fields.value.replace(/0$/, ""),
          fields.currency,
          fields.state_pol,
        ],
        "~",
      ),
    }),
  epayco: (fields) =>
    asForm("epayco", {
      ...fields,
      x_signature: hex(
        "sha256",
        [
          "12345",
          "example_p_key",
          fields.x_ref_payco,
          fields.x_transaction_id,
          fields.x_amount,
          fields.x_currency_code,
        ],
        "^",
      ),
    }),
};

/** The stand-ins of Bold, PayU and ePayco. `unsent` takes the notices that they have yet to send. */
export function newLocalGateways(clock = Date.now) {
  const gateways = { bold: new BoldStandIn(clock), payu: new PayuStandIn(clock), epayco: new EpaycoStandIn(clock) };
  const all = Object.values(gateways);
  return {
    ...gateways,
    unsent: () =>
      Object.entries(gateways).flatMap(([source, { unsent, key }]) =>
        unsent.splice(0).map((notice) => signed[source](notice, source === "payu" ? key : undefined)),
      ),
    async start() {
      await Promise.all(all.map((each) => each.start()));
      return Object.assign({}, LOCAL_SECRETS, ...all.map(({ env }) => env));
    },
    stop() {
      for (const each of all) each.stop();
    },
  };
}
