// How much of the books a verification covers: all, or what has changed since the last seal.

import { and, desc, eq, lte, sql } from "drizzle-orm";
import { lastJournalNumber } from "../../ledger/as-of.ts";
import { lastClosing } from "../../ledger/closing.ts";
import type { Closing } from "../../ledger/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Run } from "../../merchants/runs/runs.ts";
import { runs } from "../../merchants/runs/schema.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { fromStored } from "../../platform/values/message.ts";
import type { Findings } from "./findings.ts";

/** The last event and journal that there were when a verification began. */
export interface Marks {
  event: number;
  journal: number;
}

export interface Scope {
  /** What an earlier verification has covered. Zeros for all of the books. */
  after: Marks;
  /** The closing whose sums are taken as they are sealed. */
  closing?: Closing;
}

export async function readMarks(db: Db, merchant: Merchant): Promise<Marks> {
  const [row] = await db.execute(sql`select max(seq) as seq from inbox_events where merchant = ${merchant.id}`);
  return { event: Number(row?.seq ?? 0), journal: await lastJournalNumber(db, merchant) };
}

/** The last verification that has ended, of those that were asked for until a moment. */
export async function lastVerification(db: Db, merchant: Merchant, until?: Instant): Promise<Run | undefined> {
  const isFinished = and(eq(runs.merchant, merchant.id), eq(runs.kind, "verification"), sql`state <> 'running'`);
  const where = and(isFinished, until ? lte(runs.created_at, until) : undefined);
  return (await db.select().from(runs).where(where).orderBy(desc(runs.id)).limit(1))[0];
}

function marksIfClean(run: Run | undefined): Marks | undefined {
  const result = run?.state === "done" && run.result ? fromStored<Findings & { marks?: Marks }>(run.result) : undefined;
  return result?.problem_count ? undefined : result?.marks;
}

export const WHOLE: Scope = { after: { event: 0, journal: 0 } };

/** It goes on from the verification that preceded the last closing. If that or the latest found a fault, it covers all. */
export async function scopeSinceSeal(db: Db, merchant: Merchant): Promise<Scope> {
  const closing = await lastClosing(db, merchant);
  const after = closing && marksIfClean(await lastVerification(db, merchant, closing.closed_at));
  return after && marksIfClean(await lastVerification(db, merchant)) ? { after, closing } : WHOLE;
}
