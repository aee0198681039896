import { and, asc, eq, inArray, isNotNull, isNull, lte, type SQL, sql } from "drizzle-orm";
import { writeBooks } from "../merchants/books/write.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import { LEASE_MS } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import type { Instant } from "../platform/values/instant.ts";
import type { Message } from "../platform/values/message.ts";
import type { Connection, Sender } from "../providers/api.ts";
import type { Pacing, Priority } from "../providers/client.ts";
import { commandsOf, kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import type { PayoutGate } from "./restore/gate.ts";
import { reasonToHoldAsRecovered } from "./restore/recover.ts";
import { hasMemberThatMustNotBeSent, reasonToHold } from "./retries.ts";
import { attemptedAs, attemptsOf, isCommand, isInCall } from "./rows.ts";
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

export function isInLane({ source, channel, priority }: Pick<Lane, "source" | "channel" | "priority">) {
  const kinds = commandsOf(source.provider).flatMap(([kind, each]) => (each.channel === channel ? kind : []));
  return and(eq(commands.source, source.name), eq(commands.priority, priority), inArray(commands.kind, kinds));
}

/** The oldest that is due, so that a retry or a takeover does not go to the back. Lookups wait for all that is to be sent. */
function nextDue(db: Db, lane: Lane, among?: SQL) {
  const isDue = and(isInLane(lane), lte(commands.due_at, instantAt(lane.clock())), among);
  return db.select().from(commands).where(isDue).orderBy(sql`state <> 'queued'`, asc(commands.seq)).limit(1);
}

function purposeOf({ state, link_state, expires_at }: Command, now: Instant): Attempt["purpose"] {
  if (link_state === "ending" || (link_state === "live" && (expires_at ?? now) <= now)) return "end";
  return state === "queued" ? "send" : "lookup";
}

async function lease(tx: Db, lane: Lane, pace: Pacing, among: SQL | undefined): Promise<Task[]> {
  if ((await pace.heldUntil(tx)) > lane.clock()) return [];
  const [command] = await nextDue(tx, lane, among).for("update", { skipLocked: true });
  if (!command) return [];
  const now_ms = lane.clock();
  const purpose = purposeOf(command, instantAt(now_ms));
  const inCall = purpose === "send" && command.call_id ? isInCall(command.call_id) : undefined;
  const isIdle = purpose === "lookup" && !kindOf(command).canLookUp;
  await tx
    .update(commands)
    .set({ due_at: isIdle ? null : instantAt(now_ms + LEASE_MS) })
    .where(inCall ? and(inCall, eq(commands.state, "queued")) : isCommand(command));
  if (isIdle) return [];

  const call = inCall ? await tx.select().from(commands).where(inCall).orderBy(asc(commands.place)) : [command];
  const earlier = await attemptsOf(tx, command, purpose);
  const objection =
    purpose === "send" &&
    (inCall && hasMemberThatMustNotBeSent(call, ["queued"])
      ? say.held_for_call()
      : (reasonToHold(command, earlier, now_ms, pace.fingerprint) ??
        // A person who asked for it to be sent again has already seen the objection.
        (!earlier.length && !command.last_result && (await reasonToHoldAsRecovered(tx, lane.merchant, call)))));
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
