import { sql } from "drizzle-orm";
import { index, integer, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import { counter, instant, key, message } from "../../platform/db/columns.ts";

export type RunKind =
  "verification" | "reconciliation" | "retention" | "reclassification" | "voiding" | "upgrade" | "vouchers";

/** Long work that any server may take up. A merchant's runs of one kind and source go one at a time, oldest first. */
export const runs = pgTable(
  "runs",
  {
    merchant: key().notNull(),
    id: counter().generatedByDefaultAsIdentity(),
    kind: text().$type<RunKind>().notNull(),
    state: text().$type<"running" | "done" | "failed" | "canceled">().notNull().default("running"),
    /** JSON, as `result` is. */
    input: text().notNull(),
    result: text(),
    progress: text(),
    error: message(),
    requested_by: text().notNull(),
    /** Names a run that the clock asks for, so that several servers start it once. */
    occasion: key(),
    created_at: instant().notNull().default(sql`now()`),
    finished_at: instant(),
    /** How often a server has taken it up. Only the last to do so may finish it. */
    tries: integer().notNull().default(0),
    lease_until: instant(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    unique("runs_once_per_occasion").on(table.merchant, table.occasion),
    index("runs_unfinished").on(table.kind, table.merchant, table.id).where(sql`state = 'running'`),
  ],
);
