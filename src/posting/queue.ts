import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { LANES, type Status } from "../inbox/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, executeText } from "../platform/db/rows.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

const MAX_BATCH_BYTES = 4 * 2 ** 20;
const PROCESSED_WITHIN_MS = 120_000;

export interface Claimed {
  queue_id: number;
  lane: number;
  failures: number;
  seq: number;
  /** What became of it before, if it is being replayed. */
  status: Status | null;
  source: string;
  event_id: string;
  received_at: string;
  /** Empty in the lane of conflicts, which reads no body. */
  body: Uint8Array;
}

type Listed = Omit<Claimed, "body"> & { size: number };

export function isFullBatch(claimed: readonly Claimed[], limit: number): boolean {
  return claimed.length === limit || claimed.reduce((sum, { body }) => sum + body.length, 0) >= MAX_BATCH_BYTES;
}

/** One row, with a list for each field and the bodies as one run of bytes, since the driver's cost is by the value. */
const CLAIM = `
  with taken as (
    delete from inbox_queue where ctid = any(array(
      select ctid from (
        select ctid, sum(size_bytes) over (order by lane, id rows unbounded preceding) - size_bytes as bytes_before
        from inbox_queue where merchant = $1::text and (not_before is null or not_before <= now())
        order by lane, id limit $2::int
      ) next where bytes_before < ${MAX_BATCH_BYTES}))
    returning id, lane, failures, event_seq
  )
  select json_agg(id) as queue_id, json_agg(lane) as lane, json_agg(failures) as failures, json_agg(event_seq) as seq,
    -- No replay overtakes an event's first try, so that one has no outcome to look for.
    json_agg(case when lane <> ${LANES.live} or failures > 0 then (
      select status from event_outcomes o where o.merchant = $1::text and o.event_seq = taken.event_seq
    ) end) as status,
    json_agg(source) as source, json_agg(event_id_of(event_key)) as event_id, json_agg(received_at) as received_at,
    json_agg(octet_length(body)) as size, string_agg(body, '') as bodies
  from taken, lateral (
    select source, event_key, received_at, case lane when ${LANES.conflict} then '' else body end as body
    from inbox_events where merchant = $1::text and seq = event_seq limit 1
  ) e
  having count(*) > 0`;

/** Takes the next work off the queue. The merchant's lock keeps others away, and a rollback puts it back. */
export async function claim({ tx, merchant }: Books, limit: number): Promise<Claimed[]> {
  type Lists = { [Field in keyof Listed]: Listed[Field][] } & { bodies: Buffer };
  const [lists] = await executeText<Lists>(tx, CLAIM, [merchant.id, String(limit)]);
  if (!lists) return [];
  let end = 0;
  const claimed = lists.size.map((size, index) => {
    end += size;
    return {
      queue_id: lists.queue_id[index],
      lane: lists.lane[index],
      failures: lists.failures[index],
      seq: lists.seq[index],
      status: lists.status[index],
      source: lists.source[index],
      event_id: lists.event_id[index],
      received_at: lists.received_at[index],
      body: lists.bodies.subarray(end - size, end),
    } as Claimed;
  });
  return claimed.sort((a, b) => a.lane - b.lane || a.queue_id - b.queue_id);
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
