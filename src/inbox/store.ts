import { compareText } from "../lifecycle/order.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayText, executeText } from "../platform/db/rows.ts";
import { ERASED } from "../platform/values/text.ts";
import type { Identity } from "./read.ts";
import { LANES } from "./schema.ts";

export interface Delivery extends Identity {
  merchant: string;
  source: string;
  body: Uint8Array;
  is_from_reconciliation?: boolean;
}

export type Receipt = "accepted" | "duplicate" | "conflict";

const ARRAYS = "$1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::boolean[], $7::int[], $8::int[]";
const BODIES = "$9::bytea";

/** The values of `ARRAYS` and `BODIES`. The bodies travel as one run of bytes, which is far cheaper to parse than an array. */
function valuesOf(deliveries: readonly Delivery[]): string[] {
  const column = (read: (delivery: Delivery) => unknown, type = "text") => arrayText(deliveries.map(read), type);
  let next = 1;
  return [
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
    `\\x${Buffer.concat(deliveries.map(({ body }) => body)).toString("hex")}`,
  ];
}

const STORE = `select store_new_events(${ARRAYS}, ${BODIES}) as lines`;

const RECORD_REPEATS = `
  with seen as (
    select d.place, e.merchant, e.seq, e.differs, case
      when not e.differs then null
      when e.is_erased or exists (select from redeliveries r where (r.merchant, r.event_seq) = (e.merchant, e.seq) and erased_hash is not null)
        then convert_to($10, 'UTF8')
      else substring(${BODIES}, d.start, d.size) end as body
    from unnest(${ARRAYS}) with ordinality as d (merchant, source, event_id, type, content_hash, is_healing, size, start, place), lateral (
      select merchant, seq, erased_hash is not null as is_erased, coalesce(content_hash, event_key) <> event_key_of(coalesce(d.content_hash, d.event_id)) as differs
      from inbox_events where source = d.source and event_key = event_key_of(d.event_id) limit 1
    ) e
  ), recorded as (
    insert into redeliveries (merchant, event_seq, body) select merchant, seq, body from seen order by place
  ), queued as (
    insert into inbox_queue (merchant, lane, event_seq, size_bytes)
    select distinct merchant, ${LANES.conflict}, seq, 0 from seen where differs
  )
  select differs from seen order by place`;

/** A statement of its own, since only a new one sees the event that another server committed a moment ago. A body that differs is kept, unless its event was erased. */
async function recordRepeats(db: Db, repeats: readonly Delivery[]): Promise<boolean[]> {
  // A hash for an id leaves no room for other content, so such a body need not travel again.
  const values = valuesOf(repeats.map((d) => (d.content_hash === null ? { ...d, body: new Uint8Array() } : d)));
  const seen = await executeText<{ differs: boolean }>(db, RECORD_REPEATS, [...values, ERASED]);
  if (seen.length !== repeats.length) throw new Error("a repeated event is not in the inbox");
  return seen.map(({ differs }) => differs);
}

const byEvent = (a: Delivery, b: Delivery): number =>
  a.source === b.source ? compareText(a.event_id, b.event_id) : compareText(a.source, b.source);

/** Stores the first of each event's deliveries, unless the event is known. Gives those that it stored. */
export async function storeFirsts(db: Db, deliveries: readonly Delivery[]): Promise<Delivery[]> {
  // Sorted, so that two servers storing the same events wait for each other and never deadlock.
  const firsts = deliveries
    .toSorted(byEvent)
    .filter((delivery, index, sorted) => !index || byEvent(sorted[index - 1] as Delivery, delivery));
  const [row] = await executeText<{ lines: string | null }>(db, STORE, valuesOf(firsts));
  // Null where all were new, and otherwise a line for each that was.
  if (row?.lines === null) return firsts;
  const stored = new Set(row?.lines.split("\n"));
  return firsts.filter(({ source, event_id }) => stored.has(`${source} ${event_id}`));
}

/** Stores a batch of deliveries, and gives a receipt for each. Outside a transaction, all is committed on return. */
export async function storeDeliveries(db: Db, deliveries: readonly Delivery[]): Promise<Receipt[]> {
  const stored = new Set(await storeFirsts(db, deliveries));
  const repeats = deliveries.filter((delivery) => !stored.has(delivery));
  const differs = (repeats.length ? await recordRepeats(db, repeats) : []).values();
  return deliveries.map((each) => (stored.has(each) ? "accepted" : differs.next().value ? "conflict" : "duplicate"));
}
