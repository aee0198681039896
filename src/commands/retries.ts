import { type Answer, isSuccess } from "../platform/calls/call.ts";
import { floorOf, RETRIES_S, retryAt } from "../platform/calls/retry.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Message } from "../platform/values/message.ts";
import type { ItemAnswer } from "../providers/api.ts";
import { isRetried } from "../providers/client.ts";
import { operationOf } from "../providers/registry.ts";
import type { CommandUpdate } from "./change.ts";
import { say } from "./messages.ts";
import { isInDoubt } from "./rows.ts";
import type { Attempt, Command } from "./schema.ts";
import type { CommandState } from "./state.ts";

/** Mono forgets a key 24 hours after its first use, and would then pay again. An hour is kept for clocks that differ. */
const KEY_IS_SAFE_MS = 23 * 3_600_000;
const KEY_IS_GONE_MS = 25 * 3_600_000;

export function isKeyExpired(sent: readonly Attempt[], at_ms: number): boolean {
  const doubtful_ms = Date.parse(sent.find(({ may_have_acted }) => may_have_acted)?.started_at ?? "");
  // A refusal may have started the key's hours too, if they had not run out by then.
  const first = sent.find(
    (each) => each.may_have_acted || (each.http_status && Date.parse(each.started_at) > doubtful_ms - KEY_IS_GONE_MS),
  );
  return first !== undefined && at_ms >= Date.parse(first.started_at) + KEY_IS_SAFE_MS;
}

export const isForAnother = ({ credential }: Pick<Command, "credential">, fingerprint: string): boolean =>
  credential !== null && credential !== fingerprint;

/** Why a queued command must wait for a person, and not be sent at that moment with that credential. */
export function objectionTo(
  command: Command,
  sent: readonly Attempt[],
  at_ms: number,
  fingerprint: string,
): Message | undefined {
  if (isForAnother(command, fingerprint)) return say.held_for_credential();
  if (isKeyExpired(sent, at_ms)) return say.held_for_key();
  // After a restore, a command that was paid since the backup looks as if it had never been sent.
  if (at_ms - Date.parse(command.resent_at ?? command.created_at) >= KEY_IS_SAFE_MS) return say.held_for_age();
  return sent.length - command.forgiven_attempts > RETRIES_S.length ? say.last_attempt_cut() : undefined;
}

/** What an answer says of each command in its call. Only a 2xx says anything. */
export function itemAnswersOf(first: Command, answer: Answer): (command: Command) => ItemAnswer | undefined {
  if (answer.status === null || !isSuccess(answer)) return () => undefined;
  const { read, batching } = operationOf(first);
  const jsonOf = first.call_id && batching ? batching.split(answer.json) : () => answer.json;
  return ({ id }) => read(jsonOf(id));
}

/** A call is sent whole. So each of its commands must be in one of the states `going`, or be known to Mono already. */
export const hasDropped = (call: readonly Command[], going: readonly CommandState[]): boolean =>
  call.some(({ records, state, erased_hash }) => erased_hash || !(records.length || going.includes(state)));

export function mayHaveActed(answer: Answer, item: ItemAnswer | undefined): boolean {
  if (answer.status === null) return !answer.is_unsent;
  if (item) return item.outcome !== "rejected";
  return answer.status < 400 || answer.status >= 500 || answer.status === 408 || answer.status === 409;
}

/** What is learnt of a queued command from an attempt that Mono did not accept. `sent` includes that attempt. */
export function afterFailure(
  command: Command,
  sent: readonly Attempt[],
  answer: Answer,
  now_ms: number,
  item?: ItemAnswer,
): CommandUpdate {
  const { describeFailure, renewsToken, keepsKey } = operationOf(command);
  const last_result = item && "reason" in item ? item.reason : describeFailure(answer);
  const not_before = instantAt(floorOf(answer, now_ms));
  const tries = sent.length - command.forgiven_attempts;

  const isTokenSpent = renewsToken && answer.status === 401 && sent.at(-2)?.http_status !== 401;
  const next_ms = isRetried(answer) || isTokenSpent ? retryAt(RETRIES_S, tries, answer, now_ms) : undefined;
  if (next_ms !== undefined && !isKeyExpired(sent, next_ms))
    return { last_result, not_before, due_at: isTokenSpent ? not_before : instantAt(next_ms) };

  if (item?.outcome === "rejected" && (keepsKey || !isInDoubt(sent.slice(0, -1))))
    return { stop: "declined", last_result };
  return { stop: answer.status === null || isRetried(answer) ? "exhausted" : "refused", last_result, not_before };
}
