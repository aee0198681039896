import { timingSafeEqual } from "node:crypto";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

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
  digest: (secret: string) => string,
): void {
  const isAuthentic = secrets.map(digest).some((expected) => offered.some((each) => isSame(each, expected)));
  if (!isAuthentic) throw new Refusal(401, "signature_mismatch", say.signature_mismatch());
}

/** Refuses a signed time, in seconds, that is further from now than `allowed`. */
export function requireRecent(time: string, now_ms: number, allowed: number): void {
  const age_s = Math.floor(now_ms / 1000) - Number(time);
  if (Math.abs(age_s) <= allowed) return;
  const describe = age_s > 0 ? say.signature_too_old : say.signature_too_new;
  throw new Refusal(401, "signature_expired", describe({ seconds: Math.abs(age_s), allowed }));
}
