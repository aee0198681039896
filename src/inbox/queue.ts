import { sql } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { arrayOf } from "../db/rows.ts";
import type { Status } from "./schema.ts";

const MAX_BATCH_BYTES = 4 * 2 ** 20;

export type Claimed = {
  queue_id: string;
  lane: number;
  failures: number;
  seq: number;
  source: string;
  event_id: string;
  received_at: string;
  body: Buffer;
  /** What became of it before, if it is being replayed. */
  status: Status | null;
  /** The batch reached its size in bytes here, so more may be waiting. */
  is_cut_short: boolean;
};

/** Takes the next work off the queue. The merchant's lock keeps others away, and a rollback puts it back. */
export async function claim({ tx, merchant }: Books, limit: number): Promise<Claimed[]> {
  return tx.execute<Claimed>(sql`
    with taken as (
      delete from inbox_queue where ctid = any(array(
        select ctid from (
          select ctid, sum(size_bytes) over (order by lane, id rows unbounded preceding) - size_bytes as bytes_before
          from inbox_queue where merchant = ${merchant.id} and (not_before is null or not_before <= now())
          order by lane, id limit ${limit}
        ) next where bytes_before < ${MAX_BATCH_BYTES}))
      returning *
    )
    select q.id as queue_id, q.lane, q.failures, q.event_seq::float8 as seq, e.source, e.event_id, e.received_at, e.body,
      (select status from event_outcomes o where o.merchant = q.merchant and o.event_seq = q.event_seq) as status,
      q.is_cut_short
    from (select *, sum(size_bytes) over () >= ${MAX_BATCH_BYTES} as is_cut_short from taken order by lane, id offset 0) q,
      lateral (select * from inbox_events where merchant = q.merchant and seq = q.event_seq limit 1) e`);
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

/** Finished work leaves dead rows that every claim must step over, faster than autovacuum clears them. */
export async function tidyQueue(db: Db): Promise<void> {
  await db.execute(sql`vacuum (skip_locked) inbox_queue`);
}
