import { sql } from "drizzle-orm";
import {
  boolean,
  check,
  date,
  index,
  integer,
  numeric,
  pgSequence,
  pgTable,
  primaryKey,
  smallint,
  text,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import { counter, instant, key, minorUnits } from "../platform/db/columns.ts";

// The views `journals` and `postings` show these rows to people. They and the triggers that keep the rows balanced,
// immutable and summed are in drizzle/0004_lighter_storage.sql.

export const journalRows = pgTable(
  "journal_rows",
  {
    /** Consecutive within the merchant. */
    number: counter().notNull(),
    effective_at: instant().notNull(),
    /** The journal's own date, when a closed period moved it to the first open day. */
    original_at: instant(),
    recorded_at: instant().notNull().default(sql`now()`),
    reverses: counter(),
    event_seq: counter(),
    /** The resource whose money it moves, and which of that one's journals it is: 2 is the second, and -2 its reversal. See `RECLASSIFIED`. */
    resource: counter(),
    ordinal: integer(),
    posting_count: smallint().notNull(),
    merchant: key().notNull(),
    /** The key of a journal that has no resource. */
    own_key: key(),
    reference: text(),
    counterparty_name: text(),
    counterparty_document: text(),
    description: text(),
    cost_center: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.number] }),
    uniqueIndex("journals_once_per_movement").on(table.resource, table.ordinal).where(sql`resource is not null`),
    uniqueIndex("journals_once_per_key").on(table.merchant, table.own_key).where(sql`own_key is not null`),
    uniqueIndex("journals_reversed_once").on(table.merchant, table.reverses).where(sql`reverses is not null`),
    index("journals_by_date").on(table.merchant, table.effective_at, table.number),
    check("journals_have_postings", sql`posting_count >= 2`),
    check(
      "journals_have_one_key",
      sql`(resource is null) = (ordinal is null) and (resource is null) <> (own_key is null)`,
    ),
  ],
);

/** A resource's nth reclassification has this ordinal, plus n. */
export const RECLASSIFIED = 1_000_000;

export const postingRows = pgTable(
  "posting_rows",
  {
    journal_number: counter().notNull(),
    effective_at: instant().notNull(),
    amount: minorUnits().notNull(),
    /** Its account and currency, by their row in `balances`. */
    account_key: integer().notNull(),
    line: smallint().notNull(),
    is_debit: boolean().notNull(),
    merchant: key().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.journal_number, table.line] }),
    index("postings_by_account").on(table.account_key, table.effective_at, table.journal_number),
    check("postings_well_formed", sql`amount > 0 and line > 0`),
  ],
);

/** A query's source of postings, as `p`, with each one's account and currency, as `a`. */
export const withAccounts = sql`posting_rows p, lateral (select account, currency from balances where account_key = p.account_key limit 1) a`;

export const accountKeys = pgSequence("account_keys", { maxValue: 2 ** 31 - 1 });

const sum = () => numeric({ mode: "bigint" }).notNull().default(sql`0`);

const balanceColumns = () => ({
  merchant: key().notNull(),
  account: key().notNull(),
  currency: key().notNull(),
  debits: sum(),
  credits: sum(),
  pending_in: sum(),
  pending_out: sum(),
  held: sum(),
  unreleased: sum(),
  /** The date of its earliest posting. */
  first_at: instant(),
});

export const balances = pgTable(
  "balances",
  {
    ...balanceColumns(),
    /** Given at its first posting. */
    account_key: integer().unique("balances_by_key"),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.account, table.currency] }),
    index("balances_by_depth").on(sql`(merchant || '')`, sql`depth_of(account)`, table.account, table.currency),
  ],
);

/** The sums of all the accounts below an account, without its own, so that no read adds up a million sellers. */
export const parentBalances = pgTable("parent_balances", balanceColumns(), (table) => [
  primaryKey({ columns: [table.merchant, table.account, table.currency] }),
  index("parent_balances_by_depth").on(sql`(merchant || '')`, sql`depth_of(account)`, table.account, table.currency),
]);

/** The same over spans of time, each 2^bits quarters of an hour long. */
export const parentSpans = pgTable(
  "parent_spans",
  {
    span: counter().notNull(),
    bits: integer().notNull(),
    merchant: key().notNull(),
    account: key().notNull(),
    currency: key().notNull(),
    debits: sum(),
    credits: sum(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.account, table.currency, table.bits, table.span] })],
);

/** Each account's sums over spans of time of four sizes, so that a past balance is a sum of few rows. */
export const balanceSpans = pgTable(
  "balance_spans",
  {
    account_key: integer().notNull(),
    /** The span is 2^bits seconds long. */
    bits: integer().notNull(),
    /** Its start, in spans since 1970. */
    span: counter().notNull(),
    debits: sum(),
    credits: sum(),
  },
  (table) => [primaryKey({ columns: [table.account_key, table.bits, table.span] })],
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
    /** Its checklist had not passed. */
    forced: boolean().notNull().default(false),
    note: text(),
    id: counter().generatedByDefaultAsIdentity(),
    /** Set once, by a reopening. The closing then no longer holds. */
    reopened_at: instant(),
    reopened_by: text(),
    reopening_note: text(),
    /** Null only until a server has sealed what an earlier release closed. */
    seal: text(),
    /** Where its period begins, and the seal that ends there. Null for the first. */
    sealed_from: instant(),
    previous_seal: text(),
    /** The seal of the reopened closing whose place it takes. */
    replaced_seal: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    uniqueIndex("closings_once").on(table.merchant, table.through).where(sql`reopened_at is null`),
  ],
);

export type Closing = typeof closings.$inferSelect;

/** The third party of a manual journal's posting, where it has its own. */
export const postingParties = pgTable(
  "posting_parties",
  {
    journal_number: counter().notNull(),
    line: smallint().notNull(),
    merchant: key().notNull(),
    counterparty_name: text(),
    counterparty_document: text(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.journal_number, table.line] })],
);
