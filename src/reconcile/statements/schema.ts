import { sql } from "drizzle-orm";
import { date, integer, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import { counter, instant, key } from "../../platform/db/columns.ts";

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
    /** JSON: the day of each matched line, with its journal's number. */
    matches: text().notNull(),
    /** JSON. */
    differences: text().notNull(),
    /** JSON: the keys of the journals that were booked from it. */
    booked: text().notNull().default("[]"),
    matched: integer().notNull(),
    difference_count: integer().notNull(),
    /** The last journal that existed when it was matched. */
    through_number: counter().notNull(),
    uploaded_by: text().notNull(),
    uploaded_at: instant().notNull().default(sql`now()`),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("statements_once").on(table.merchant, table.account, table.currency, table.content_hash),
  ],
);
