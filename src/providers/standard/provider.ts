import { createHmac } from "node:crypto";
import { firstLabel, unknownType } from "../fields.ts";
import { lacksText, openJson } from "../json-body.ts";
import { translatePayment } from "../payment-events.ts";
import type { Provider } from "../provider.ts";
import { isUnixTime, noSignature, requireMatch, requireRecent } from "../signature.ts";

const TOLERANCE_S = 300;

const keyOf = (secret: string): string => secret.replace(/^whsec_/, "");

const digest = (secret: string, id: string, time: string, body: Uint8Array): string =>
  createHmac("sha256", Buffer.from(keyOf(secret), "base64"))
    .update(`${id}.${time}.`)
    .update(body)
    .digest("base64");

/** Any sender that signs per Standard Webhooks. */
export const standard: Provider = {
  title: "Standard Webhooks",
  builtIn: { source: "payments", secret_env: "PAYMENTS_WEBHOOK_SECRET" },

  webhooks: {
    checkSecret: (secret) =>
      /^[A-Za-z0-9+/]{22,}={0,2}$/.test(keyOf(secret))
        ? undefined
        : "is not a Standard Webhooks secret: whsec_ and then at least 16 bytes in base64",

    checkSignature({ header, body, now_ms }, secrets) {
      // Svix sends the same headers under its own name.
      const [id, time, list = ""] = ["id", "timestamp", "signature"].map(
        (name) => header(`webhook-${name}`) ?? header(`svix-${name}`),
      );
      const offered = [...list.matchAll(/(?:^|\s)v1,([^\s,]+)/g)].map((match) => match[1] ?? "");
      if (!id || !isUnixTime(time) || !offered.length)
        throw noSignature("webhook-id, webhook-timestamp, webhook-signature");
      requireMatch(offered, secrets, (secret) => digest(secret, id, time, body));
      requireRecent(time, now_ms, TOLERANCE_S);
      return { delivery_id: id };
    },

    sign: (secret, body, { id, time }) => ({
      body,
      headers: {
        "webhook-id": id,
        "webhook-timestamp": time,
        "webhook-signature": `v1,${digest(secret, id, time, body)}`,
      },
    }),

    open: (body) =>
      openJson(
        body,
        (json) =>
          typeof json.type === "string"
            ? { type: json.type, data: json.data, timestamp: json.timestamp, content: json }
            : lacksText("type"),
        "event_id",
      ),

    declineReason: firstLabel("reason"),

    translate: ({ type, data, timestamp }) =>
      translatePayment(type, data, { field: "timestamp", value: timestamp }) ?? unknownType(type),
  },
};
