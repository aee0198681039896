import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import type { Fact, Position, Total } from "../../lifecycle/resource.ts";
import { byHash, counter, instant, key, minorUnits } from "../../platform/db/columns.ts";

/** The fields are described on `Resource`. Those of a fixed width come first, which leaves no padding between them. */
export const resources = pgTable(
  "resources",
  {
    /** What journals and outcomes know it by. */
    number: counter().primaryKey().generatedByDefaultAsIdentity(),
    first_seq: counter().notNull(),
    event_seq: counter().notNull(),
    occurred_at: instant().notNull(),
    amount: minorUnits(),
    fee: minorUnits().notNull(),
    times_posted: integer().notNull(),
    is_correction: boolean().notNull(),
    is_posted: boolean().notNull(),
    is_rejected: boolean().notNull(),
    /** Follows from the rest, and is here for its index. */
    is_pending: boolean().notNull(),
    merchant: key().notNull(),
    id: key().notNull(),
    source: key().notNull(),
    kind: key().notNull(),
    /** The payment, for a capture or a refund; otherwise empty. */
    scope: key().notNull(),
    parent_id: key(),
    state: text().notNull(),
    currency: text(),
    account_id: text(),
    purpose: text().$type<NonNullable<Fact["purpose"]>>(),
    external_id: key(),
    reference: key(),
    counterparty_name: text(),
    counterparty_document: text(),
    /** Empty where it is the state alone. */
    seen_states: text().notNull(),
    /** Empty where they are the row's own. */
    settled_terms: text(),
    before_start: jsonb().$type<Position>(),
    /** Null also on a payment that has not changed since version 0.1. */
    totals: jsonb().$type<Total[]>(),
    description: text(),
    /** The rules that it was first posted under, or last reclassified to. Null for no rules, and see `BEFORE_VERSIONS`. */
    rules_version: integer(),
    repeats: text(),
    is_voided: boolean().notNull().default(false),
  },
  (table) => [
    unique("resources_once").on(table.merchant, table.id, table.source, table.kind, table.scope),
    index("resources_pending").on(table.merchant, table.scope, table.id).where(sql`is_pending`),
    index("resources_repeating").on(table.merchant, table.repeats).where(sql`repeats is not null`),
    index("resources_deposits").on(table.merchant, table.occurred_at).where(sql`kind = 'deposit'`),
    index("resources_by_parent").on(byHash("parent_id")).where(sql`parent_id is not null`),
    index("resources_by_external_id").on(byHash("external_id")).where(sql`external_id is not null`),
    // In order too, since every payment of a shop may have the same one.
    index("resources_by_reference").on(byHash("reference"), table.first_seq).where(sql`reference is not null`),
  ],
);

/** What people have decided that bears on a resource, for its timeline. */
export const decisions = pgTable(
  "decisions",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    resource: counter().notNull(),
    at: instant().notNull().default(sql`now()`),
    action: key().$type<DecisionAction>().notNull(),
    decided_by: text().notNull(),
    note: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("decisions_once").on(table.resource, table.at, table.action),
  ],
);

export const DECISION_ACTIONS = [
  "void",
  "unvoid",
  "move",
  "unmove",
  "apply",
  "unapply",
  "amend",
  "cancel_order",
  "return",
] as const;
export type DecisionAction = (typeof DECISION_ACTIONS)[number];
