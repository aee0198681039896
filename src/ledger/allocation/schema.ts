import { sql } from "drizzle-orm";
import {
  boolean,
  check,
  index,
  integer,
  jsonb,
  numeric,
  pgTable,
  primaryKey,
  text,
  unique,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { PostingRule } from "../../merchants/merchant.ts";
import { counter, instant, key, minorUnits } from "../../platform/db/columns.ts";
import type { NetByDay } from "./share-out.ts";
import type { ExpectedState, Order, Split } from "./shares.ts";
import type { Taxes } from "./taxes.ts";
import type { Release } from "./unreleased.ts";

/** Each list of posting rules that a server has started with. */
export const ruleSets = pgTable(
  "rule_sets",
  {
    merchant: key().notNull(),
    version: integer().generatedByDefaultAsIdentity(),
    hash: key().notNull(),
    rules: jsonb().$type<PostingRule[]>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.version] }),
    unique("rule_sets_once").on(table.merchant, table.hash),
  ],
);

const sum = () => numeric({ mode: "bigint" }).notNull().default(sql`0`);

const bearer = () => text().$type<NonNullable<Order["chargebacks"]>>().notNull().default("merchant");

/** The user's orders, each in its latest version. What was paid follows from their movements, and is kept for lists. */
export const expectedPayments = pgTable(
  "expected_payments",
  {
    id: counter().primaryKey().generatedByDefaultAsIdentity(),
    amount: minorUnits().notNull(),
    created_at: instant().notNull().default(sql`now()`),
    /** How many have counted towards it, undone ones too. */
    movements: integer().notNull().default(0),
    merchant: key().notNull(),
    reference: key().notNull(),
    currency: text().notNull(),
    splits: jsonb().$type<Split[]>().notNull(),
    paid: sum(),
    refunded: sum(),
    state: key().$type<ExpectedState>().notNull(),
    /** Null until its movements are next planned together. */
    net_by_day: jsonb().$type<NetByDay>(),
    is_canceled: boolean().notNull().default(false),
    /** What it was registered for, once it has been changed. */
    first_amount: minorUnits(),
    chargebacks: bearer(),
    disputed: sum(),
    /** Oldest first. */
    releases: jsonb().$type<Release[]>().notNull().default([]),
    /** What it has added to each account's `unreleased`. */
    unreleased: jsonb().$type<Record<string, string>>().notNull().default({}),
    /** When the next of its shares is released by itself. */
    release_due_at: instant(),
  },
  (table) => [
    unique("expected_payments_once").on(table.merchant, table.reference),
    index("expected_payments_in_order").on(table.merchant, table.id),
    index("expected_payments_by_state").on(table.merchant, table.state, table.id),
    index("expected_payments_to_release").on(table.release_due_at).where(sql`release_due_at is not null`),
    check("expected_payments_have_an_amount", sql`amount > 0 or (amount = 0 and first_amount is not null)`),
  ],
);
export type ExpectedPayment = typeof expectedPayments.$inferSelect;

/** Every version of an order that has been changed, the first included. */
export const orderVersions = pgTable(
  "order_versions",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    expected_payment: counter().notNull(),
    version: integer().notNull(),
    at: instant().notNull().default(sql`now()`),
    amount: minorUnits().notNull(),
    splits: jsonb().$type<Split[]>().notNull(),
    is_canceled: boolean().notNull(),
    chargebacks: bearer(),
    /** Where a return made it: what was taken off, and the reference of the refund that asked for that. */
    returned: jsonb().$type<Split[]>(),
    refund_reference: text(),
    changed_by: text(),
    note: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("order_versions_once").on(table.expected_payment, table.version),
  ],
);

/** The orders in which an account has, or has had, a split. */
export const orderAccounts = pgTable(
  "order_accounts",
  { expected_payment: counter().notNull(), merchant: key().notNull(), account: key().notNull() },
  (table) => [primaryKey({ columns: [table.merchant, table.account, table.expected_payment] })],
);

/** What is known of a movement beside its facts. Most have no row. */
export const allocations = pgTable(
  "allocations",
  {
    resource: counter().primaryKey(),
    /** The one that it counts towards. */
    expected_payment: counter(),
    /** A person chose that one, whatever the movement's reference. A payment's captures and refunds follow its row. */
    is_applied: boolean().notNull().default(false),
    merchant: key().notNull(),
    /** As its command gave them. A report's row has an account unless it counts as a refund of its payment. */
    account: text(),
    refund_of: key(),
    taxes: jsonb().$type<Taxes>(),
    /** For a deposit, the gateway's payout that it brings. */
    payout: counter(),
    /** How many of its journals its order's `net_by_day` counts. */
    counted: integer(),
    /** The account that a person has moved it to. */
    moved_to: text(),
    /** It is a chargeback of the payment `refund_of`, or gives one back. */
    is_dispute: boolean().notNull().default(false),
  },
  (table) => [
    index("allocations_by_expected_payment").on(table.expected_payment).where(sql`expected_payment is not null`),
    uniqueIndex("allocations_once_per_payout").on(table.payout).where(sql`payout is not null`),
    index("allocations_by_refund").on(table.refund_of).where(sql`refund_of is not null`),
  ],
);
export type Allocation = typeof allocations.$inferSelect;
