import { pgTable } from "drizzle-orm/pg-core";
import { instant, key } from "../db/columns.ts";

/** When each credential may next be used. In the database, so that all servers, sources and merchants keep to it. */
export const credentials = pgTable("credential_paces", {
  /** A hash of the host and the credential. */
  fingerprint: key().primaryKey(),
  next_at: instant().notNull(),
  /** The end of the longest Retry-After. */
  held_until: instant(),
});
