import { sql } from "drizzle-orm";
import type { Db } from "./database.ts";

/** Reads that see one state of the database, by its indexes. Keep them short: the embedded database has one connection. */
export function inSnapshot<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`
      set transaction isolation level repeatable read, read only; set local enable_seqscan = off; set local jit = off`);
    return read(tx);
  });
}

/** For a page of a long walk. With statistics from when a table was young, each page would sort all the rows after it. */
export function inIndexOrder<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return inSnapshot(db, async (tx) => {
    await tx.execute(sql`select set_config('enable_sort', 'off', true), set_config('enable_bitmapscan', 'off', true)`);
    return read(tx);
  });
}
