// What a search finds beside payments: batches, parties, accounts, and events that could not be read.

import { and, desc, eq, or, sql } from "drizzle-orm";
import { batches } from "../commands/approvals/schema.ts";
import { readRaw } from "../inbox/deliveries.ts";
import { listEvents } from "../inbox/events.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { accountMatch, batchMatch, eventMatch, type Match } from "./match.ts";
import { patternsOf } from "./typed.ts";

const MAX_FOUND = 10;
/** Of each status, the newest whose bodies are read. */
const MAX_UNREAD = 100;
const REFERENCE_FIELD = /(?:reference|external_id|entity_id|invoice|order)\w*(?:"\s*:\s*"?|=)([^"&,}]{1,255})/gi;

/** The batches with this id or name, or with `isPartial` those whose name has these words. */
export async function findBatches(db: Db, merchant: Merchant, text: string, isPartial = false): Promise<Match[]> {
  const isWanted = isPartial
    ? sql`${batches.reference} ~ all(${arrayOf(patternsOf(text), "text")})`
    : or(eq(batches.id, text), eq(batches.reference, text));
  const rows = await db
    .select()
    .from(batches)
    .where(and(eq(batches.merchant, merchant.id), eq(batches.is_single, false), isWanted))
    .orderBy(desc(batches.seq))
    .limit(MAX_FOUND);
  return rows.map(batchMatch);
}

/** The ledger accounts that have this name, or whose name ends in it, as a Mono account's does in its id. */
export async function findAccounts(db: Db, merchant: Merchant, text: string): Promise<Match[]> {
  const rows = await db.execute<{ account: string }>(sql`
    (select account from balances where merchant = ${merchant.id} and (account = ${text} or right(account, length(${text}) + 1) = ':' || ${text})
    union select account from parent_balances where merchant = ${merchant.id} and account = ${text}) order by account limit ${MAX_FOUND}`);
  return rows.map(({ account }) => accountMatch(account));
}

/** An event that could not be read has its reference only in its body. */
export async function findUnread(db: Db, merchant: Merchant, text: string): Promise<Match[]> {
  const words = patternsOf(text).map((pattern) => new RegExp(pattern, "u"));
  const found: Match[] = [];
  for (const status of ["invalid", "dead"] as const) {
    for (const event of (await listEvents(db, merchant, { status, limit: MAX_UNREAD })).data) {
      const references = [...String(await readRaw(db, merchant, event)).matchAll(REFERENCE_FIELD)];
      const reference = references.find(([, each = ""]) => words.every((word) => word.test(each)))?.[1];
      if (reference) found.push({ ...eventMatch(event), reference });
    }
  }
  return found;
}
