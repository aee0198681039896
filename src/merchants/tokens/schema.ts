import { sql } from "drizzle-orm";
import { boolean, jsonb, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import { instant, key } from "../../platform/db/columns.ts";
import type { Scope } from "./token.ts";

/** Those that were made at run time. A revoked one stays, so that a name in the audit always means the same token. */
export const tokens = pgTable(
  "tokens",
  {
    merchant: key().notNull(),
    name: key().notNull(),
    hash: key().notNull(),
    scopes: jsonb().$type<Scope[]>().notNull(),
    personal_data: boolean().notNull(),
    stands_for: jsonb().$type<string[]>().notNull(),
    created_by: text().notNull(),
    created_at: instant().notNull().default(sql`now()`),
    expires_at: instant(),
    last_used_at: instant(),
    revoked_at: instant(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.name] }), unique("tokens_by_hash").on(table.hash)],
);

export const sessions = pgTable("console_sessions", {
  /** Of the cookie. */
  hash: key().primaryKey(),
  merchant: key().notNull(),
  token: key().notNull(),
  /** A hash of the cookie with the token's secret, so that the session ends when that changes. */
  proof: text().notNull(),
  expires_at: instant().notNull(),
});
