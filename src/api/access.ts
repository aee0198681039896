import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Tokens } from "../merchants/tokens/find.ts";
import type { Token } from "../merchants/tokens/token.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

const WINDOW_MS = 60_000;
/** In each minute, this many failures are answered at once and logged one by one. */
const FREE_FAILURES = 10;
const DELAY_STEP_MS = 100;
const MAX_DELAY_MS = 3000;
/** Past this many, a failure is answered at once, so that waiting ones cannot use up the server's connections. */
const MAX_DELAYED = 256;

/** Finds the token with this secret. A valid one is never delayed, whatever others are trying. */
export type CheckToken = (
  secret: string | undefined,
  request: { door: "api" | "console"; request_id: string },
) => Promise<Token | undefined>;

export function tokenChecker(tokens: Tokens, log: Logger): CheckToken {
  let window = { began_ms: Number.NEGATIVE_INFINITY, failures: 0 };
  let delayed = 0;

  return async (secret, request) => {
    const token = secret ? await tokens.bySecret(secret) : undefined;
    if (token || !secret) return token;
    if (performance.now() - window.began_ms > WINDOW_MS) window = { began_ms: performance.now(), failures: 0 };
    const failures = ++window.failures;
    if (failures <= FREE_FAILURES || failures % 100 === 0)
      log.warn({ ...request, failures_this_minute: failures }, "an unknown token was refused");
    if (failures <= FREE_FAILURES) return undefined;
    if (delayed >= MAX_DELAYED) throw new Refusal(429, "too_many_failures", say.too_many_unknown_tokens());
    delayed++;
    await sleep(Math.min((failures - FREE_FAILURES) * DELAY_STEP_MS, MAX_DELAY_MS));
    delayed--;
    return undefined;
  };
}
