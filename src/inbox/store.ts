import { type SQL, sql } from "drizzle-orm";
import { compareText } from "../lifecycle/order.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayList, type Column, parameter } from "../platform/db/rows.ts";
import { ERASED } from "../privacy/fields.ts";
import type { Identity, Reading } from "./read.ts";
import type { ReadingCache } from "./reading-cache.ts";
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

/** The deliveries as arrays. Their bodies travel as one run of bytes, which is far cheaper to parse than an array. */
function asArrays(deliveries: readonly Delivery[]): { arrays: SQL; bodies: SQL } {
  const column = (read: (delivery: Delivery) => unknown, type = "text"): Column => [deliveries.map(read), type];
  let next = 1;
  const arrays = arrayList([
    column((d) => d.merchant),
    column((d) => d.source),
    column((d) => d.event_id),
    column((d) => d.type),
    column((d) => d.content_hash),
    column((d) => d.is_from_reconciliation ?? false, "boolean"),
    column((d) => d.body.length, "int"),
    column(({ body }) => {
      next += body.length;
      return next - body.length;
    }, "int"),
  ]);
  return { arrays, bodies: parameter(Buffer.concat(deliveries.map(({ body }) => body)), "bytea") };
}

/** Gives the number of each event that was new, by its key. */
async function insertNew(
  db: Db,
  deliveries: readonly Delivery[],
): Promise<{ stored: Map<string, number>; received_at: string }> {
  const { arrays, bodies } = asArrays(deliveries);
  const [row] = await db.execute<{ lines: string | null; received_at: string }>(
    sql`select store_events(${arrays}, ${bodies}) as lines, now() as received_at`,
  );
  const stored = new Map<string, number>();
  for (const line of row?.lines?.split("\n") ?? [])
    stored.set(line.slice(line.indexOf(" ") + 1), Number.parseInt(line, 10));
  return { stored, received_at: row?.received_at ?? "" };
}

/** A statement of its own, since only a new one sees the event that another server committed a moment ago. A body that differs is kept, unless its event was erased. */
async function recordRepeats(db: Db, repeats: readonly Delivery[]): Promise<boolean[]> {
  // A hash for an id leaves no room for other content, so such a body need not travel again.
  const { arrays, bodies } = asArrays(
    repeats.map((d) => (d.content_hash === null ? { ...d, body: new Uint8Array() } : d)),
  );
  const seen = await db.execute<{ differs: boolean }>(sql`
    with seen as (
      select d.place, e.merchant, e.seq, e.differs, case
        when not e.differs then null
        when e.is_erased or exists (select from redeliveries r where (r.merchant, r.event_seq) = (e.merchant, e.seq) and erased_hash is not null)
          then convert_to(${parameter(ERASED)}, 'UTF8')
        else substring(${bodies}, d.start, d.size) end as body
      from unnest(${arrays}) with ordinality as d (merchant, source, event_id, type, content_hash, is_healing, size, start, place), lateral (
        select merchant, seq, erased_hash is not null as is_erased, coalesce(content_hash, event_key) <> event_key_of(coalesce(d.content_hash, d.event_id)) as differs
        from inbox_events where source = d.source and event_key = event_key_of(d.event_id) limit 1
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

/** Stores the first of each event's deliveries, unless the event is known. */
export async function storeFirsts(db: Db, deliveries: readonly Delivery[]) {
  const firsts = new Map<string, Delivery>();
  const keys = deliveries.map(keyOf);
  for (const [index, key] of keys.entries()) if (!firsts.has(key)) firsts.set(key, deliveries[index] as Delivery);
  // Sorted, so that two servers storing the same events wait for each other and never deadlock.
  const sorted = [...firsts].sort(([a], [b]) => compareText(a, b)).map(([, delivery]) => delivery);
  return { keys, firsts, ...(await insertNew(db, sorted)) };
}

/** Stores a batch of deliveries, and gives a receipt for each. Outside a transaction, all is committed on return. */
export async function storeDeliveries(
  db: Db,
  deliveries: readonly Delivery[],
  readings?: ReadingCache,
): Promise<Receipt[]> {
  const { keys, firsts, stored, received_at } = await storeFirsts(db, deliveries);
  for (const [key, seq] of stored) {
    const { source, event_id, reading } = firsts.get(key) as Delivery;
    if (reading) readings?.add(seq, { source, event_id, received_at, reading });
  }

  const isNew = keys.map((key) => stored.delete(key));
  const repeats = deliveries.filter((_, index) => !isNew[index]);
  const differs = (repeats.length ? await recordRepeats(db, repeats) : []).values();
  return isNew.map((accepted) => (accepted ? "accepted" : differs.next().value ? "conflict" : "duplicate"));
}
