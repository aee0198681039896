import { sql } from "drizzle-orm";
import { boolean, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { counter, instant, key, message } from "../../platform/db/columns.ts";
import type { TroubleKind } from "./trouble.ts";

export const merchants = pgTable("merchants", {
  merchant: key().primaryKey(),
  books_start: instant(),
  /** The time zone in which its closed days begin and end. */
  time_zone: text(),
});

/** Keys and accounts contain a source's name, so it can never move to another merchant or provider. */
export const sources = pgTable("sources", {
  source: key().primaryKey(),
  merchant: key()
    .notNull()
    .references(() => merchants.merchant),
  provider: text().notNull(),
  /** Since when it has been set to reconcile each day. */
  daily_since: instant(),
  /** Whether its books are live or a test. */
  mode: text().$type<"live" | "test">().notNull().default("live"),
  /** The columns and types that were chosen for its last report, by heading. */
  report_layout: jsonb().$type<Record<string, unknown>>(),
});

/** The feed of changes. One row holds all that one transaction changed, which costs far less than a row for each. */
export const changeSets = pgTable(
  "change_sets",
  {
    merchant: key().notNull(),
    /** The position in the feed of the row's last change. Positions are consecutive. */
    last_position: counter().notNull(),
    recorded_at: instant().notNull().default(sql`now()`),
    /** A JSON array of `Change`. */
    changes: text().notNull(),
    /** Its changes' ids hold `recorded_at`. False for those from before version 0.3. */
    is_stamped: boolean().notNull().default(true),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.last_position] })],
);

/** How often each kind of trouble has happened. In the database, so that every server gives the same counters. */
export const troubleTotals = pgTable(
  "trouble_totals",
  {
    merchant: key().notNull(),
    kind: key().$type<TroubleKind>().notNull(),
    total: counter().notNull(),
    last_at: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.kind] })],
);

/** Trouble that no person has been told of yet. */
export const alerts = pgTable(
  "unsent_alerts",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    kind: text().$type<TroubleKind>().notNull(),
    label: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.id] })],
);

/** When a merchant's next alert may be sent. During a call, the end of the lease. */
export const alertSchedules = pgTable("alert_schedules", {
  merchant: key().primaryKey(),
  next_at: instant().notNull(),
  /** Calls that failed, or messages that followed close on each other. Either makes the next wait longer. */
  streak: integer().notNull().default(0),
  last_error: message(),
});
