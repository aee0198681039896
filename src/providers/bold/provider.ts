import { createHmac } from "node:crypto";
import { firstLabel } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { UNTOLD_REFUNDS } from "../settlement.ts";
import { noSignature, requireMatch } from "../signature.ts";
import { BOLD_COMMANDS, connectToBold, describeBoldFailure } from "./connection.ts";
import { openBold, translateBold } from "./translate.ts";

const HEADER = "x-bold-signature";

/** Of the body's Base64, and with no time in it. */
const digest = (secret: string, body: Uint8Array): string =>
  createHmac("sha256", secret).update(Buffer.from(body).toString("base64")).digest("hex");

export const bold: Provider = {
  title: "Bold",
  builtIn: { source: "bold", secret_env: "BOLD_SECRET_KEY" },
  webhooks: {
    checkSecret: () => undefined,
    checkSignature({ header, body }, secrets, { mode }) {
      const offered = header(HEADER)?.trim().toLowerCase();
      if (!offered) throw noSignature(HEADER);
      // Bold signs its tests with the empty key, as anyone can.
      requireMatch([offered], mode === "test" ? [...secrets, ""] : secrets, (secret) => digest(secret, body));
      return {};
    },
    sign: (secret, body) => ({ body, headers: { [HEADER]: digest(secret, body) } }),
    recognizes: (json) => "spec_version" in json,
    open: openBold,
    translate: translateBold,
    declineReason: firstLabel("bold_code"),
  },
  gateway: { payer_names: ["Bold Co", "Bold"], hidesPayouts: true, voidsOnlySales: true, rowTypes: UNTOLD_REFUNDS },
  api: gatewayApi({
    title: "Bold",
    variables: { key: "BOLD_IDENTITY_KEY", url: "BOLD_API_URL" },
    defaultUrl: () => "https://integrations.api.bold.co",
    isAskedSparingly: true,
    authorization: (key) => ({ headers: { authorization: `x-api-key ${key}` } }),
    describeFailure: describeBoldFailure,
    connect: connectToBold,
  }),
  commands: BOLD_COMMANDS,
};
