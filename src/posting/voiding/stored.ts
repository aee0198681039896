import { type SQL, sql } from "drizzle-orm";
import { identify, readEvent } from "../../inbox/read.ts";
import { LANES } from "../../inbox/schema.ts";
import type { Books } from "../../merchants/books/write.ts";
import { sourceOf } from "../../merchants/merchant.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { factsEvent } from "../../providers/own-events.ts";
import type { Claimed } from "../queue.ts";

export type StoredEvent = Claimed & { resource: number | null };

export const seqsIn = (seqs: readonly number[]): SQL => sql`select unnest(${arrayOf(seqs, "bigint")})`;

/** The events whose numbers a query gives, oldest first, as a replay would claim them. */
export function loadStored({ tx, merchant }: Books, seqs: SQL): Promise<StoredEvent[]> {
  return tx.execute<StoredEvent & Record<string, unknown>>(sql`
    select e.seq::float8, e.source, event_id_of(e.event_key) as event_id, e.received_at, e.body, o.status, o.resource::float8,
      ${LANES.replay}::int as lane, 0 as queue_id, 0 as failures
    from inbox_events e left join lateral (select * from event_outcomes where merchant = e.merchant and event_seq = e.seq limit 1) o on true
    where e.merchant = ${merchant.id} and e.seq = any(array(${seqs})) order by e.seq`);
}

/** A query for the numbers of the events that have these bodies. */
export function seqsOfBodies({ merchant }: Books, events: readonly { source: string; body: Uint8Array }[]): SQL {
  const ids = events.map(({ source, body }) => identify(sourceOf(merchant, source), body).event_id);
  return sql`
    select (select seq from inbox_events where source = wanted.source and event_key = event_key_of(wanted.id))
    from unnest(${arrayOf(
      events.map(({ source }) => source),
      "text",
    )}, ${arrayOf(ids, "text")}) as wanted (source, id)`;
}

/** The events that Asiento stored for the other movements that these events report. */
export function loadPartsOf(books: Books, events: readonly StoredEvent[]): Promise<StoredEvent[]> {
  const parts = events.flatMap(({ source, body }) =>
    (readEvent(sourceOf(books.merchant, source), body).parts ?? []).map((part) => ({ source, body: factsEvent(part) })),
  );
  return parts.length ? loadStored(books, seqsOfBodies(books, parts)) : Promise.resolve([]);
}
