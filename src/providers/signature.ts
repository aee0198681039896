import { createHmac, timingSafeEqual } from "node:crypto";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import type { Webhooks } from "./provider.ts";

function isSame(offered: string, expected: string): boolean {
  const a = Buffer.from(offered);
  const b = Buffer.from(expected);
  return a.length === b.length && timingSafeEqual(a, b);
}

export const noSignature = (headers: string): Refusal =>
  new Refusal(401, "signature_missing", say.signature_missing({ headers }));

export const isUnixTime = (text: string | undefined): text is string => /^\d{1,15}$/.test(text ?? "");

/** Refuses unless one of the offered signatures is the digest under one of the secrets. */
export function requireMatch(
  offered: readonly string[],
  secrets: readonly string[],
  digest: (secret: string) => string | string[],
): void {
  const isOffered = (expected: string) => offered.some((each) => isSame(each, expected));
  const isAuthentic = secrets.some((secret) => {
    const expected = digest(secret);
    return typeof expected === "string" ? isOffered(expected) : expected.some(isOffered);
  });
  if (!isAuthentic) throw new Refusal(401, "signature_mismatch", say.signature_mismatch());
}

/** Refuses a signed time, in seconds, that is further from now than `allowed`. */
export function requireRecent(time: string, now_ms: number, allowed: number): void {
  const age_s = Math.floor(now_ms / 1000) - Number(time);
  if (Math.abs(age_s) <= allowed) return;
  const describe = age_s > 0 ? say.signature_too_old : say.signature_too_new;
  throw new Refusal(401, "signature_expired", describe({ seconds: Math.abs(age_s), allowed }));
}

const TOLERANCE_S = 300;

/** The signature of Mono and of Stripe: `t=…,v1=…`, an HMAC of the time and the body under the whole secret as text. */
export function timedHmac(header: string): Pick<Webhooks, "checkSignature" | "sign"> {
  const name = header.toLowerCase();
  const digest = (secret: string, time: string, body: Uint8Array): string =>
    createHmac("sha256", secret).update(`${time}.`).update(body).digest("hex");
  return {
    checkSignature(request, secrets) {
      const parts = (request.header(name) ?? "").split(",").map((part) => part.trim());
      const time = parts.find((part) => part.startsWith("t="))?.slice(2);
      const offered = parts.filter((part) => part.startsWith("v1=")).map((part) => part.slice(3).toLowerCase());
      if (!isUnixTime(time) || !offered.length) throw noSignature(`${header} (t=…,v1=…)`);
      requireMatch(offered, secrets, (secret) => digest(secret, time, request.body));
      requireRecent(time, request.now_ms, TOLERANCE_S);
      return {};
    },
    sign: (secret, body, { time }) => ({ body, headers: { [name]: `t=${time},v1=${digest(secret, time, body)}` } }),
  };
}
