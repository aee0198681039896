import { setTimeout as sleep } from "node:timers/promises";
import { and, asc, eq, inArray, isNull, lte, sql } from "drizzle-orm";
import type { Merchant, Source } from "../config/config.ts";
import { storeHealing } from "../inbox/heal.ts";
import { allocateByCommand } from "../ledger/allocation/plan.ts";
import { type Books, writeBooks } from "../platform/books/write.ts";
import { type Answer, isSuccess } from "../platform/calls/call.ts";
import { LEASE_MS } from "../platform/calls/dispatcher.ts";
import { floorOf, retryAt } from "../platform/calls/retry.ts";
import type { Db } from "../platform/db/database.ts";
import { isOutage } from "../platform/db/errors.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import type { Message } from "../platform/values/message.ts";
import type { Accepted, Connection, Operation, Sendable, Sender } from "../providers/api.ts";
import type { Priority } from "../providers/client.ts";
import { COMMAND_KINDS, operationOf } from "../providers/registry.ts";
import { updateCommand, withRecord } from "./change.ts";
import { resourcesOf } from "./link.ts";
import { afterFailure, itemAnswerOf, mayHaveActed, objectionTo } from "./retries.ts";
import { attemptsOf, isCommand, lockCommand } from "./rows.ts";
import { type Attempt, attempts, type Command, commands } from "./schema.ts";

/** For about two days. After that, a reconciliation still finds it. */
const LOOKUPS_S = [5, 15, 60, 300, 900, ...Array.from({ length: 48 }, () => 3600)];
const RECORD_TRIES = 5;

/** One source's commands for one channel at one priority, which wait for no others. */
export interface Lane {
  db: Db;
  clock: Clock;
  connection: Connection;
  sender: Sender;
  merchant: Merchant;
  source: Source;
  channel: string;
  priority: Priority;
}

export type Task = { command: Command } & ({ attempt: Attempt } | { objection: Message });

function isInLane({ source, channel, priority }: Lane) {
  const kinds = COMMAND_KINDS.filter((kind) => operationOf({ kind }).channel === channel);
  return and(eq(commands.source, source.name), eq(commands.priority, priority), inArray(commands.kind, kinds));
}

/** The oldest that is due, so that a retry or a takeover does not go to the back of a payroll. */
function nextDue(db: Db, lane: Lane) {
  const isDue = and(isInLane(lane), lte(commands.due_at, instantAt(lane.clock())));
  return db.select().from(commands).where(isDue).orderBy(asc(commands.seq)).limit(1);
}

/** Waits for the credential's turn, then leases the next command and commits the attempt that is about to be made. */
export async function takeCommand(lane: Lane, stopping: AbortSignal): Promise<Task[]> {
  const pace = lane.connection.paceFor(lane.channel, lane.priority);
  const isHeld = async (db: Db) => (await pace.heldUntil(db)) > lane.clock();
  if (!(await nextDue(lane.db, lane)).length || (await isHeld(lane.db))) return [];
  await pace.takeTurn(stopping);
  return lane.db.transaction(async (tx): Promise<Task[]> => {
    if (await isHeld(tx)) return [];
    const [command] = await nextDue(tx, lane).for("update", { skipLocked: true });
    if (!command) return [];
    const now_ms = lane.clock();
    const purpose = command.state === "queued" ? ("send" as const) : ("lookup" as const);
    const isIdle = purpose === "lookup" && !operationOf(command).canLookUp;
    await tx
      .update(commands)
      .set({ due_at: isIdle ? null : instantAt(now_ms + LEASE_MS) })
      .where(isCommand(command));
    if (isIdle) return [];
    const earlier = await attemptsOf(tx, command, purpose);
    const objection = purpose === "send" && objectionTo(command, earlier, now_ms, pace.fingerprint);
    if (objection) return [{ command, objection }];
    const made = await tx
      .insert(attempts)
      .values({
        merchant: command.merchant,
        command_id: command.id,
        purpose,
        number: earlier.length + 1,
        started_at: instantAt(now_ms),
        may_have_acted: purpose === "send",
      })
      .returning();
    return made.map((attempt) => ({ command, attempt }));
  });
}

/**
 * Takes over the commands that version 0.1 left. Unfinished ones get today's credential, so that a later change of it is
 * noticed. One that Mono paid twice may have been failed by the return of one payment, and is judged again.
 */
export async function adoptCommands(lane: Lane): Promise<void> {
  const { db, connection, merchant } = lane;
  const credential = connection.paceFor(lane.channel, lane.priority).fingerprint;
  const isLeft = and(eq(commands.merchant, merchant.id), isNull(commands.credential), isInLane(lane));
  await db.transaction((tx) =>
    tx
      .update(commands)
      .set({ credential })
      .where(and(isLeft, inArray(commands.state, ["queued", "unknown"]))),
  );
  const wasPaidTwice = and(isLeft, eq(commands.state, "failed"), sql`jsonb_array_length(records) > 1`);
  for (const { id } of await db.select({ id: commands.id }).from(commands).where(wasPaidTwice))
    await writeBooks(db, merchant, async (books) => updateCommand(books, await lockCommand(books, id), { credential }));
}

/** Mono's answer exists only in memory, so a short outage is waited out. After a long one, the same key fetches it again. */
async function record(
  { db, merchant }: Lane,
  id: string,
  signal: AbortSignal,
  work: (books: Books, command: Command) => Promise<unknown>,
): Promise<unknown> {
  for (let tries = 1; ; tries++) {
    try {
      return await writeBooks(db, merchant, async (books) => work(books, await lockCommand(books, id)));
    } catch (error) {
      if (!isOutage(error) || tries === RECORD_TRIES) throw error;
      await sleep(1000, undefined, { signal });
    }
  }
}

async function finish(
  { tx }: Books,
  { requestIdOf, describeFailure }: Operation,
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

const toSendable = (command: Command): Sendable => ({ ...command, key: command.mono_key });

async function accept(books: Books, command: Command, accepted: Accepted): Promise<Command> {
  const { provider_id: id, batch_id, batch_state, item } = accepted;
  const { withoutPeople } = operationOf(command);
  const after = await updateCommand(books, command, {
    records: withRecord(command.records, { id, batch_id, batch_state }),
    answer: command.answer ?? JSON.stringify(withoutPeople(item)),
  });
  // An event that does not name the command may have come before this answer.
  const earlier =
    command.account && !command.records.some((known) => known.id === id)
      ? await resourcesOf(books.tx, command, id)
      : [];
  if (earlier.length)
    await allocateByCommand(
      books,
      earlier.map(({ number }) => number),
      command,
    );
  return after;
}

async function send(lane: Lane, taken: Command, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const answer = await lane.sender.send(toSendable(taken), signal);
  const said = itemAnswerOf(taken, answer);
  const now_ms = lane.clock();
  await record(lane, taken.id, signal, async (books, command) => {
    await finish(books, operationOf(command), attempt, answer, {
      finished_at: instantAt(now_ms),
      may_have_acted: mayHaveActed(answer, said),
    });
    if (said?.outcome === "accepted") return accept(books, command, said);
    const sent = await attemptsOf(books.tx, command, "send");
    const isLatest = command.state === "queued" && sent.length === attempt.number;
    return isLatest && updateCommand(books, command, afterFailure(command, sent, answer, now_ms));
  });
}

async function lookUp(lane: Lane, taken: Command, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const { answer, found, events } = await lane.sender.lookUp(toSendable(taken), signal);
  const now_ms = lane.clock();
  await record(lane, taken.id, signal, async (books, command) => {
    await finish(books, operationOf(command), attempt, answer, { finished_at: instantAt(now_ms) });
    await storeHealing(books.tx, lane.merchant, lane.source, events);
    let after = command;
    for (const said of found) after = await accept(books, after, said);
    const next_ms = retryAt(LOOKUPS_S, attempt.number, answer, now_ms);
    const schedule = { due_at: next_ms ? instantAt(next_ms) : null, not_before: instantAt(floorOf(answer, now_ms)) };
    return after.state === "unknown" && updateCommand(books, after, schedule);
  });
}

export async function attemptCommand(lane: Lane, task: Task, signal: AbortSignal): Promise<void> {
  if ("attempt" in task)
    return (task.attempt.purpose === "send" ? send : lookUp)(lane, task.command, task.attempt, signal);
  const held = { stop: "held", last_result: task.objection } as const;
  await record(
    lane,
    task.command.id,
    signal,
    async (books, command) => command.state === "queued" && updateCommand(books, command, held),
  );
}
