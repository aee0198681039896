import { sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";
import { parameter } from "../db/rows.ts";
import type { Kind } from "../lifecycle/tables.ts";

/** An entry of the feed as it is stored: compact, since what never changes can be read when it is asked for. */
export type Change =
  | [type: "journal", number: number]
  | [type: "exception", id: number]
  | [type: "resource", source: string, kind: Kind, id: string, scope: string, state: string, previous: string | null];

/** Proof that a transaction holds a merchant's lock, which whatever writes resources, journals or the feed needs. */
export interface Books {
  tx: Db;
  merchant: Merchant;
  /** What the transaction has changed so far. It joins the feed in the same commit. */
  changes: Change[];
}

async function run<T>(tx: Db, merchant: Merchant, work: (books: Books) => Promise<T>): Promise<T> {
  const changes: Change[] = [];
  const result = await work({ tx, merchant, changes });
  if (changes.length) {
    const id = parameter(merchant.id);
    await tx.execute(sql`
      insert into change_sets (merchant, last_position, changes)
      select ${id}, coalesce(max(last_position), 0) + ${parameter(changes.length, "int")}, ${parameter(JSON.stringify(changes))}
      from change_sets where merchant = ${id}`);
  }
  return result;
}

// Every query under the lock goes by an index; statistics taken while a table was young must not say otherwise.
const lock = (take: "pg_advisory_xact_lock" | "pg_try_advisory_xact_lock", merchant: Merchant) => sql`
  select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
    ${sql.raw(take)}(hashtextextended(${parameter(`asiento books ${merchant.id}`)}, 0)) as is_locked`;

/** Runs `work` in one transaction as the only writer of the merchant's books. */
export function writeBooks<T>(db: Db, merchant: Merchant, work: (books: Books) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.execute(lock("pg_advisory_xact_lock", merchant));
    return run(tx, merchant, work);
  });
}

/** The same, but it gives way at once when the books have a writer. */
export function tryWriteBooks<T>(db: Db, merchant: Merchant, work: (books: Books) => Promise<T>): Promise<T | "busy"> {
  return db.transaction(async (tx) => {
    const [row] = await tx.execute(lock("pg_try_advisory_xact_lock", merchant));
    return row?.is_locked ? run(tx, merchant, work) : "busy";
  });
}
