import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/database.ts";
import { type Column, parameter, sideBySide } from "../db/rows.ts";
import { compareText } from "../lifecycle/order.ts";
import type { FreshEvents } from "./fresh.ts";
import type { Identity, Reading } from "./read.ts";
import { LANES } from "./schema.ts";

export interface Delivery extends Identity {
  merchant: string;
  source: string;
  body: Uint8Array;
  reading?: Reading | undefined;
  is_from_reconciliation?: boolean;
}

export type Receipt = "accepted" | "duplicate" | "conflict";

const keyOf = ({ source, event_id }: { source: string; event_id: string }): string => `${source} ${event_id}`;

/** The deliveries as a table `d`. Their bodies travel as one run of bytes, which is far cheaper to parse than an array. */
function asTable(deliveries: readonly Delivery[]): { rows: SQL; body: SQL } {
  const column = (read: (delivery: Delivery) => unknown, type = "text"): Column => [deliveries.map(read), type];
  let end = 0;
  const columns: Column[] = [
    column((d) => d.merchant),
    column((d) => d.source),
    column((d) => d.event_id),
    column((d) => d.type),
    column((d) => d.content_hash),
    column((d) => d.is_from_reconciliation ?? false, "boolean"),
    column((d) => d.body.length, "int"),
    column((d) => {
      end += d.body.length;
      return end;
    }, "int"),
    [[...deliveries.keys()], "int"],
  ];
  const rows = sql`(select ${sideBySide(columns)})
    as d (merchant, source, event_id, type, content_hash, is_from_reconciliation, size, ends_at, place)`;
  const all = Buffer.concat(deliveries.map(({ body }) => body));
  return { rows, body: sql`substring(${parameter(all, "bytea")} from d.ends_at - d.size + 1 for d.size)` };
}

type Stored = { source: string; event_id: string; seq: number; received_at: string };

async function insertNew(db: Db, deliveries: readonly Delivery[]): Promise<Map<string, Stored>> {
  const { rows, body } = asTable(deliveries);
  const stored = await db.execute<Stored>(sql`
    with stored as (
      insert into inbox_events (merchant, source, event_id, type, content_hash, is_from_reconciliation, body)
      select merchant, source, event_id, type, content_hash, is_from_reconciliation, ${body} from ${rows}
      on conflict (source, event_id) do nothing
      returning merchant, seq, source, event_id, octet_length(body) as size
    ), queued as (
      insert into inbox_queue (merchant, lane, event_seq, size_bytes) select merchant, ${sql.raw(`${LANES.live}`)}, seq, size from stored
    )
    select source, event_id, seq::float8, now() as received_at from stored`);
  return new Map(stored.map((row) => [keyOf(row), row]));
}

/** A statement of its own, since only a new one sees the event that another server committed a moment ago. */
async function recordRepeats(db: Db, repeats: readonly Delivery[]): Promise<boolean[]> {
  // A hash for an id leaves no room for other content, so such a body need not travel again.
  const { rows, body } = asTable(repeats.map((d) => (d.content_hash === null ? { ...d, body: new Uint8Array() } : d)));
  const seen = await db.execute<{ differs: boolean }>(sql`
    with seen as (
      select d.place, e.merchant, e.seq, e.differs, case when e.differs then ${body} end as body
      from ${rows}, lateral (
        select merchant, seq, coalesce(content_hash, event_id) <> coalesce(d.content_hash, d.event_id) as differs
        from inbox_events where source = d.source and event_id = d.event_id limit 1
      ) e
    ), recorded as (
      insert into redeliveries (merchant, event_seq, body) select merchant, seq, body from seen order by place
    ), queued as (
      insert into inbox_queue (merchant, lane, event_seq, size_bytes)
      select distinct merchant, ${sql.raw(`${LANES.conflict}`)}, seq, 0 from seen where differs
    )
    select differs from seen order by place`);
  if (seen.length !== repeats.length) throw new Error("a repeated event is not in the inbox");
  return seen.map(({ differs }) => differs);
}

/** Stores a batch of deliveries, and gives a receipt for each. Outside a transaction, all is committed on return. */
export async function storeDeliveries(
  db: Db,
  deliveries: readonly Delivery[],
  fresh?: FreshEvents,
): Promise<Receipt[]> {
  const firsts = new Map<string, Delivery>();
  const keys = deliveries.map(keyOf);
  for (const [index, key] of keys.entries()) if (!firsts.has(key)) firsts.set(key, deliveries[index] as Delivery);
  // Sorted, so that two servers storing the same events wait for each other and never deadlock.
  const sorted = [...firsts].sort(([a], [b]) => compareText(a, b)).map(([, delivery]) => delivery);
  const stored = await insertNew(db, sorted);
  for (const [key, { seq, received_at }] of stored) {
    const { source, event_id, reading } = firsts.get(key) as Delivery;
    if (reading) fresh?.add(seq, { source, event_id, received_at, reading });
  }

  const isNew = keys.map((key) => stored.delete(key));
  const repeats = deliveries.filter((_, index) => !isNew[index]);
  const differs = (repeats.length ? await recordRepeats(db, repeats) : []).values();
  return isNew.map((accepted) => (accepted ? "accepted" : differs.next().value ? "conflict" : "duplicate"));
}
