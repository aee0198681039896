import { sql } from "drizzle-orm";
import { index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { counter, instant, key } from "../../platform/db/columns.ts";

export const idempotencyKeys = pgTable(
  "idempotency_keys",
  {
    merchant: key().notNull(),
    key: key().notNull(),
    /** A hash of the action and the request's content. */
    fingerprint: text().notNull(),
    /** The first answer, as JSON. Null only inside the transaction that makes it. */
    answer: text(),
    created_at: instant().notNull().default(sql`now()`),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.key] })],
);

/** A person decided what becomes of a command or of an exception. */
export const isDecision = sql`(action in ('command.paid', 'command.not_paid', 'command.resend', 'command.cancel') or action like 'exception.%')`;

export const auditEntries = pgTable(
  "audit_entries",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    at: instant().notNull().default(sql`now()`),
    token: text().notNull(),
    action: text().notNull(),
    /** What it made or changed. */
    subject: text(),
    detail: text(),
    request_id: text(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    index("audit_decisions").on(table.subject).where(isDecision),
  ],
);
