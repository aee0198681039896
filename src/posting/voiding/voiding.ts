import { setTimeout as sleep } from "node:timers/promises";
import { and, asc, desc, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { openExceptions } from "../../exceptions/record.ts";
import { withOutcome } from "../../inbox/events.ts";
import { eventOutcomes, inboxEvents } from "../../inbox/schema.ts";
import { effectsOf, effectsView, rolledBack } from "../../ledger/effects.ts";
import type { PersonsDecision } from "../../ledger/resources/decisions.ts";
import { type Books, writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { auditEntries } from "../../merchants/requests/schema.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import { addRun } from "../../merchants/runs/runs.ts";
import type { Db } from "../../platform/db/database.ts";
import { isOutage } from "../../platform/db/errors.ts";
import { isInOrder } from "../../platform/values/calendar.ts";
import { coded } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { noteInput } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import { processEvents } from "../process.ts";
import { untilProcessed } from "../queue.ts";
import { hasOneSelector, isToChange, type Selection, selecting, selectionInput } from "./selection.ts";
import { queueAgain, unvoidEvents, voidEvents } from "./steps.ts";
import { loadStored, type StoredEvent, seqsIn, seqsOfBodies } from "./stored.ts";

/** Events in one commit. */
const STEP = 200;
const MAX_PREVIEWED = 1000;

export const voidingInput = selectionInput
  .extend({ note: noteInput, dry_run: z.boolean().default(false) })
  .refine(hasOneSelector, coded(say.one_selector()))
  .check(isInOrder);

export const voidingView = z.object({
  matched: z.int().describe("The events that are voided, or with `undo` brought back."),
  dry_run: z.boolean(),
  previewed: z
    .int()
    .describe(`How many of them \`effects\` covers: in a dry run the first ${MAX_PREVIEWED}, and otherwise none.`),
  effects: effectsView,
});
export type VoidingView = z.infer<typeof voidingView>;

const job = selectionInput.extend({ matched: z.int(), first_seq: z.number(), last_seq: z.number() });

async function seqsWhere(db: Db, where: SQL | undefined, limit: number): Promise<number[]> {
  const rows = await db
    .select({ seq: inboxEvents.seq })
    .from(inboxEvents)
    .leftJoin(eventOutcomes, withOutcome)
    .where(where)
    .orderBy(asc(inboxEvents.seq))
    .limit(limit);
  return rows.map(({ seq }) => seq);
}

async function step(books: Books, seqs: SQL, decision: PersonsDecision): Promise<StoredEvent[]> {
  return (decision.action === "void" ? voidEvents : unvoidEvents)(books, await loadStored(books, seqs), decision);
}

async function refuseUnknown(
  db: Db,
  { source, event_ids = [], resource_id }: Selection,
  where: SQL | undefined,
): Promise<void> {
  if (!event_ids.length && !resource_id) return;
  const rows = await db
    .select({ id: sql<string>`event_id_of(${inboxEvents.event_key})` })
    .from(inboxEvents)
    .leftJoin(eventOutcomes, withOutcome)
    .where(where)
    .limit(1000);
  const known = new Set(rows.map(({ id }) => id));
  const id = event_ids.find((each) => !known.has(each)) ?? (known.size ? undefined : resource_id);
  if (id)
    throw Refusal.field(
      404,
      "not_found",
      resource_id ? "resource_id" : "event_ids",
      say.nothing_to_void({ source, id }),
    );
}

/** Says what a voiding would move, or has it done. Events that arrive later are no part of it. */
export async function requestVoiding(
  db: Db,
  caller: Caller,
  input: z.infer<typeof voidingInput>,
): Promise<VoidingView> {
  const { merchant, token: by } = caller;
  const { note, dry_run, ...selection } = input;
  if (!merchant.sources.has(input.source))
    throw Refusal.field(422, "source_unknown", "source", say.no_such_source({ source: input.source }));
  const where = await selecting(db, merchant, selection);
  await refuseUnknown(db, selection, where);
  const [found = { matched: 0, first_seq: 0, last_seq: 0 }] = await db
    .select({
      matched: sql<number>`(count(*) filter (where ${isToChange(selection)}))::int`,
      first_seq: sql<number>`coalesce(min(${inboxEvents.seq}), 0)::float8`,
      last_seq: sql<number>`coalesce(max(${inboxEvents.seq}), 0)::float8`,
    })
    .from(inboxEvents)
    .leftJoin(eventOutcomes, withOutcome)
    .where(where);
  const { matched } = found;

  if (dry_run) {
    const seqs = await seqsWhere(db, and(where, isToChange(selection), sql`seq >= ${found.first_seq}`), MAX_PREVIEWED);
    const decision = { action: input.undo ? "unvoid" : "void", by, note } as const;
    const effects = await rolledBack(db, merchant, (books) =>
      effectsOf(books, async () => processEvents(books, await step(books, seqsIn(seqs), decision))),
    );
    return { matched, dry_run, previewed: seqs.length, effects };
  }
  const audited = { action: input.undo ? "events.unvoid" : "events.void", detail: note };
  const { id: _id, ...answer } = await writeOnce(db, caller, audited, async (books) => ({
    id: await addRun(books, by, "voiding", { ...selection, ...found }),
    matched,
  }));
  return { ...answer, dry_run, previewed: 0, effects: [] };
}

/** A run's input is never erased, so its note is kept in the audit alone. */
async function noteOf(db: Db, { merchant, run }: Job): Promise<string | null> {
  const [entry] = await db
    .select({ note: auditEntries.detail })
    .from(auditEntries)
    .where(
      and(
        eq(auditEntries.merchant, merchant.id),
        sql`action in ('events.void', 'events.unvoid') and subject = ${String(run.id)}`,
      ),
    )
    .orderBy(desc(auditEntries.id))
    .limit(1);
  return entry?.note ?? null;
}

async function voidInSteps(db: Db, work: Job): Promise<Finish> {
  const { merchant, run, report, signal } = work;
  const { matched, first_seq, last_seq, ...selection } = job.parse(JSON.parse(run.input));
  const action = selection.undo ? "unvoid" : "void";
  const decision = { action, by: run.requested_by, note: await noteOf(db, work), at: run.created_at } as const;
  await untilProcessed(db, merchant, signal);
  const where = and(await selecting(db, merchant, selection), isToChange(selection), sql`seq <= ${last_seq}`);
  for (let from = first_seq, done = 0; ; ) {
    report(`${done} of ${matched}`);
    const seqs = await seqsWhere(db, and(where, sql`seq >= ${from}`), STEP);
    if (!seqs.length) return { result: { matched: done } };
    await writeBooks(db, merchant, async (books) => queueAgain(books, await step(books, seqsIn(seqs), decision)));
    from = (seqs.at(-1) ?? last_seq) + 1;
    done += seqs.length;
  }
}

/** Each step is a commit of its own, so posting goes on meanwhile, and a run that is taken over does what is left. */
export async function runVoiding(db: Db, work: Job): Promise<Finish> {
  try {
    return await voidInSteps(db, work);
  } catch (error) {
    if (work.signal.aborted || isOutage(error)) throw error;
    const { id } = work.run;
    const message = say.voiding_stopped({ id });
    await writeBooks(db, work.merchant, (books) =>
      openExceptions(books, [{ kind: "needs_review", subject: `run/${id}`, message }]),
    );
    throw error;
  }
}

/** Brings back those of these events that were voided, as when a corrected report has some of the same rows. Counts them. */
export function unvoidBodies(
  db: Db,
  { merchant, token }: Caller,
  events: readonly { source: string; body: Uint8Array }[],
): Promise<number> {
  return writeBooks(db, merchant, async (books) => {
    const back = await step(books, seqsOfBodies(books, events), { action: "unvoid", by: token, note: null });
    await queueAgain(books, back);
    return back.length;
  });
}

/** Waits a little for the voidings that are under way, and refuses if they go on. */
export async function untilVoidingsEnd(db: Db, merchant: Merchant): Promise<void> {
  const isRunning = sql`select from runs where merchant = ${merchant.id} and kind = 'voiding' and state = 'running'`;
  for (let waited_ms = 0; (await db.execute(isRunning)).length; waited_ms += 100) {
    if (waited_ms > 10_000) throw new Refusal(409, "voiding_running", say.voiding_running());
    await sleep(100);
  }
}

export const hasVoidedEvents = async (db: Db, merchant: Merchant): Promise<boolean> =>
  (await db.execute(sql`select from event_outcomes where merchant = ${merchant.id} and status = 'voided' limit 1`))
    .length > 0;
