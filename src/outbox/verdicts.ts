import { type Answer, isSuccess } from "../calls/call.ts";
import { floorOf, retryAt } from "../calls/retry.ts";
import type { Attempt, Command } from "../commands/schema.ts";
import { describeAnswer, isRetried, MONO_RETRIES_S } from "../providers/mono/client.ts";
import { OPERATIONS, type Verdict } from "../providers/mono/commands.ts";
import { instantAt } from "../values/clock.ts";

/** Mono forgets a key 24 hours after its first use, and would then pay again. An hour is kept for clocks that differ. */
const KEY_IS_SAFE_MS = 23 * 3_600_000;
const KEY_IS_GONE_MS = 25 * 3_600_000;

export const isInDoubt = (sent: readonly Attempt[]): boolean => sent.some(({ may_have_acted }) => may_have_acted);

export function isKeyExpired(sent: readonly Attempt[], at_ms: number): boolean {
  const doubtful_ms = Date.parse(sent.find(({ may_have_acted }) => may_have_acted)?.started_at ?? "");
  // A refusal may have started the key's hours too, if they had not run out by then.
  const first = sent.find(
    (each) => each.may_have_acted || (each.http_status && Date.parse(each.started_at) > doubtful_ms - KEY_IS_GONE_MS),
  );
  return first !== undefined && at_ms >= Date.parse(first.started_at) + KEY_IS_SAFE_MS;
}

/** Why a queued command must not be sent at that moment, if so. */
export function objectionTo(command: Command, sent: readonly Attempt[], at_ms: number): string | undefined {
  if (isKeyExpired(sent, at_ms)) return "Mono may have forgotten its key, so it is not sent again";
  return sent.length - command.forgiven_attempts > MONO_RETRIES_S.length ? "its last attempt was cut short" : undefined;
}

export function verdictOf({ kind }: Command, answer: Answer): Verdict | undefined {
  return answer.status !== null && isSuccess(answer) ? OPERATIONS[kind].read(answer.json) : undefined;
}

export function mayHaveActed(answer: Answer, verdict: Verdict | undefined): boolean {
  if (answer.status === null) return !answer.is_unsent;
  if (verdict) return verdict.outcome !== "rejected";
  return answer.status < 400 || answer.status >= 500 || answer.status === 408 || answer.status === 409;
}

/** What becomes of a queued command after an attempt that Mono did not accept. `sent` includes that attempt. */
export function afterFailure(
  command: Command,
  sent: readonly Attempt[],
  answer: Answer,
  now_ms: number,
): Partial<Command> {
  const verdict = verdictOf(command, answer);
  const reason = verdict && "reason" in verdict ? verdict.reason : describeAnswer(answer);
  const not_before = instantAt(floorOf(answer, now_ms));
  const tries = sent.length - command.forgiven_attempts;

  const isTokenSpent =
    OPERATIONS[command.kind].product === "breb" && answer.status === 401 && sent.at(-2)?.http_status !== 401;
  const next_ms = isRetried(answer) || isTokenSpent ? retryAt(MONO_RETRIES_S, tries, answer, now_ms) : undefined;
  if (next_ms !== undefined && !isKeyExpired(sent, next_ms))
    return { reason, not_before, due_at: isTokenSpent ? not_before : instantAt(next_ms) };

  // A 2xx is the key's one answer. A refusal says nothing of an earlier attempt, which may be the very reason for it.
  if (verdict?.outcome === "rejected") return { state: "rejected", reason };
  if (isInDoubt(sent)) return { state: "unknown", reason, not_before, due_at: not_before };
  return { state: answer.status === null || isRetried(answer) ? "failed" : "rejected", reason };
}
