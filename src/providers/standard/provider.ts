import { createHmac } from "node:crypto";
import { unknownType } from "../fields.ts";
import { translatePayment } from "../payment-events.ts";
import type { Provider } from "../provider.ts";

const keyOf = (secret: string): string => secret.replace(/^whsec_/, "");

/** Any sender that signs per Standard Webhooks. */
export const standard: Provider = {
  signatureHeaders: "webhook-id, webhook-timestamp and webhook-signature headers",

  checkSecret: (secret) =>
    /^[A-Za-z0-9+/]{22,}={0,2}$/.test(keyOf(secret))
      ? undefined
      : "is not a Standard Webhooks secret: whsec_ and then at least 16 bytes in base64",

  readSignature(header) {
    // Svix sends the same headers under its own name.
    const [id, time, offered] = ["id", "timestamp", "signature"].map(
      (name) => header(`webhook-${name}`) ?? header(`svix-${name}`),
    );
    if (!id || !time || !offered) return undefined;
    return { id, time, signatures: [...offered.matchAll(/(?:^|\s)v1,([^\s,]+)/g)].map((match) => match[1] ?? "") };
  },

  digest: (secret, { id, time }, body) =>
    createHmac("sha256", Buffer.from(keyOf(secret), "base64"))
      .update(`${id}.${time}.`)
      .update(body)
      .digest("base64"),

  sign: (secret, body, signed) => ({
    "webhook-id": signed.id,
    "webhook-timestamp": signed.time,
    "webhook-signature": `v1,${standard.digest(secret, signed, body)}`,
  }),

  open: (body) =>
    typeof body.type === "string"
      ? { type: body.type, data: body.data, timestamp: body.timestamp, content: body }
      : "type: must be text",

  translate: ({ type, data, timestamp }) =>
    translatePayment(type, data, { field: "timestamp", value: timestamp }) ?? unknownType(type),
};
