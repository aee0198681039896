import { timingSafeEqual } from "node:crypto";
import { Refusal } from "../platform/values/refusal.ts";
import type { HeaderReader, Provider, Signed } from "./provider.ts";

const TOLERANCE_S = 300;

function isSame(offered: string, expected: string): boolean {
  const [a, b] = [Buffer.from(offered), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Checks a signature over the bytes as they arrived, against every secret. Throws a 401 that names the cause. */
export function checkSignature(
  provider: Provider,
  secrets: readonly string[],
  delivery: { header: HeaderReader; body: Uint8Array; now_ms: number },
): Signed {
  const signed = provider.readSignature(delivery.header);
  if (!signed || !/^\d{1,15}$/.test(signed.time) || !signed.signatures.length) {
    throw new Refusal(401, "signature_missing", `The delivery has no readable ${provider.signatureHeaders}.`);
  }
  const isAuthentic = secrets.some((secret) => {
    const expected = provider.digest(secret, signed, delivery.body);
    return signed.signatures.some((offered) => isSame(offered, expected));
  });
  if (!isAuthentic) {
    throw new Refusal(
      401,
      "signature_mismatch",
      "The signature matches none of this source's secrets. Check the secret, and that no proxy rewrites the body.",
    );
  }
  const age_s = Math.floor(delivery.now_ms / 1000) - Number(signed.time);
  if (Math.abs(age_s) > TOLERANCE_S) {
    throw new Refusal(
      401,
      "signature_expired",
      `The signature's time is ${Math.abs(age_s)} s ${age_s > 0 ? "behind" : "ahead of"} this server's, and ${TOLERANCE_S} s are allowed. Check both clocks.`,
    );
  }
  return signed;
}
