import { and, desc, eq, gte, inArray, isNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../merchants/merchant.ts";
import { hasText } from "../platform/db/columns.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { inIndexOrder } from "../platform/db/snapshot.ts";
import { dayOrInstantInput, startOf } from "../platform/values/calendar.ts";
import { instantInput } from "../platform/values/instant.ts";
import { nullableWordingOutput } from "../platform/values/message.ts";
import { idInput } from "../platform/values/text.ts";
import { say } from "./messages.ts";
import { eventOutcomes, inboxEvents, LANES, STATUSES, type Status } from "./schema.ts";

export const eventFilter = z.object({
  source: idInput.optional(),
  event_id: idInput.optional(),
  status: z.enum(STATUSES).optional(),
  type: idInput.optional(),
  resource_id: idInput.optional().describe("A payment's id also finds its captures and refunds."),
  from: dayOrInstantInput.optional().describe("Received at or after."),
  to: dayOrInstantInput.optional().describe("Received before."),
});
export type EventFilter = z.infer<typeof eventFilter>;

export const eventsInput = eventFilter.extend(pageInput.shape);

export const eventView = z
  .object({
    source: z.string(),
    event_id: z.string(),
    type: z.string().nullable(),
    status: z.enum(STATUSES),
    reason: nullableWordingOutput,
    delivery_count: z.int(),
    origin: z.enum(["webhook", "reconciliation"]),
    received_at: z.string(),
    resource_kind: z.string().nullable(),
    resource_id: z.string().nullable(),
    payment_id: z.string().nullable(),
    state: z.string().nullable().describe("The state that the event reports."),
    occurred_at: z.string().nullable(),
  })
  .meta({ id: "Event" });
export type EventView = z.infer<typeof eventView>;

const events = inboxEvents;
const outcomes = eventOutcomes;

export const withOutcome = and(eq(outcomes.merchant, events.merchant), eq(outcomes.event_seq, events.seq));

/** An array, not a join, so that the planner starts from these few rows whatever its statistics say. */
export const among = (seqs: SQL): SQL => sql`${events.seq} = any(array(${seqs}))`;

export const isOfSource = (source: string): SQL => sql`${events.source} || '' = ${source}`;

function hasStatus(merchant: Merchant, status: Status): SQL | undefined {
  // Nearly all are applied. The coalesce keeps a planner with young statistics from reading every outcome first.
  if (status === "applied") return sql`coalesce(${outcomes.status} = 'applied', false)`;
  if (status !== "pending") return eq(outcomes.status, status);
  return and(
    among(sql`select event_seq from inbox_queue where merchant = ${merchant.id} and lane = ${LANES.live}`),
    isNull(outcomes.status),
  );
}

/** The events of any resource with this id, of a payment's captures and refunds, and those that only seem to be. */
const seqsAbout = (merchant: Merchant, id: string): SQL => sql`
  select event_seq from event_outcomes where resource = any(array(
    select number from resources where ${isOrIsPartOf(merchant, id)} and (id = ${id} or scope <> '')))
  union all select event_seq from event_outcomes where merchant = ${merchant.id} and apparent_id = ${id}`;

/** The filter as a condition on events joined with their outcomes, and the columns whose index serves it in order. */
export function matching(merchant: Merchant, filter: EventFilter) {
  const { source, event_id, status, type, resource_id, from, to } = filter;
  const isRare = status !== undefined && status !== "applied" && status !== "pending";
  const [time, seq] = isRare ? [outcomes.received_at, outcomes.event_seq] : [events.received_at, events.seq];
  const where = and(
    eq(events.merchant, merchant.id),
    // Beside a resource's few events, a planner without statistics must not read all of the source's.
    source ? (resource_id ? isOfSource(source) : eq(events.source, source)) : undefined,
    event_id
      ? and(inArray(events.source, [...merchant.sources.keys()]), sql`${events.event_key} = event_key_of(${event_id})`)
      : undefined,
    type ? eq(events.type, type) : undefined,
    status && hasStatus(merchant, status),
    resource_id ? among(seqsAbout(merchant, resource_id)) : undefined,
    from ? gte(time, startOf(from, merchant.time_zone)) : undefined,
    to ? lt(time, startOf(to, merchant.time_zone)) : undefined,
  );
  return { where, time, seq };
}

const ofEvent = sql.raw("x.merchant = inbox_events.merchant and x.event_seq = inbox_events.seq");

export interface FoundEvent {
  seq: number;
  /** The number of the resource that it is about. */
  resource: number | null;
  view: EventView;
}

export async function readEvents(db: Db, where: SQL | undefined, order: SQL[], limit: number): Promise<FoundEvent[]> {
  const rows = await db
    .select({
      seq: events.seq,
      resource: outcomes.resource,
      about: sql<Pick<EventView, "resource_kind" | "resource_id" | "payment_id"> | null>`(
        select json_build_object('resource_kind', r.kind, 'resource_id', r.id, 'payment_id', nullif(r.scope, ''))
        from resources r where r.number = event_outcomes.resource)`,
      last_error: sql<string | null>`case when ${outcomes.status} is null then (
        select x.last_error from inbox_queue x where ${ofEvent} and x.lane = ${LANES.live} and x.failures > 0 limit 1) end`,
      view: {
        source: events.source,
        event_id: sql<string>`event_id_of(${events.event_key})`,
        type: events.type,
        status: sql<Status>`coalesce(${outcomes.status}, 'pending')`,
        reason: outcomes.reason,
        delivery_count: sql<number>`(select 1 + count(*)::int from redeliveries x where ${ofEvent})`,
        origin: sql<
          EventView["origin"]
        >`case when ${events.is_from_reconciliation} then 'reconciliation' else 'webhook' end`,
        received_at: events.received_at,
        resource_id: outcomes.apparent_id,
        state: outcomes.state,
        occurred_at: outcomes.occurred_at,
      },
    })
    .from(events)
    .leftJoin(outcomes, withOutcome)
    .where(where)
    .orderBy(...order)
    .limit(limit);
  return rows.map(({ seq, resource, about, view, last_error: error }) => ({
    seq,
    resource,
    view: {
      ...view,
      resource_kind: null,
      payment_id: null,
      ...about,
      ...(error && { reason: say.will_be_retried({ error }) }),
    },
  }));
}

/** Newest first. */
export async function listEvents(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof eventsInput>,
): Promise<Page<EventView>> {
  const { where, time, seq } = matching(merchant, input);
  const last = readCursor(input.cursor, z.tuple([instantInput, z.int()]));
  const after = last && sql`(${time}, ${seq}) < (${last[0]}, ${last[1]})`;
  const read = (tx: Db) => readEvents(tx, and(where, after), [desc(time), desc(seq)], input.limit + 1);
  // Walking all events in order to find a few would read the whole table, so the planner chooses for these.
  const mayBeFew = input.event_id || input.resource_id || input.source || input.type || input.status === "pending";
  const rows = await (mayBeFew ? read(db) : inIndexOrder(db, read));
  const page = toPage(rows, input.limit, (row) => [row.view.received_at, row.seq]);
  return { ...page, data: page.data.map(({ view }) => view) };
}

/** The resources with this id, and those that are part of one with it. */
export const isOrIsPartOf = (merchant: Pick<Merchant, "id">, id: string): SQL =>
  sql`resources.number = any(array(
    select number from resources where merchant = ${merchant.id} and id = ${id}
    union all select number from (select * from resources where ${hasText(sql`parent_id`, id)} offset 0) parts where merchant = ${merchant.id}))`;

/** The types of the newest few thousand events. */
export async function recentTypes(db: Db, merchant: Merchant): Promise<string[]> {
  const rows = await inIndexOrder(db, (tx) =>
    tx.execute<{ type: string }>(sql`
      select distinct type from (select type from inbox_events where merchant = ${merchant.id} order by seq desc limit 5000) recent
      where type is not null order by type limit 200`),
  );
  return rows.map(({ type }) => type);
}
