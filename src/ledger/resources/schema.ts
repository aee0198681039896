import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Fact, Position, Total } from "../../lifecycle/resource.ts";
import { counter, instant, key, minorUnits } from "../../platform/db/columns.ts";

/** The fields are described on `Resource`. */
export const resources = pgTable(
  "resources",
  {
    merchant: key().notNull(),
    id: key().notNull(),
    source: key().notNull(),
    kind: key().notNull(),
    /** The payment, for a capture or a refund; otherwise empty. */
    scope: key().notNull(),
    parent_id: key(),
    state: text().notNull(),
    occurred_at: instant().notNull(),
    is_correction: boolean().notNull(),
    amount: minorUnits(),
    currency: text(),
    fee: minorUnits().notNull(),
    account_id: text(),
    purpose: text().$type<NonNullable<Fact["purpose"]>>(),
    external_id: key(),
    reference: key(),
    counterparty_name: text(),
    counterparty_document: text(),
    first_seq: counter().notNull(),
    event_seq: counter().notNull(),
    seen_states: text().notNull(),
    settled_terms: text(),
    before_start: jsonb().$type<Position>(),
    times_posted: integer().notNull(),
    is_posted: boolean().notNull(),
    is_rejected: boolean().notNull().default(false),
    /** Follows from the rest, and is here for its index. */
    is_pending: boolean().notNull().default(false),
    /** Null also on a payment that has not changed since version 0.1. */
    totals: jsonb().$type<Total[]>(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id, table.source, table.kind, table.scope] }),
    index("resources_by_parent").on(table.merchant, table.parent_id, table.first_seq).where(sql`parent_id is not null`),
    index("resources_pending").on(table.merchant, table.scope, table.id).where(sql`is_pending`),
    index("resources_by_external_id")
      .on(table.merchant, table.external_id, table.first_seq)
      .where(sql`external_id is not null`),
    index("resources_by_reference")
      .on(table.merchant, table.reference, table.first_seq)
      .where(sql`reference is not null`),
  ],
);
