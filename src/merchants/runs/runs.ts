import { and, desc, eq, inArray, lt, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { nullableWordingOutput } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Books } from "../books/write.ts";
import type { Merchant } from "../merchant.ts";
import { say } from "../messages.ts";
import type { Caller } from "../requests/audit.ts";
import { writeOnce } from "../requests/write-once.ts";
import { type RunKind, runs } from "./schema.ts";

const MAX_UNFINISHED = 20;

export type Run = typeof runs.$inferSelect;

export const runView = z.object({
  id: z.string(),
  state: z.enum(["running", "done", "failed", "canceled"]),
  progress: z.string().nullable(),
  error: nullableWordingOutput.describe("Why it failed."),
  requested_by: z.string(),
  created_at: z.string(),
  finished_at: z.string().nullable(),
});

export function toRunView({
  id,
  state,
  progress,
  error,
  requested_by,
  created_at,
  finished_at,
}: Run): z.infer<typeof runView> {
  return { id: String(id), state, progress, error, requested_by, created_at, finished_at };
}

const ofKind = (merchant: Merchant, kind: RunKind) => and(eq(runs.merchant, merchant.id), eq(runs.kind, kind));

/** Gives the new run's id. */
export async function addRun({ tx, merchant }: Books, by: string, kind: RunKind, input: object): Promise<string> {
  if ((await tx.$count(runs, and(ofKind(merchant, kind), eq(runs.state, "running")))) >= MAX_UNFINISHED)
    throw new Refusal(429, "too_many_runs", say.too_many_runs({ limit: MAX_UNFINISHED }));
  const [run] = await tx
    .insert(runs)
    .values({ merchant: merchant.id, kind, input: JSON.stringify(input), requested_by: by })
    .returning();
  return String(run?.id);
}

export function requestRun(db: Db, caller: Caller, kind: RunKind, input: object = {}): Promise<{ id: string }> {
  return writeOnce(db, caller, { action: `${kind}.start`, detail: JSON.stringify(input) }, async (books) => ({
    id: await addRun(books, caller.token, kind, input),
  }));
}

export async function getRun(db: Db, merchant: Merchant, kind: RunKind, id: number): Promise<Run> {
  const [run] = await db
    .select()
    .from(runs)
    .where(and(ofKind(merchant, kind), eq(runs.id, id)));
  if (!run) throw new Refusal(404, "not_found", say.run_not_found({ kind, id }));
  return run;
}

/** Ends a run. Its server stops within a second, and what it has done so far stays. */
export function cancelRun(db: Db, caller: Caller, kind: RunKind, id: number): Promise<object> {
  return writeOnce(db, caller, { action: `${kind}.cancel`, subject: String(id) }, async ({ tx, merchant }) => {
    const { count } = await tx
      .update(runs)
      .set({ state: "canceled", finished_at: sql`now()` })
      .where(and(ofKind(merchant, kind), eq(runs.id, id), inArray(runs.state, ["running", "canceled"])));
    if (count) return {};
    throw new Refusal(
      409,
      "run_finished",
      say.run_finished({ id, state: (await getRun(tx, merchant, kind, id)).state }),
    );
  });
}

/** Newest first. */
export async function listRuns(db: Db, merchant: Merchant, kind: RunKind, page: PageInput): Promise<Page<Run>> {
  const before = readCursor(page.cursor, z.int());
  const where = and(ofKind(merchant, kind), before === undefined ? undefined : lt(runs.id, before));
  return toPage(
    await db
      .select()
      .from(runs)
      .where(where)
      .orderBy(desc(runs.id))
      .limit(page.limit + 1),
    page.limit,
    ({ id }) => id,
  );
}
