import { sql } from "drizzle-orm";
import type { Db } from "./database.ts";

/** Reads that see one state of the database, by its indexes. Keep them short: the embedded database has one connection. */
export function inSnapshot<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(
    async (tx) => {
      await tx.execute(sql`select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`);
      return read(tx);
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}
