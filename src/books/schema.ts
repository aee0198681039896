import { sql } from "drizzle-orm";
import { pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { counter, instant, key } from "../db/columns.ts";

export const merchants = pgTable("merchants", {
  merchant: key().primaryKey(),
  books_start: instant(),
});

/** Keys and accounts contain a source's name, so it belongs to one merchant and one provider for good. */
export const sources = pgTable("sources", {
  source: key().primaryKey(),
  merchant: key()
    .notNull()
    .references(() => merchants.merchant),
  provider: text().notNull(),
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
  },
  (table) => [primaryKey({ columns: [table.merchant, table.last_position] })],
);
