import { sql } from "drizzle-orm";
import { index, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import { counter, instant, key, message, minorUnits } from "../platform/db/columns.ts";
import type { ExceptionKind } from "./kinds.ts";

export const exceptions = pgTable(
  "exceptions",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    kind: text().$type<ExceptionKind>().notNull(),
    /** What it is about. One subject has one exception of each kind, however often it is seen. */
    subject: key().notNull(),
    message: message().notNull(),
    /** What it rests on, where that is not its message. Other facts open it again. */
    facts: text(),
    /** The facts that a person has decided on, which never open it again. */
    decided_facts: text().array().notNull().default(sql`'{}'`),
    source: text(),
    event_seq: counter(),
    resource_kind: text(),
    resource_id: key(),
    parent_id: text(),
    amount: minorUnits(),
    currency: text(),
    opened_at: instant().notNull().default(sql`now()`),
    resolved_at: instant(),
    /** What a person decided, or `cleared` when its cause went away. */
    action: text().$type<"post" | "reject" | "dismiss" | "assign" | "paid" | "not_paid" | "resend" | "cleared">(),
    note: text(),
    resolved_by: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("exceptions_once_per_matter").on(table.merchant, table.subject, table.kind),
    index("exceptions_by_resource").on(table.merchant, table.resource_id),
    index("exceptions_open").on(table.merchant, table.id).where(sql`resolved_at is null`),
  ],
);
