import { sql } from "drizzle-orm";
import {
  boolean,
  date,
  index,
  integer,
  jsonb,
  numeric,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import { counter, instant, key, minorUnits } from "../../platform/db/columns.ts";
import type { Day } from "../../platform/values/calendar.ts";
import type { Shape } from "./file/reading.ts";

export const DIFFERENCE_KINDS = [
  "only_in_statement",
  "only_in_books",
  "amount_mismatch",
  "several_candidates",
  "lookalike",
] as const;
export const MATCH_REASONS = ["booking", "by_hand", "reference", "amount_and_date"] as const;
export type MatchReason = (typeof MATCH_REASONS)[number];

/** A bank statement as it was last matched. */
export const statements = pgTable(
  "statements",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    account: key().notNull(),
    currency: key().notNull(),
    /** Of its lines as they were read, so that the same file is the same statement. */
    content_hash: key().notNull(),
    first_day: date().notNull(),
    last_day: date().notNull(),
    days: integer().notNull(),
    lines: integer().notNull(),
    matched: integer().notNull(),
    difference_count: integer().notNull(),
    /** The last journal that existed when it was matched. */
    through_number: counter().notNull(),
    uploaded_by: text().notNull(),
    uploaded_at: instant().notNull().default(sql`now()`),
    /** Which items are its own: when their matching began, in microseconds. */
    version: counter().notNull(),
    proved: boolean().notNull().default(false),
    opening_balance: numeric({ mode: "bigint" }),
    closing_balance: numeric({ mode: "bigint" }),
    /** JSON, of messages. */
    warnings: text().notNull().default("[]"),
    /** Its first or last day, where another statement has other lines of that day. */
    split_days: jsonb().$type<Day[]>().notNull().default([]),
    /** The name of the layout that it was read with. */
    layout: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("statements_once").on(table.merchant, table.account, table.currency, table.content_hash),
  ],
);
export type Statement = typeof statements.$inferSelect;

/**
 * A statement's lines with what each matched, and then its journals that have no line. Each matching writes a new version,
 * without the merchant's lock, and only then points the statement at it.
 */
export const statementItems = pgTable(
  "statement_items",
  {
    merchant: key().notNull(),
    version: counter().notNull(),
    position: integer().notNull(),
    kind: text().$type<"matched" | (typeof DIFFERENCE_KINDS)[number]>().notNull(),
    how: text().$type<MatchReason>(),
    row: integer(),
    day: date().notNull(),
    amount: minorUnits(),
    /** JSON: the line's references. */
    refs: text().notNull(),
    description: text(),
    /** The line's booking key. Null for an item that is no line. */
    key: key(),
    journal_ids: jsonb().$type<string[]>().notNull(),
    books_amount: numeric({ mode: "bigint" }),
    books_reference: text(),
    resource_id: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.version, table.position] }),
    index("statement_items_booked").on(table.merchant, table.key).where(sql`how = 'booking'`),
  ],
);
export type Item = typeof statementItems.$inferSelect;

/** What people decided. It belongs to the account, and so holds in any file that has the line. */
export const statementMatches = pgTable(
  "statement_matches",
  {
    merchant: key().notNull(),
    account: key().notNull(),
    currency: key().notNull(),
    /** A line's key, or a journal's number. */
    member: key().notNull(),
    /** Shared by the members of one match. Null for a line whose match was undone. */
    match_id: uuid(),
    day: date().notNull(),
  },
  (table) => [
    primaryKey({
      name: "statement_matches_once",
      columns: [table.merchant, table.account, table.currency, table.member],
    }),
    index("statement_matches_by_id").on(table.match_id),
  ],
);

export const statementLayouts = pgTable(
  "statement_layouts",
  {
    merchant: key().notNull(),
    name: key().notNull(),
    account: key().notNull(),
    /** JSON. */
    options: text().notNull(),
    shape: jsonb().$type<Shape>(),
    saved_at: instant().notNull().default(sql`now()`),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.name, table.account] })],
);

export const bookingRules = pgTable(
  "booking_rules",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    contains: text().notNull(),
    direction: text().$type<"in" | "out" | "both">().notNull(),
    account: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.id] })],
);
