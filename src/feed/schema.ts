import { sql } from "drizzle-orm";
import { index, integer, pgTable, primaryKey } from "drizzle-orm/pg-core";
import { counter, instant, key, message } from "../platform/db/columns.ts";

/** How far along the feed notifications have been made. */
export const pushCursors = pgTable("push_cursors", { merchant: key().primaryKey(), position: counter().notNull() });

/** The changes that are still to be pushed. One that was delivered is deleted; one with no `due_at` is dead. */
export const notifications = pgTable(
  "notifications",
  {
    merchant: key().notNull(),
    position: counter().notNull(),
    tries: integer().notNull().default(0),
    due_at: instant(),
    last_error: message(),
    /** When it failed for the second time. */
    failing_since: instant(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.position] }),
    index("notifications_due").on(table.merchant, table.due_at, table.position),
    index("notifications_failing").on(table.merchant).where(sql`failing_since is not null`),
  ],
);
