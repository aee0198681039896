import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, numeric, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import { counter, instant, key } from "../../platform/db/columns.ts";

/** It was not canceled before anything could be sent. */
const counts = sql`(canceled_at is null or approved_at is not null)`;

/** Payouts that are approved together. Each is a row of `commands`. */
export const batches = pgTable(
  "batches",
  {
    merchant: key().notNull(),
    id: key().notNull(),
    seq: counter().generatedByDefaultAsIdentity(),
    source: key().notNull(),
    reference: key().notNull(),
    /** One command that needs a second person. */
    is_single: boolean().notNull(),
    count: integer().notNull(),
    total: numeric({ mode: "bigint" }).notNull(),
    currency: text().notNull(),
    source_accounts: jsonb().$type<string[]>().notNull(),
    /** Messages, which name rows and never people. */
    warnings: text().notNull(),
    /** Of its payments. */
    content_hash: key(),
    /** Set where items have no references of their own. The two hashes then prevent a second payment. */
    file_hash: key(),
    /** The ids of the batches whose payments it knowingly makes again, joined by commas. */
    repeats: key().notNull(),
    /** The ids of the batches that it corrects or retries, and of all that those follow. */
    follows: jsonb().$type<string[]>().notNull().default([]),
    created_by: text().notNull(),
    /** The names that its maker's token stands for. */
    makers: jsonb().$type<string[]>().notNull(),
    created_at: instant().notNull(),
    approved_by: text(),
    approved_at: instant(),
    canceled_by: text(),
    canceled_at: instant(),
    /** Set where a payout run made it: the accounts that were left out, and why, as stored JSON. */
    skipped: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    index("batches_in_order").on(table.merchant, table.seq),
    index("batches_waiting").on(table.merchant).where(sql`approved_at is null and canceled_at is null`),
    uniqueIndex("batches_once_per_reference")
      .on(table.merchant, table.reference)
      .where(sql`${counts} and not is_single`),
    uniqueIndex("batches_once_per_content")
      .on(table.merchant, table.content_hash, table.repeats)
      .where(sql`${counts} and file_hash is not null`),
    uniqueIndex("batches_once_per_file").on(table.merchant, table.file_hash, table.repeats).where(counts),
  ],
);
export type Batch = typeof batches.$inferSelect;
