import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, smallint, text, unique } from "drizzle-orm/pg-core";
import { bytes, counter, instant, key, message } from "../platform/db/columns.ts";

export const STATUSES = ["pending", "applied", "stale", "waiting", "ignored", "invalid", "conflict", "dead"] as const;
export type Status = (typeof STATUSES)[number];

/** Each event as it first arrived. Never changed, so the wide row is written only once. */
export const inboxEvents = pgTable(
  "inbox_events",
  {
    merchant: key().notNull(),
    seq: counter().generatedByDefaultAsIdentity(),
    source: key().notNull(),
    event_id: key().notNull(),
    type: key(),
    /** Null where `event_id` is itself the hash. */
    content_hash: text(),
    is_from_reconciliation: boolean().notNull().default(false),
    received_at: instant().notNull().default(sql`now()`),
    body: bytes().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.seq] }),
    unique("inbox_events_once").on(table.source, table.event_id),
    index("inbox_events_by_time").on(table.merchant, table.received_at, table.seq),
    index("inbox_events_by_source").on(table.source, table.received_at, table.seq),
    index("inbox_events_by_type").on(table.merchant, table.type, table.received_at, table.seq),
  ],
);

/** Every delivery after an event's first. */
export const redeliveries = pgTable(
  "redeliveries",
  {
    merchant: key().notNull(),
    event_seq: counter().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    received_at: instant().notNull().default(sql`now()`),
    /** Kept only when its content differs from the first's. */
    body: bytes(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.event_seq, table.id] })],
);

export const LANES = { live: 0, conflict: 1, replay: 2 } as const;

/** Work to do, taken lane by lane. A row is deleted in the transaction that does its work. */
export const inboxQueue = pgTable(
  "inbox_queue",
  {
    merchant: key().notNull(),
    lane: smallint().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    event_seq: counter().notNull(),
    size_bytes: integer().notNull(),
    failures: smallint().notNull().default(0),
    /** Plain words, from the database or the runtime. */
    last_error: text(),
    queued_at: instant().notNull().default(sql`now()`),
    not_before: instant(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.lane, table.id] })],
);

/** What became of an event, which is also a line of its resource's history. An event without a row here is pending. */
export const eventOutcomes = pgTable(
  "event_outcomes",
  {
    merchant: key().notNull(),
    event_seq: counter().notNull(),
    received_at: instant().notNull(),
    status: key().$type<Exclude<Status, "pending">>().notNull(),
    reason: message(),
    resource_kind: text(),
    resource_id: key(),
    /** Set for a capture or a refund. */
    payment_id: key(),
    state: text(),
    occurred_at: instant(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.event_seq] }),
    index("event_outcomes_by_resource").on(table.merchant, table.resource_id),
    index("event_outcomes_by_payment").on(table.merchant, table.payment_id).where(sql`payment_id is not null`),
    index("event_outcomes_by_status")
      .on(table.merchant, table.status, table.received_at, table.event_seq)
      .where(sql`status <> 'applied'`),
  ],
);
