import { createHmac, randomUUID } from "node:crypto";
import { parseJson, sha256 } from "../../platform/values/json.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inner, label } from "../fields.ts";
import { idIn } from "../pages.ts";
import type { Webhooks } from "../provider.ts";
import { isUnixTime, noSignature, requireMatch } from "../signature.ts";
import { say } from "./messages.ts";

/** All that is signed. A pair that is absent is left out. */
const manifestOf = (id: string | null, request_id: string | undefined, time: string): string =>
  `${id ? `id:${id};` : ""}${request_id ? `request-id:${request_id};` : ""}ts:${time};`;

const digest = (secret: string, manifest: string): string =>
  createHmac("sha256", secret).update(manifest).digest("hex");

const subjectOf = (body: Uint8Array): string | null => idIn(inner(parseJson(body), "data"), "id");

/** There is no tolerance: the time may be in seconds or milliseconds, a retry may keep it, and a notice only causes a fetch. */
export const checkMercadoPagoSignature: Webhooks["checkSignature"] = ({ header, query, body }, secrets) => {
  const parts = (header("x-signature") ?? "").split(",").map((part) => part.split("=").map((text) => text.trim()));
  const time = parts.find(([name]) => name === "ts")?.[1];
  const offered = parts.flatMap(([name, value]) => (name === "v1" && value ? value.toLowerCase() : []));
  if (!isUnixTime(time) || !offered.length) throw noSignature("x-signature (ts=…,v1=…)");
  const id = query.get("data.id");
  const manifest = manifestOf(id, header("x-request-id"), time);
  // Until June 2026, an id was signed in lower case.
  const manifests = [manifest, manifestOf(id?.toLowerCase() ?? null, header("x-request-id"), time)];
  requireMatch(offered, secrets, (secret) => manifests.map((each) => digest(secret, each)));
  const subject = subjectOf(body);
  if (id && subject && subject !== id) throw new Refusal(401, "signature_mismatch", say.body_names_other_id());
  // The notice's own id is not signed, and to drop a notice as a duplicate could lose a change.
  return { delivery_id: sha256(`${manifest}${sha256(body)}`) };
};

export const signAsMercadoPago: Webhooks["sign"] = (secret, body, { time }) => {
  const id = subjectOf(body);
  const request_id = randomUUID();
  return {
    body,
    query: `?${new URLSearchParams({ "data.id": id ?? "", type: label(parseJson(body), "type") ?? "" })}`,
    headers: {
      "x-request-id": request_id,
      "x-signature": `ts=${time},v1=${digest(secret, manifestOf(id, request_id, time))}`,
    },
  };
};
