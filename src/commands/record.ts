// Recording what a call to a provider gave.

import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { storeOwnEvents } from "../inbox/heal.ts";
import type { Books } from "../merchants/books/write.ts";
import { writeBooks } from "../merchants/books/write.ts";
import type { Source } from "../merchants/merchant.ts";
import type { Answer } from "../platform/calls/call.ts";
import { isSuccess } from "../platform/calls/call.ts";
import { isOutage } from "../platform/db/errors.ts";
import type { CommandKind, Sendable } from "../providers/api.ts";
import { lockCommands } from "./rows.ts";
import type { Attempt, Command } from "./schema.ts";
import { attempts } from "./schema.ts";
import type { Lane } from "./take.ts";

const RECORD_TRIES = 5;

/** The provider's answer exists only in memory, so a short outage is waited out. After a long one, the same key fetches it again. */
export async function record(
  { db, merchant }: Lane,
  call: readonly Command[],
  signal: AbortSignal,
  work: (books: Books, current: Command[]) => Promise<unknown>,
): Promise<unknown> {
  const ids = call.map(({ id }) => id);
  for (let tries = 1; ; tries++) {
    try {
      return await writeBooks(db, merchant, async (books) => work(books, await lockCommands(books, "id", ids)));
    } catch (error) {
      if (!isOutage(error) || tries === RECORD_TRIES) throw error;
      await sleep(1000, undefined, { signal });
    }
  }
}

export async function finishAttempt(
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

export const toSendable = (command: Command): Sendable => ({
  ...command,
  key: command.idempotency_key,
  created_at: command.resent_at ?? command.created_at,
});

/** Stores what a lookup found. What is known already leaves no trace, since the same lookup is made many times. */
export async function storeFound(
  { tx, merchant }: Books,
  source: Source,
  events: readonly Uint8Array[],
): Promise<void> {
  await storeOwnEvents(
    tx,
    merchant,
    events.map((body) => ({ source, body })),
    { is_from_reconciliation: true },
  );
}
