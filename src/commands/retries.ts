import { type Answer, isSuccess } from "../platform/calls/call.ts";
import { RETRIES_S, retryAfterOf, retryAt } from "../platform/calls/retry.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Message } from "../platform/values/message.ts";
import type { ItemAnswer, Repeating } from "../providers/api.ts";
import { isRetried } from "../providers/client.ts";
import { type KindAt, kindOf } from "../providers/registry.ts";
import type { CommandUpdate } from "./change.ts";
import { say } from "./messages.ts";
import { isInDoubt } from "./rows.ts";
import type { Attempt, Command } from "./schema.ts";
import type { CommandState } from "./state.ts";

const HOUR_MS = 3_600_000;
/** After a restore, a command that was paid since the backup looks as if it had never been sent. So an old one waits for a person. */
const MAX_UNSENT_MS = 23 * HOUR_MS;

export const repeatingOf = (command: KindAt): Repeating => kindOf(command).repeating ?? { by: "never" };

/** Why another attempt at that moment could make the provider act twice, if it could. */
export function riskOfRepeat(
  command: KindAt,
  sent: readonly Attempt[],
  at_ms: number,
): "key_expired" | "not_repeatable" | undefined {
  const doubtful = sent.find(({ may_have_acted }) => may_have_acted);
  const repeating = repeatingOf(command);
  if (!doubtful || repeating.by === "always") return undefined;
  if (repeating.by !== "key") return "not_repeatable";
  // The provider's clock may differ from ours.
  const margin_ms = Math.min(HOUR_MS, repeating.lifetime_ms / 10);
  // A rejected request may also have started the key's lifetime, unless that had ended by the doubtful attempt.
  const since_ms = Date.parse(doubtful.started_at) - repeating.lifetime_ms - margin_ms;
  const first =
    sent.find((each) => each.http_status && Date.parse(each.started_at) > since_ms && each.number < doubtful.number) ??
    doubtful;
  return at_ms >= Date.parse(first.started_at) + repeating.lifetime_ms - margin_ms ? "key_expired" : undefined;
}

export const isForAnother = ({ credential }: Pick<Command, "credential">, fingerprint: string): boolean =>
  credential !== null && credential !== fingerprint;

/** Why a queued command must wait for a person, and not be sent at that moment with that credential. */
export function reasonToHold(
  command: Command,
  sent: readonly Attempt[],
  at_ms: number,
  fingerprint: string,
): Message | undefined {
  if (isForAnother(command, fingerprint)) return say.held_for_credential();
  const risk = riskOfRepeat(command, sent, at_ms);
  if (risk) return risk === "key_expired" ? say.held_for_key() : say.held_for_doubt();
  if (at_ms - Date.parse(command.resent_at ?? command.created_at) >= MAX_UNSENT_MS) return say.held_for_age();
  return sent.length - command.forgiven_attempts > RETRIES_S.length ? say.last_attempt_cut() : undefined;
}

/** What an answer says of each command in its call. Only a 2xx says anything. */
export function itemAnswersOf(first: Command, answer: Answer): (command: Command) => ItemAnswer | undefined {
  if (answer.status === null || !isSuccess(answer)) return () => undefined;
  const { read, batching } = kindOf(first);
  const jsonOf = first.call_id && batching ? batching.split(answer.json) : () => answer.json;
  return ({ id }) => read(jsonOf(id));
}

/** A call is sent whole. So each of its commands must be in one of the states `going`, or be known to the provider already. */
export const hasMemberThatMustNotBeSent = (call: readonly Command[], going: readonly CommandState[]): boolean =>
  call.some(({ records, state, erased_hash }) => erased_hash || !(records.length || going.includes(state)));

export function mayHaveActed(answer: Answer, item: ItemAnswer | undefined): boolean {
  if (answer.status === null) return !answer.is_unsent;
  if (item) return item.outcome !== "rejected";
  return answer.status < 400 || answer.status >= 500 || answer.status === 408 || answer.status === 409;
}

/** What is learnt of a queued command from an attempt that the provider did not accept. `sent` includes that attempt. */
export function afterFailure(
  command: Command,
  sent: readonly Attempt[],
  answer: Answer,
  now_ms: number,
  item?: ItemAnswer,
): CommandUpdate {
  const { describeFailure, renewsToken, replaysAnswers } = kindOf(command);
  const last_result = item && "reason" in item ? item.reason : describeFailure(answer);
  const not_before = instantAt(retryAfterOf(answer, now_ms));
  const tries = sent.length - command.forgiven_attempts;

  const isTokenSpent = renewsToken && answer.status === 401 && sent.at(-2)?.http_status !== 401;
  const isPassing = kindOf(command).isRetried?.(answer) ?? isRetried(answer);
  const next_ms = isPassing || isTokenSpent ? retryAt(RETRIES_S, tries, answer, now_ms) : undefined;
  if (next_ms !== undefined && !riskOfRepeat(command, sent, next_ms))
    return { last_result, not_before, due_at: isTokenSpent ? not_before : instantAt(next_ms) };

  if (item?.outcome === "rejected" && (replaysAnswers || !isInDoubt(sent.slice(0, -1))))
    return { stop: "declined", last_result };
  return { stop: answer.status === null || isPassing ? "exhausted" : "refused", last_result, not_before };
}
