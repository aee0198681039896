import { pgTable, primaryKey } from "drizzle-orm/pg-core";
import { instant, key } from "../db/columns.ts";

/** When each credential may next be used. In the database, so that all servers together keep the pace. */
export const paces = pgTable(
  "paces",
  { merchant: key().notNull(), credential: key().notNull(), next_at: instant().notNull() },
  (table) => [primaryKey({ columns: [table.merchant, table.credential] })],
);
