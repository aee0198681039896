import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Reading } from "../inbox/read.ts";
import type { ReadingCache } from "../inbox/reading-cache.ts";
import { LANES, type Status } from "../inbox/schema.ts";
import type { Books } from "../platform/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

const MAX_BATCH_BYTES = 4 * 2 ** 20;
const PROCESSED_WITHIN_MS = 120_000;

type Taken = {
  queue_id: number;
  lane: number;
  failures: number;
  seq: number;
  queued_at: string;
  size_bytes: number;
  /** What became of it before, if it is being replayed. */
  status: Status | null;
};

type Content = { source: string; event_id: string; received_at: string } & ({ body: Buffer } | { reading: Reading });

export type Claimed = Taken & Content;

export function isFullBatch(claimed: readonly Claimed[], limit: number): boolean {
  return claimed.length === limit || claimed.reduce((sum, { size_bytes }) => sum + size_bytes, 0) >= MAX_BATCH_BYTES;
}

async function readContents({ tx, merchant }: Books, seqs: number[]): Promise<Map<number, Content>> {
  if (!seqs.length) return new Map();
  const rows = await tx.execute<Content & { seq: number }>(sql`
    select e.* from unnest(${arrayOf(seqs, "bigint")}) as wanted (seq), lateral (
      select seq::float8, source, event_id_of(event_key) as event_id, received_at, body from inbox_events
      where merchant = ${merchant.id} and seq = wanted.seq limit 1
    ) e`);
  return new Map(rows.map((row) => [row.seq, row]));
}

/** Takes the next work off the queue. The merchant's lock keeps others away, and a rollback puts it back. */
export async function claim(books: Books, limit: number, readings: ReadingCache): Promise<Claimed[]> {
  const taken = await books.tx.execute<Taken>(sql`
    delete from inbox_queue q where ctid = any(array(
      select ctid from (
        select ctid, sum(size_bytes) over (order by lane, id rows unbounded preceding) - size_bytes as bytes_before
        from inbox_queue where merchant = ${parameter(books.merchant.id)} and (not_before is null or not_before <= now())
        order by lane, id limit ${parameter(limit, "int")}
      ) next where bytes_before < ${parameter(MAX_BATCH_BYTES, "int")}))
    returning id::float8 as queue_id, lane, failures, event_seq::float8 as seq, queued_at, size_bytes,
      -- No replay overtakes an event's first try, so that one has no outcome to look for.
      case when lane <> ${sql.raw(`${LANES.live}`)} or failures > 0 then (
        select status from event_outcomes o where o.merchant = q.merchant and o.event_seq = q.event_seq
      ) end as status`);
  taken.sort((a, b) => a.lane - b.lane || a.queue_id - b.queue_id);
  const held = taken.map(({ lane, seq, queued_at }) =>
    lane === LANES.live ? readings.take(seq, queued_at) : undefined,
  );
  const read = await readContents(
    books,
    taken.filter((_, index) => !held[index]).map(({ seq }) => seq),
  );
  return taken.flatMap((row, index) => {
    const content = held[index] ?? read.get(row.seq);
    return content ? [Object.assign(row, content)] : [];
  });
}

/** The merchants, among these, that have work that is due. */
export async function merchantsWithWork(db: Db, merchants: readonly string[]): Promise<string[]> {
  const rows = await db.execute<{ id: string }>(sql`
    select m.id from unnest(${arrayOf(merchants, "text")}) as m (id),
      lateral (
        select from inbox_queue where merchant = m.id and (not_before is null or not_before <= now()) order by lane, id limit 1
      ) due`);
  return rows.map(({ id }) => id);
}

/** Waits for the events that are stored now, and not for those that keep arriving. */
export async function untilProcessed(db: Db, merchant: Merchant, signal?: AbortSignal): Promise<void> {
  const live = sql`from inbox_queue where merchant = ${merchant.id} and lane = ${LANES.live}`;
  const [{ last = null } = {}] = await db.execute(sql`select max(id) as last ${live}`);
  const began_ms = performance.now();
  while (last && (await db.execute(sql`select ${live} and id <= ${last} limit 1`)).length) {
    if (performance.now() - began_ms > PROCESSED_WITHIN_MS) throw new Refusal(503, "inbox_behind", say.inbox_behind());
    await sleep(50, undefined, { signal });
  }
}

/** Finished work leaves dead rows that every claim must step over, faster than autovacuum clears them. */
export async function tidyQueue(db: Db): Promise<void> {
  await db.execute(sql`vacuum (skip_locked) inbox_queue`);
}
