import { index, integer, pgTable } from "drizzle-orm/pg-core";
import { counter, instant, key } from "../../platform/db/columns.ts";

/** The payments that keep an order from another attempt. Each is looked up until it is decided. */
export const pendingAttempts = pgTable(
  "pending_attempts",
  {
    resource: counter().primaryKey(),
    since: instant().notNull(),
    /** During a lookup, the end of the lease. */
    due_at: instant().notNull(),
    tries: integer().notNull().default(0),
    merchant: key().notNull(),
  },
  (table) => [index("pending_attempts_due").on(table.merchant, table.due_at)],
);
