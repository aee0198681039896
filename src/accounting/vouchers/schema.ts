import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { VoucherTarget } from "../../merchants/voucher-settings.ts";
import { counter, instant, key } from "../../platform/db/columns.ts";

/** A voucher that has reached an accounting program, or may have. One that the program refused has no row. */
export const vouchers = pgTable(
  "vouchers",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    target: key().$type<VoucherTarget>().notNull(),
    /** Names its journals, and is written in it, so that it can be found there. */
    reference: key().notNull(),
    /** The exact bytes to send, until it is known to be there. */
    body: text(),
    tries: integer().notNull().default(0),
    /** Until then an earlier try may still arrive, so that finding nothing proves nothing. */
    doubtful_until: instant(),
    /** What the program calls it. */
    name: text(),
    created_at: instant().notNull().default(sql`now()`),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    index("vouchers_unsettled").on(table.merchant, table.target).where(sql`body is not null`),
  ],
);
export type StoredVoucher = typeof vouchers.$inferSelect;

/** Its key is what keeps a journal from going to one program twice. */
export const voucherJournals = pgTable(
  "voucher_journals",
  {
    journal_number: counter().notNull(),
    voucher: counter().notNull(),
    merchant: key().notNull(),
    target: key().$type<VoucherTarget>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.target, table.journal_number] })],
);

/** Each download of Siigo's file, by the journals that it could hold. */
export const voucherFiles = pgTable(
  "voucher_files",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    starts_at: instant().notNull(),
    ends_at: instant().notNull(),
    through_number: counter().notNull(),
    /** A person has said that it was imported. */
    is_imported: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.id] })],
);
