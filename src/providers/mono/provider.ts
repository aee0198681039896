import { createHmac } from "node:crypto";
import { isRecord } from "../../platform/values/json.ts";
import type { Provider } from "../provider.ts";
import { translateMono } from "./translate.ts";

export const mono: Provider = {
  signatureHeaders: "Mono-Signature header (t=…,v1=…)",

  checkSecret: () => undefined,

  readSignature(header) {
    const parts =
      header("mono-signature")
        ?.split(",")
        .map((part) => part.trim()) ?? [];
    const time = parts.find((part) => part.startsWith("t="))?.slice(2);
    const signatures = parts.filter((part) => part.startsWith("v1=")).map((part) => part.slice(3).toLowerCase());
    return time === undefined ? undefined : { time, signatures };
  },

  // The key is the secret as Mono shows it, whsec_ included, and not decoded.
  digest: (secret, { time }, body) => createHmac("sha256", secret).update(`${time}.`).update(body).digest("hex"),

  sign: (secret, body, signed) => ({ "mono-signature": `t=${signed.time},v1=${mono.digest(secret, signed, body)}` }),

  // The envelope's timestamp is no part of the content, since it may change between retries.
  open: ({ event, timestamp }) =>
    isRecord(event) && typeof event.type === "string"
      ? { type: event.type, data: event.data, timestamp, content: event }
      : "event.type: must be text",

  translate: translateMono,
};
