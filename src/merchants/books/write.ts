import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { executeText, parameter, writeTogether } from "../../platform/db/rows.ts";
import type { Merchant } from "../merchant.ts";
import { recordTrouble, type Trouble } from "./trouble.ts";
import { Turns } from "./turns.ts";

/** An entry of the feed as it is stored: compact, since what never changes can be read when it is asked for. */
export type Change =
  | [type: "journal", number: number]
  | [type: "exception", id: number]
  | [
      type: "expected_payment",
      id: number,
      state: string,
      previous: string | null,
      paid: string,
      refunded: string,
      amount?: string,
    ]
  | [
      type: "attempt",
      source: string,
      state: string,
      command: string | null,
      payment: string | null,
      order: number | null,
    ]
  | [type: "command", id: string, state: string, previous: string | null, reason: string | null]
  | [type: "resource", source: string, kind: string, id: string, scope: string, state: string, previous: string | null];

/** Proof that a transaction holds a merchant's lock, which whatever writes resources, journals or the feed needs. */
export interface Books {
  tx: Db;
  merchant: Merchant;
  /** What the transaction has changed so far. It joins the feed in the same commit. */
  changes: Change[];
  /** What a person must hear of. It is counted, and queued for alerting, in the same commit. */
  trouble: Trouble[];
  /** Work that must see all of the transaction's writes. */
  beforeCommit: (() => Promise<void>)[];
  /** Writes that nothing in the transaction reads. They share the feed's statement. */
  lastWrites: SQL[];
}

function addingToFeed({ merchant, changes }: Books): SQL {
  const id = parameter(merchant.id);
  return sql`
    insert into change_sets (merchant, last_position, changes)
    select ${id}, coalesce(max(last_position), 0) + ${parameter(changes.length, "int")}, ${parameter(JSON.stringify(changes))}
    from change_sets where merchant = ${id}`;
}

async function run<T>(tx: Db, merchant: Merchant, work: (books: Books) => Promise<T>): Promise<T> {
  const books: Books = { tx, merchant, changes: [], trouble: [], beforeCommit: [], lastWrites: [] };
  const result = await work(books);
  for (const step of books.beforeCommit) await step();
  await recordTrouble(tx, merchant, books.trouble);
  if (books.changes.length) books.lastWrites.push(addingToFeed(books));
  await writeTogether(tx, books.lastWrites);
  return result;
}

// Every query under the lock goes by an index; statistics taken while a table was young must not say otherwise.

const LOCK = `
  select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true), 
    pg_advisory_xact_lock(hashtextextended($1::text, 0))`;

const turns = new WeakMap<Merchant, Turns>();

/**
 * Runs `work` in one transaction as the only writer of the merchant's books. Writers go in the order in which they came,
 * among servers too. Only posting is `isUrgent`: it has one batch waiting at most, and so takes every other turn.
 */
export function writeBooks<T>(
  db: Db,
  merchant: Merchant,
  work: (books: Books) => Promise<T>,
  { isUrgent = false } = {},
): Promise<T> {
  const line = turns.get(merchant) ?? new Turns();
  turns.set(merchant, line);
  const locked = async (tx: Db) => {
    await executeText(tx, LOCK, [`asiento books ${merchant.id}`]);
    return run(tx, merchant, work);
  };
  return line.run(() => db.transaction(locked), isUrgent);
}
