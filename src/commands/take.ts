import { and, asc, eq, inArray, isNotNull, isNull, lte, type SQL, sql } from "drizzle-orm";
import type { Merchant, Source } from "../config/config.ts";
import { writeBooks } from "../platform/books/write.ts";
import { LEASE_MS } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import type { Message } from "../platform/values/message.ts";
import type { Connection, Sender } from "../providers/api.ts";
import type { Pacing, Priority } from "../providers/client.ts";
import { COMMAND_KINDS, operationOf } from "../providers/registry.ts";
import { updateCommand } from "./change.ts";
import { say } from "./messages.ts";
import type { PayoutGate } from "./restore/gate.ts";
import { objectionByRecovered } from "./restore/recover.ts";
import { hasDropped, objectionTo } from "./retries.ts";
import { attemptedAs, attemptsOf, isCommand, lockCommand } from "./rows.ts";
import { type Attempt, attempts, type Command, commands } from "./schema.ts";

/** One source's commands for one channel at one priority, which wait for no others. */
export interface Lane {
  db: Db;
  clock: Clock;
  connection: Connection;
  sender: Sender;
  gate: PayoutGate;
  merchant: Merchant;
  source: Source;
  channel: string;
  priority: Priority;
}

/** `call` holds the command with all others that are sent with it. */
export type Task = { command: Command; call: Command[] } & ({ attempt: Attempt } | { objection: Message });

function isInLane({ source, channel, priority }: Lane) {
  const kinds = COMMAND_KINDS.filter((kind) => operationOf({ kind }).channel === channel);
  return and(eq(commands.source, source.name), eq(commands.priority, priority), inArray(commands.kind, kinds));
}

/** The oldest that is due, so that a retry or a takeover does not go to the back. Lookups wait for all that is to be sent. */
function nextDue(db: Db, lane: Lane, among?: SQL) {
  const isDue = and(isInLane(lane), lte(commands.due_at, instantAt(lane.clock())), among);
  return db.select().from(commands).where(isDue).orderBy(sql`state <> 'queued'`, asc(commands.seq)).limit(1);
}

async function lease(tx: Db, lane: Lane, pace: Pacing, among: SQL | undefined): Promise<Task[]> {
  if ((await pace.heldUntil(tx)) > lane.clock()) return [];
  const [command] = await nextDue(tx, lane, among).for("update", { skipLocked: true });
  if (!command) return [];
  const now_ms = lane.clock();
  const purpose = command.state === "queued" ? ("send" as const) : ("lookup" as const);
  const isInCall = purpose === "send" && command.call_id ? eq(commands.call_id, command.call_id) : undefined;
  const isIdle = purpose === "lookup" && !operationOf(command).canLookUp;
  await tx
    .update(commands)
    .set({ due_at: isIdle ? null : instantAt(now_ms + LEASE_MS) })
    .where(isInCall ? and(isInCall, eq(commands.state, "queued")) : isCommand(command));
  if (isIdle) return [];

  const call = isInCall ? await tx.select().from(commands).where(isInCall).orderBy(asc(commands.place)) : [command];
  const earlier = await attemptsOf(tx, command, purpose);
  const objection =
    purpose === "send" &&
    (isInCall && hasDropped(call, ["queued"])
      ? say.held_for_call()
      : (objectionTo(command, earlier, now_ms, pace.fingerprint) ??
        // Whoever has it sent again has seen the objection.
        (!earlier.length && !command.last_result && (await objectionByRecovered(tx, lane.merchant, call)))));
  if (objection) return [{ command, call, objection }];
  const made = await tx
    .insert(attempts)
    .values({
      merchant: command.merchant,
      command_id: attemptedAs(command, purpose),
      purpose,
      number: earlier.length + 1,
      started_at: instantAt(now_ms),
      may_have_acted: purpose === "send",
    })
    .returning();
  return made.map((attempt) => ({ command, call, attempt }));
}

/** Waits for the credential's turn, then leases the next command and commits the attempt that is about to be made. */
export async function takeCommand(lane: Lane, stopping: AbortSignal): Promise<Task[]> {
  const { db, merchant } = lane;
  const pace = lane.connection.paceFor(lane.channel, lane.priority);
  const [oldest] = await nextDue(db, lane);
  if (!oldest || (await pace.heldUntil(db)) > lane.clock()) return [];
  const mayPay = oldest.state === "queued" && oldest.holds_reference && (await lane.gate.isOpen());
  const mayGo = mayPay ? undefined : sql`not (state = 'queued' and holds_reference)`;
  const [next] = mayPay ? [oldest] : await nextDue(db, lane, mayGo);
  if (!next) return [];
  await pace.takeTurn(stopping);
  // The commands of a call are leased together, which only the merchant's lock makes safe.
  if (next.call_id)
    return writeBooks(db, merchant, ({ tx }) => lease(tx, lane, pace, and(mayGo, isNotNull(commands.call_id))));
  return db.transaction((tx) => lease(tx, lane, pace, and(mayGo, isNull(commands.call_id))));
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
