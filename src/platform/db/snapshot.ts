import { sql } from "drizzle-orm";
import type { Db } from "./database.ts";

function readingWithout<T>(db: Db, settings: readonly string[], read: (tx: Db) => Promise<T>): Promise<T> {
  const off = ["enable_seqscan", "jit", ...settings].map((name) => `set local ${name} = off`);
  return db.transaction(async (tx) => {
    await tx.execute(sql.raw(["set transaction isolation level repeatable read, read only", ...off].join("; ")));
    return read(tx);
  });
}

/** Reads that see one state of the database, by its indexes. Keep them short: the embedded database has one connection. */
export const inSnapshot = <T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> => readingWithout(db, [], read);

/** For a page of a long list. Without statistics, or with those of a young table, each page would sort all the rows after it. */
export const inIndexOrder = <T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> =>
  readingWithout(db, ["enable_sort", "enable_bitmapscan", "enable_material"], read);
