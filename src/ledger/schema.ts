import { sql } from "drizzle-orm";
import {
  check,
  date,
  index,
  integer,
  numeric,
  pgTable,
  primaryKey,
  smallint,
  text,
  unique,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import { counter, instant, key, minorUnits } from "../platform/db/columns.ts";

// The triggers that keep these tables balanced, immutable and summed are in drizzle/0001_guards.sql.

export const journals = pgTable(
  "journals",
  {
    merchant: key().notNull(),
    /** Consecutive within the merchant. */
    number: counter().notNull(),
    source_key: key().notNull(),
    effective_at: instant().notNull(),
    /** The journal's own date, when a closed period moved it to the first open day. */
    original_at: instant(),
    recorded_at: instant().notNull().default(sql`now()`),
    posting_count: smallint().notNull(),
    reverses: counter(),
    event_seq: counter(),
    source: text(),
    kind: text(),
    resource_id: text(),
    reference: text(),
    counterparty_name: text(),
    counterparty_document: text(),
    description: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.number] }),
    unique("journals_once_per_movement").on(table.merchant, table.source_key),
    uniqueIndex("journals_reversed_once").on(table.merchant, table.reverses).where(sql`reverses is not null`),
    index("journals_by_date").on(table.merchant, table.effective_at, table.number),
    check("journals_have_postings", sql`posting_count >= 2`),
  ],
);

export const postings = pgTable(
  "postings",
  {
    merchant: key().notNull(),
    journal_number: counter().notNull(),
    line: smallint().notNull(),
    effective_at: instant().notNull(),
    account: key().notNull(),
    direction: text().$type<"debit" | "credit">().notNull(),
    amount: minorUnits().notNull(),
    currency: key().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.journal_number, table.line] }),
    index("postings_by_account").on(
      table.merchant,
      table.account,
      table.currency,
      table.effective_at,
      table.journal_number,
    ),
    check("postings_well_formed", sql`amount > 0 and line > 0 and direction in ('debit', 'credit')`),
  ],
);

const sum = () => numeric({ mode: "bigint" }).notNull().default(sql`0`);

export const balances = pgTable(
  "balances",
  {
    merchant: key().notNull(),
    account: key().notNull(),
    currency: key().notNull(),
    debits: sum(),
    credits: sum(),
    pending_in: sum(),
    pending_out: sum(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.account, table.currency] })],
);

/** Each account's sums over spans of time of four sizes, so that a past balance is a sum of few rows. */
export const balanceSpans = pgTable(
  "balance_spans",
  {
    merchant: key().notNull(),
    account: key().notNull(),
    currency: key().notNull(),
    /** The span is 2^bits seconds long. */
    bits: integer().notNull(),
    /** Its start, in spans since 1970. */
    span: counter().notNull(),
    debits: sum(),
    credits: sum(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.account, table.currency, table.bits, table.span] })],
);

export const closings = pgTable(
  "closings",
  {
    merchant: key().notNull(),
    through: date().notNull(),
    /** The first moment that is still open. */
    open_from: instant().notNull(),
    closed_at: instant().notNull().default(sql`now()`),
    closed_by: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.through] })],
);
