import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { storeHealing } from "../inbox/heal.ts";
import { allocateByCommand } from "../ledger/allocation/plan.ts";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import { type Answer, isSuccess } from "../platform/calls/call.ts";
import { LEASE_MS } from "../platform/calls/dispatcher.ts";
import { RETRIES_S, retryAfterOf, retryAt } from "../platform/calls/retry.ts";
import { isOutage } from "../platform/db/errors.ts";
import { instantAt } from "../platform/values/clock.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { parseJson, toJson } from "../platform/values/json.ts";
import type { Accepted, CommandKind, Sendable } from "../providers/api.ts";
import { kindOf } from "../providers/registry.ts";
import { type CommandUpdate, updateCommand, updateCommands, withRecord } from "./change.ts";
import { loadRecorded } from "./link.ts";
import { say } from "./messages.ts";
import { isPaymentVoided } from "./outcomes.ts";
import { afterFailure, itemAnswersOf, mayHaveActed, repeatingOf } from "./retries.ts";
import { attemptedAs, attemptsOf, isInDoubt, lockCommands } from "./rows.ts";
import { type Attempt, attempts, type Command } from "./schema.ts";
import type { Lane, Task } from "./take.ts";

/** For about two days. After that, a reconciliation still finds it. */
const LOOKUPS_S = [5, 15, 60, 300, 900, ...Array.from({ length: 48 }, () => 3600)];
const RECORD_TRIES = 5;

/** The provider's answer exists only in memory, so a short outage is waited out. After a long one, the same key fetches it again. */
async function record(
  { db, merchant }: Lane,
  call: readonly Command[],
  signal: AbortSignal,
  work: (books: Books, current: Command[]) => Promise<unknown>,
): Promise<unknown> {
  for (let tries = 1; ; tries++) {
    try {
      return await writeBooks(db, merchant, async (books) =>
        work(
          books,
          await lockCommands(
            books,
            "id",
            call.map(({ id }) => id),
          ),
        ),
      );
    } catch (error) {
      if (!isOutage(error) || tries === RECORD_TRIES) throw error;
      await sleep(1000, undefined, { signal });
    }
  }
}

async function finish(
  { tx }: Books,
  { requestIdOf, describeFailure }: CommandKind,
  { merchant, command_id, purpose, number }: Attempt,
  answer: Answer,
  more: Partial<Attempt>,
): Promise<void> {
  await tx
    .update(attempts)
    .set({
      http_status: answer.status,
      request_id: requestIdOf(answer),
      error: isSuccess(answer) ? null : describeFailure(answer),
      ...more,
    })
    .where(
      and(
        eq(attempts.merchant, merchant),
        eq(attempts.command_id, command_id),
        eq(attempts.purpose, purpose),
        eq(attempts.number, number),
      ),
    );
}

function toSendable(command: Command, call: readonly Command[] = []): Sendable {
  const { batching } = kindOf(command);
  const body =
    command.call_id && batching
      ? toJson(batching.merge(call.map((each) => parseJson(Buffer.from(each.body)))))
      : command.body;
  return { ...command, body, key: command.idempotency_key };
}

function acceptance(command: Command, { provider_id: id, batch_id, batch_state, item }: Accepted): CommandUpdate {
  return {
    records: withRecord(command.records, { id, batch_id, batch_state }),
    answer: command.answer ?? JSON.stringify(kindOf(command).withoutPeople(item)),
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
    const earlier = command.records.flatMap(({ id }) => resourcesOf(command, id));
    if (earlier.length)
      await allocateByCommand(
        books,
        earlier.map(({ number }) => number),
        command,
      );
  }
}

async function send(lane: Lane, { command: first, call }: Task, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const answer = await lane.sender.send(toSendable(first, call), signal);
  const saidOf = itemAnswersOf(first, answer);
  const now_ms = lane.clock();
  await record(lane, call, signal, async (books, current) => {
    await finish(books, kindOf(first), attempt, answer, {
      finished_at: instantAt(now_ms),
      may_have_acted: call.some((command) => mayHaveActed(answer, saidOf(command))),
    });
    const sent = await attemptsOf(books.tx, first, "send");
    await updateCommands(books, current, (command) => {
      const said = saidOf(command);
      if (said?.outcome === "accepted") return acceptance(command, said);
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
  const { answer, found, events, is_absent } = await lane.sender.lookUp(
    { ...taken, key: taken.idempotency_key },
    signal,
  );
  const now_ms = lane.clock();
  await record(lane, [taken], signal, async (books, [command = taken]) => {
    await finish(books, kindOf(command), attempt, answer, { finished_at: instantAt(now_ms) });
    if (!isPaymentVoided(command)) await storeHealing(books.tx, lane.merchant, lane.source, events);
    let after = command;
    for (const said of found) after = await updateCommand(books, after, acceptance(after, said));
    await allocateEarlier(
      books,
      found.map((said) => [command, said]),
    );
    if (is_absent && after.state === "unknown" && !after.records.length && repeatingOf(after).by === "lookup")
      after = await requeueAbsent(books, after, attempt);
    const next_ms = retryAt(LOOKUPS_S, attempt.number, answer, now_ms);
    const schedule = {
      due_at: next_ms ? instantAt(next_ms) : null,
      not_before: instantAt(retryAfterOf(answer, now_ms)),
    };
    return after.state === "unknown" && updateCommand(books, after, schedule);
  });
}

export async function attemptCommand(lane: Lane, task: Task, signal: AbortSignal): Promise<void> {
  if ("attempt" in task) return (task.attempt.purpose === "send" ? send : lookUp)(lane, task, task.attempt, signal);
  const held = { stop: "held", last_result: task.objection } as const;
  await record(lane, task.call, signal, (books, current) =>
    updateCommands(books, current, ({ state }) => (state === "queued" ? held : undefined)),
  );
}
