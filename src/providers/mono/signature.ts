import { createHmac } from "node:crypto";
import type { Provider } from "../provider.ts";
import { isUnixTime, noSignature, requireMatch, requireRecent } from "../signature.ts";

const TOLERANCE_S = 300;

/** The key is the secret as Mono shows it, whsec_ included, and not decoded. */
const digest = (secret: string, time: string, body: Uint8Array): string =>
  createHmac("sha256", secret).update(`${time}.`).update(body).digest("hex");

export const checkMonoSignature: Provider["checkSignature"] = ({ header, body, now_ms }, secrets) => {
  const parts = (header("mono-signature") ?? "").split(",").map((part) => part.trim());
  const time = parts.find((part) => part.startsWith("t="))?.slice(2);
  const offered = parts.filter((part) => part.startsWith("v1=")).map((part) => part.slice(3).toLowerCase());
  if (!isUnixTime(time) || !offered.length) throw noSignature("Mono-Signature (t=…,v1=…)");
  requireMatch(offered, secrets, (secret) => digest(secret, time, body));
  requireRecent(time, now_ms, TOLERANCE_S);
  return {};
};

export const signAsMono: Provider["sign"] = (secret, body, { time }) => ({
  "mono-signature": `t=${time},v1=${digest(secret, time, body)}`,
});
