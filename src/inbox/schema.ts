import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, smallint, text, unique } from "drizzle-orm/pg-core";
import { bytes, counter, instant, key, message, minorUnits } from "../platform/db/columns.ts";

export const STATUSES = [
  "pending",
  "applied",
  "stale",
  "waiting",
  "ignored",
  "invalid",
  "conflict",
  "dead",
  "voided",
] as const;
export type Status = (typeof STATUSES)[number];

/** Each event as it first arrived. Only an erasure changes it, so the wide row is written only once. */
export const inboxEvents = pgTable(
  "inbox_events",
  {
    seq: counter().generatedByDefaultAsIdentity(),
    received_at: instant().notNull().default(sql`now()`),
    is_from_reconciliation: boolean().notNull().default(false),
    merchant: key().notNull(),
    source: key().notNull(),
    type: key(),
    /** Its id, in 32 bytes where that is a hash. The SQL functions `event_key_of` and `event_id_of` go between the two. */
    event_key: bytes().notNull(),
    /** Null where the id is itself the hash. */
    content_hash: bytes(),
    body: bytes().notNull(),
    /** The hash of the body as an erasure left it. */
    erased_hash: bytes(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.seq] }),
    unique("inbox_events_once").on(table.source, table.event_key),
    // Without seq, so that the many events of one batch, or of one type, share an entry.
    index("inbox_events_by_time").on(table.merchant, table.received_at),
    index("inbox_events_by_type").on(table.merchant, table.type),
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
    erased_hash: bytes(),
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
    event_seq: counter().notNull(),
    received_at: instant().notNull(),
    /** The number of the resource that it is about, with the state and the time that it reports. */
    resource: counter(),
    occurred_at: instant(),
    merchant: key().notNull(),
    status: key().$type<Exclude<Status, "pending">>().notNull(),
    state: text(),
    reason: message(),
    /** What an event that has no resource seems to be about. */
    apparent_id: key(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.event_seq] }),
    index("event_outcomes_by_resource").on(table.resource).where(sql`resource is not null`),
    index("event_outcomes_by_apparent_id").on(table.merchant, table.apparent_id).where(sql`apparent_id is not null`),
    index("event_outcomes_by_status")
      .on(table.merchant, table.status, table.received_at, table.event_seq)
      .where(sql`status <> 'applied'`),
  ],
);

/** What is still to be asked of a gateway. A row is deleted in the transaction that stores its answer. */
export const fetches = pgTable(
  "fetches",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    source: key().notNull(),
    payment_id: key().notNull(),
    /** As in `Fetch`. */
    refunded: minorUnits(),
    as_of: instant(),
    tries: integer().notNull().default(0),
    /** During a call, the end of the lease. */
    due_at: instant().notNull(),
    last_error: message(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.id] }), index("fetches_due").on(table.source, table.due_at)],
);

/** Deliveries that were refused for their signature. One row for each cause, so that a stranger cannot make it grow. */
export const signatureFailures = pgTable(
  "signature_failures",
  {
    merchant: key().notNull(),
    source: key().notNull(),
    cause: key().notNull(),
    /** Since the last pause of a day. */
    count: counter().notNull(),
    last_at: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.source, table.cause] })],
);

/** Joins a payment with a reference that another event has, by a key that both give. */
export const referenceLinks = pgTable(
  "reference_links",
  {
    merchant: key().notNull(),
    source: key().notNull(),
    link_key: key().notNull(),
    payment_id: key(),
    reference: text(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.source, table.link_key] })],
);
