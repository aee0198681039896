import { and, eq, sql } from "drizzle-orm";
import { openExceptions } from "../exceptions/record.ts";
import { inboxQueue, LANES } from "../inbox/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import { storable } from "../platform/values/text.ts";
import { eventSubject } from "./conflicts.ts";
import { say } from "./messages.ts";
import { isTaken, savingOutcomes } from "./outcomes.ts";
import { toOutcome } from "./process.ts";
import type { Claimed } from "./queue.ts";

/** The waits between an event's tries. After the last, it is dead. */
const BACKOFF_S = [0.5, 1, 2, 4];

/** Counts a failure against an event that failed in a batch of its own. */
export async function recordFailure(books: Books, event: Claimed, cause: string): Promise<void> {
  const last_error = storable(cause, 500);
  const row = and(
    eq(inboxQueue.merchant, books.merchant.id),
    eq(inboxQueue.lane, event.lane),
    eq(inboxQueue.id, event.queue_id),
  );
  const wait_s = BACKOFF_S[event.failures];
  if (wait_s !== undefined) {
    const not_before = sql`now() + make_interval(secs => ${wait_s})`;
    await books.tx
      .update(inboxQueue)
      .set({ failures: event.failures + 1, last_error, not_before })
      .where(row);
    return;
  }
  const removed = await books.tx.delete(inboxQueue).where(row).returning({ id: inboxQueue.id });
  // Another server may have processed it since.
  if (!removed.length) return;
  const reason = say.processing_failed({ times: event.failures + 1, error: last_error });
  if (event.lane !== LANES.conflict && !isTaken(event.status) && event.status !== "voided")
    await books.tx.execute(savingOutcomes(books, [toOutcome(event, { status: "dead", reason })]));
  await openExceptions(books, [
    {
      kind: "event_dead",
      subject: eventSubject(event),
      message: say.about_event({ event_id: event.event_id, reason }),
      source: event.source,
      event_seq: event.seq,
    },
  ]);
}
