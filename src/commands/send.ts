import { and, eq } from "drizzle-orm";
import { allocateByCommand } from "../ledger/allocation/plan.ts";
import type { Books } from "../merchants/books/write.ts";
import { isSuccess } from "../platform/calls/call.ts";
import { LEASE_MS } from "../platform/calls/dispatcher.ts";
import { RETRIES_S, retryAfterOf, retryAt } from "../platform/calls/retry.ts";
import { instantAt } from "../platform/values/clock.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { parseJson, toJson } from "../platform/values/json.ts";
import type { Accepted, Sendable } from "../providers/api.ts";
import { kindOf } from "../providers/registry.ts";
import { type CommandUpdate, updateCommand, updateCommands, withRecord } from "./change.ts";
import { endLink } from "./checkouts/end.ts";
import { followPayments } from "./follow-payments.ts";
import { loadRecorded, recordedBy } from "./link.ts";
import { say } from "./messages.ts";
import { isPaymentVoided } from "./outcomes.ts";
import { finishAttempt, record, storeFound, toSendable } from "./record.ts";
import { afterFailure, itemAnswersOf, mayHaveActed, repeatingOf } from "./retries.ts";
import { attemptedAs, attemptsOf, isInDoubt } from "./rows.ts";
import { type Attempt, attempts, type Command } from "./schema.ts";
import type { Lane, Task } from "./take.ts";

/** For about two days. After that, a reconciliation still finds it. */
const LOOKUPS_S = [5, 15, 60, 300, 900, ...Array.from({ length: 48 }, () => 3600)];
/** A buyer is waiting, and a link that nobody saw can simply be made again. */
const LINK_LOOKUPS_S = [5, 15];

/** A webhook usually comes sooner. */
const FOLLOW_UP_AFTER_MS = 10_000;

function toCall(command: Command, call: readonly Command[], attempt: Attempt): Sendable {
  const { batching } = kindOf(command);
  const body =
    command.call_id && batching
      ? toJson(batching.merge(call.map((each) => parseJson(Buffer.from(each.body)))))
      : command.body;
  return { ...toSendable(command), body, is_repeat: attempt.number > 1 };
}

/** What is kept of an answer. The address of a link that was given up meanwhile is never shown. */
function keptOf(command: Command, item: Accepted["item"]): unknown {
  if (!command.link_state) return kindOf(command).withoutPeople(item);
  return command.link_state === "live" ? { url: command.page_url, ...item } : { id: item.id, url: null };
}

function acceptance(command: Command, { provider_id: id, batch_id, batch_state, item }: Accepted): CommandUpdate {
  return {
    records: withRecord(command.records, { id, batch_id, batch_state }),
    answer: command.answer ?? JSON.stringify(keptOf(command, item)),
  };
}

/** An event that does not name its command may have come before the answer, and so missed the command's account. */
async function allocateEarlier(books: Books, accepted: readonly [Command, Accepted][]): Promise<void> {
  const learnt = accepted.flatMap(([command, said]) =>
    command.account && !command.records.some(({ id }) => id === said.provider_id)
      ? { ...command, records: [{ id: said.provider_id, batch_id: null }] }
      : [],
  );
  const resourcesOf = await loadRecorded(books.tx, books.merchant, learnt);
  for (const command of learnt) {
    const earlier = recordedBy(resourcesOf, command);
    if (earlier.length)
      await allocateByCommand(
        books,
        earlier.map(({ number }) => number),
        command,
      );
  }
}

async function send(lane: Lane, { command: first, call }: Task, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const answer = await lane.sender.send(toCall(first, call, attempt), signal);
  const saidOf = itemAnswersOf(first, answer);
  const now_ms = lane.clock();
  await record(lane, call, signal, async (books, current) => {
    await finishAttempt(books, kindOf(first), attempt, answer, {
      finished_at: instantAt(now_ms),
      may_have_acted: call.some((command) => mayHaveActed(answer, saidOf(command))),
    });
    const sent = await attemptsOf(books.tx, first, "send");
    await updateCommands(books, current, (command) => {
      const said = saidOf(command);
      if (said?.outcome === "accepted")
        return { ...acceptance(command, said), due_at: instantAt(now_ms + FOLLOW_UP_AFTER_MS) };
      const isLatest = command.state === "queued" && sent.length === attempt.number;
      return isLatest ? afterFailure(command, sent, answer, now_ms, said) : undefined;
    });
    await allocateEarlier(
      books,
      current.flatMap((command): [Command, Accepted][] => {
        const said = saidOf(command);
        return said?.outcome === "accepted" ? [[command, said]] : [];
      }),
    );
  });
}

/** Queues a command again that a lookup has proved absent. The lookup must have begun after any attempt could still arrive. */
async function requeueAbsent(books: Books, command: Command, lookup: Attempt): Promise<Command> {
  const sent = await attemptsOf(books.tx, command, "send");
  const isSettledBy = ({ started_at }: Attempt) => Date.parse(started_at) + LEASE_MS <= Date.parse(lookup.started_at);
  if (!isInDoubt(sent) || !sent.every(isSettledBy) || sent.length - command.forgiven_attempts > RETRIES_S.length)
    return command;
  const isOwn = and(eq(attempts.merchant, command.merchant), eq(attempts.command_id, attemptedAs(command, "send")));
  await books.tx.update(attempts).set({ may_have_acted: false }).where(isOwn);
  return updateCommand(books, command, { stop: null, last_result: say.proved_absent(), due_at: EPOCH });
}

async function lookUp(lane: Lane, { command: taken }: Task, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const { answer, found, events, is_absent } = await lane.sender.lookUp(toSendable(taken), signal);
  const now_ms = lane.clock();
  await record(lane, [taken], signal, async (books, [command = taken]) => {
    const isFruitless = isSuccess(answer) && !found.length && !events.length;
    await finishAttempt(books, kindOf(command), attempt, answer, {
      finished_at: instantAt(now_ms),
      ...(isFruitless && { error: say.lookup_found_nothing() }),
    });
    if (!isPaymentVoided(command)) await storeFound(books, lane.source, events);
    let after = command;
    for (const said of found) after = await updateCommand(books, after, acceptance(after, said));
    await allocateEarlier(
      books,
      found.map((said) => [command, said]),
    );
    if (is_absent && after.state === "unknown" && !after.records.length && repeatingOf(after).by === "lookup")
      after = await requeueAbsent(books, after, attempt);
    if (after.state === "queued") return;
    const next_ms = retryAt(after.link_state ? LINK_LOOKUPS_S : LOOKUPS_S, attempt.number, answer, now_ms);
    const isGivenUp = after.link_state === "live" && after.state === "unknown" && !next_ms;
    await updateCommand(books, after, {
      due_at: next_ms ? instantAt(next_ms) : null,
      not_before: instantAt(retryAfterOf(answer, now_ms)),
      ...(isGivenUp && { link_state: "ending" }),
    });
    if (after.payment_id) await followPayments(books, [after.payment_id]);
  });
}

export async function attemptCommand(lane: Lane, task: Task, signal: AbortSignal): Promise<void> {
  if ("attempt" in task)
    return { send, lookup: lookUp, end: endLink }[task.attempt.purpose](lane, task, task.attempt, signal);
  const held = { stop: "held", last_result: task.objection } as const;
  await record(lane, task.call, signal, (books, current) =>
    updateCommands(books, current, ({ state }) => (state === "queued" ? held : undefined)),
  );
}
