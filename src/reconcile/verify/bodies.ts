import { sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";

const BYTES_AT_A_TIME = 4 * 2 ** 20;

type Stored = {
  seq: number;
  source: string;
  event_id: string;
  content_hash: string | null;
  erased_hash: string | null;
  received_at: string;
  body: Buffer;
};

/** These events with their bodies, never more than a few MiB of them at once. */
export async function* withBodies(
  db: Db,
  merchant: Merchant,
  events: readonly { seq: number; size: number }[],
): AsyncGenerator<Stored> {
  for (let next = 0; next < events.length; ) {
    const seqs: number[] = [];
    for (let bytes = 0; next < events.length && bytes < BYTES_AT_A_TIME; next++) {
      seqs.push(events[next]?.seq ?? 0);
      bytes += events[next]?.size ?? 0;
    }
    yield* await db.execute<Stored>(sql`
      select seq::float8, source, event_id_of(event_key) as event_id, encode(content_hash, 'hex') as content_hash,
        encode(erased_hash, 'hex') as erased_hash, received_at, body
      from inbox_events
      where merchant = ${merchant.id} and seq = any(${arrayOf(seqs, "bigint")}) order by seq`);
  }
}
