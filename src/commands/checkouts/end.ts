import { readEvent } from "../../inbox/read.ts";
import { isOpen, isSettled } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import { retryAt } from "../../platform/calls/retry.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { isRetried } from "../../providers/client.ts";
import { answeredHere } from "../../providers/gateway-commands.ts";
import { kindOf } from "../../providers/registry.ts";
import { updateCommand } from "../change.ts";
import { say } from "../messages.ts";
import { finishAttempt, record, storeFound, toSendable } from "../record.ts";
import { attemptsOf, lockCommands } from "../rows.ts";
import type { Attempt, Command } from "../schema.ts";
import type { Lane, Task } from "../take.ts";

/** For about an hour and a half. The link still expires by itself. */
const ENDINGS_S = [5, 15, 60, 300, 900, 3600];

/** The events show a payment that is made, or may yet be. */
const showsPayment = ({ source }: Lane, events: readonly Uint8Array[]): boolean =>
  events.some((body) => {
    const reading = readEvent(source, body);
    return reading.outcome === "facts" && (isOpen(reading.facts[0]) || isSettled(reading.facts[0]));
  });

/** The checkout that waited for this one's end goes on, unless the buyer has used this one after all. */
async function releaseSuccessor(books: Books, ended: Command, is_used: boolean): Promise<void> {
  const next = (await lockCommands(books, "reference", [ended.reference])).find(
    ({ link_state }) => link_state === "live",
  );
  if (!next) return;
  const isUnsent = next.state === "queued" && !(await attemptsOf(books.tx, next, "send")).length;
  if (isUnsent)
    await updateCommand(
      books,
      next,
      is_used ? { stop: "declined", last_result: say.earlier_link_used({ source: ended.source }) } : { due_at: EPOCH },
    );
  else if (is_used) await updateCommand(books, next, { link_state: "ending" });
}

/** Ends a link that has expired, was replaced or is no longer needed, and learns of the payments that were made through it. */
export async function endLink(
  lane: Lane,
  { command: taken }: Task,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<void> {
  const ending = taken.answer ? await lane.sender.end?.(toSendable(taken), signal) : undefined;
  const { answer = answeredHere(null), events = [] } = ending ?? {};
  const is_used = Boolean(ending?.is_used) || showsPayment(lane, events);
  const now_ms = lane.clock();
  await record(lane, [taken], signal, async (books, [command = taken]) => {
    await finishAttempt(books, kindOf(command), attempt, answer, { finished_at: instantAt(now_ms) });
    await storeFound(books, lane.source, events);
    if (command.link_state !== "live" && command.link_state !== "ending") return;
    const next_ms = isRetried(answer) ? retryAt(ENDINGS_S, attempt.number, answer, now_ms) : undefined;
    const hasExpired = (command.expires_at ?? EPOCH) <= instantAt(now_ms);
    const link_state = is_used ? "used" : hasExpired ? "expired" : next_ms ? "ending" : "ended";
    const decision = command.state === "queued" && !hasExpired ? "cancel" : "not_paid";
    await updateCommand(books, command, {
      link_state,
      due_at: next_ms ? instantAt(next_ms) : null,
      ...(!command.answer && {
        decision,
        decision_note: say.link_never_shown({ cause: command.last_result ?? say.link_ended() }),
      }),
    });
    await releaseSuccessor(books, command, is_used);
  });
}

/** A person ends a link. One that was used, and whose payment never came, stops holding its order up. */
export async function cancelCheckout(books: Books, command: Command): Promise<void> {
  const { link_state, state } = command;
  if (link_state !== "live" && (link_state !== "used" || state !== "accepted"))
    throw new Refusal(409, "not_cancelable", say.link_not_live());
  await updateCommand(books, command, { link_state: link_state === "live" ? "ending" : "ended" });
}
