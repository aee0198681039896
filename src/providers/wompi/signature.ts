import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isRecord, parseJson, sha256, toJson } from "../../platform/values/json.ts";
import { listInput } from "../../platform/values/list.ts";
import { inner, label } from "../fields.ts";
import type { Webhooks } from "../provider.ts";
import { noSignature, requireMatch } from "../signature.ts";

const signed = z.object({
  data: z.unknown(),
  timestamp: z.union([z.number(), z.string()]),
  signature: z.object({ properties: listInput(z.array(z.string()), 50), checksum: z.string().optional() }),
});
type Signed = z.infer<typeof signed>;

const USUAL = ["transaction.id", "transaction.status", "transaction.amount_in_cents"];

function textAt(data: unknown, path: string): string {
  const value = path.split(".").reduce(inner, data);
  return typeof value === "object" || value === undefined ? "" : String(value);
}

/** No HMAC and no separators: the values that the event itself names, its time, and the secret. */
const digest = (secret: string, { data, timestamp, signature }: Signed): string =>
  sha256(`${signature.properties.map((path) => textAt(data, path)).join("")}${timestamp}${secret}`);

/**
 * With no separators, digits can slide between the amount and the time under one checksum, and another list of properties
 * can point at filler. So only the usual list with a time of ten digits vouches for a transaction.
 */
export function isVouchedFor(json: unknown): boolean {
  const event = signed.safeParse(json).data;
  return (
    event !== undefined &&
    isDeepStrictEqual(event.signature.properties, USUAL) &&
    /^[1-9]\d{9}$/.test(String(event.timestamp))
  );
}

/** There is no tolerance, since a retry may keep a time that is a day old. A repeat is only a duplicate. */
export const checkWompiSignature: Webhooks["checkSignature"] = ({ header, body }, secrets) => {
  const event = signed.safeParse(parseJson(body)).data;
  const offered = [event?.signature.checksum, header("x-event-checksum")].flatMap((each) => each?.toLowerCase() ?? []);
  if (!event || !offered.length) throw noSignature("signature.checksum, signature.properties, timestamp");
  requireMatch(offered, secrets, (secret) => digest(secret, event));
  return {};
};

export const signAsWompi: Webhooks["sign"] = (secret, body, { time }) => {
  const json = parseJson(body);
  const given = isRecord(json) ? json : {};
  const properties = signed.safeParse(given).data?.signature.properties ?? USUAL;
  const event = {
    ...given,
    data: given.data,
    timestamp: label(given, "timestamp") ? Number(given.timestamp) : Number(time),
    signature: { properties },
  };
  const checksum = digest(secret, event);
  return {
    headers: { "x-event-checksum": checksum },
    body: Buffer.from(toJson({ ...event, signature: { properties, checksum } })),
  };
};
