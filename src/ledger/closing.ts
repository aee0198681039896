import { and, desc, eq, gt, isNotNull, isNull, lt, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { merchants } from "../merchants/books/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../platform/db/page.ts";
import { type Day, dayInput, dayOf, endOf } from "../platform/values/calendar.ts";
import { EPOCH, type Instant, later } from "../platform/values/instant.ts";
import { coded, type Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { noteInput } from "../platform/values/text.ts";
import { say } from "./messages.ts";
import type { Closing } from "./schema.ts";
import { closings } from "./schema.ts";
import { periodAfter, Sealer } from "./seal.ts";

export const closingInput = z
  .strictObject({
    through: dayInput.describe("The last day to close."),
    force: z.boolean().optional().describe("Closes though the checklist has not passed. Needs a note."),
    note: noteInput.optional(),
  })
  .refine(({ force, note }) => !force || note, { error: coded(say.force_needs_note()), path: ["note"] });

export const reopeningInput = z.strictObject({
  note: noteInput,
  through: dayInput
    .optional()
    .describe("The last day of the closing that is meant. If the latest is another, nothing is done."),
});

export const closingView = z
  .object({
    through: z.string(),
    open_from: z.string().describe("The first moment that is still open."),
    closed_at: z.string(),
    closed_by: z.string(),
    forced: z.boolean().describe("Its checklist had not passed."),
    note: z.string().nullable(),
    seal: z
      .string()
      .nullable()
      .describe("SHA-256, in hex, over the seal before it and the period's journals. Keep it outside."),
    previous_seal: z.string().nullable(),
    replaced_seal: z.string().nullable().describe("That of the reopened closing whose place it takes."),
    reopening: z
      .object({ at: z.string(), by: z.string(), note: z.string().nullable() })
      .nullable()
      .describe("Set once it has been reopened, and no longer holds."),
  })
  .meta({ id: "Closing" });
export type ClosingView = z.infer<typeof closingView>;

function toView(closing: Closing): ClosingView {
  const {
    through,
    open_from,
    closed_at,
    closed_by,
    forced,
    note,
    reopened_at: at,
    reopened_by,
    reopening_note,
  } = closing;
  const reopening = at ? { at, by: reopened_by ?? "", note: reopening_note } : null;
  const { seal, previous_seal, replaced_seal } = closing;
  return { through, open_from, closed_at, closed_by, forced, note, seal, previous_seal, replaced_seal, reopening };
}

/** Latest first. */
export async function listClosings(
  db: Db,
  merchant: Merchant,
  { limit, cursor }: PageInput,
): Promise<Page<ClosingView>> {
  const before = readCursor(cursor, z.int());
  const rows = await db
    .select()
    .from(closings)
    .where(and(eq(closings.merchant, merchant.id), before ? lt(closings.id, before) : undefined))
    .orderBy(desc(closings.id))
    .limit(limit + 1);
  const page = toPage(rows, limit, ({ id }) => id);
  return { ...page, data: page.data.map(toView) };
}

/** The closing that reaches furthest of those that hold, or of those that end `before` a day. */
export async function lastClosing(
  db: Db,
  merchant: Merchant,
  { before, countsReopened }: { before?: Day; countsReopened?: boolean } = {},
): Promise<Closing | undefined> {
  const holds = countsReopened ? undefined : isNull(closings.reopened_at);
  const where = and(eq(closings.merchant, merchant.id), holds, before ? lt(closings.through, before) : undefined);
  return (await db.select().from(closings).where(where).orderBy(desc(closings.through)).limit(1))[0];
}

/** Gives the day on which a moment counts. All that is dated in a closed period counts on the first open day. */
export async function openDayOf(
  db: Db,
  merchant: Merchant,
  options?: { countsReopened: boolean },
): Promise<(at: Instant) => Day> {
  const open_from = (await lastClosing(db, merchant, options))?.open_from ?? "";
  return (at) => dayOf(later(at, open_from), merchant.time_zone);
}

/** Gives a function that has the refusal for a moment in a closed period. */
export async function closingGuard({ tx, merchant }: Books): Promise<(moment: Instant) => Refusal | undefined> {
  const last = await lastClosing(tx, merchant);
  return (moment) =>
    last && moment < last.open_from
      ? Refusal.field(422, "period_closed", "effective_at", say.period_closed({ through: last.through }))
      : undefined;
}

/** Closes the books through a day. `left` is what the checklist still has. */
export async function closePeriod(
  db: Db,
  caller: Caller,
  input: z.infer<typeof closingInput>,
  left: readonly Message[],
): Promise<ClosingView> {
  const open_from = endOf(input.through, caller.merchant.time_zone);
  // Most of the hashing is done before the lock, so that posting goes on meanwhile.
  const begun = new Sealer(caller.merchant, periodAfter(await lastClosing(db, caller.merchant), open_from));
  if (!left.length || input.force) await begun.catchUp(db);
  return writeOnce(
    db,
    caller,
    { action: "period.close", subject: input.through, detail: input.note },
    async ({ tx, merchant }) => {
      if (input.through >= dayOf(new Date(), merchant.time_zone)) {
        throw Refusal.field(
          422,
          "period_not_over",
          "through",
          say.period_not_over({ through: input.through, time_zone: merchant.time_zone }),
        );
      }
      const [stored] = await tx.select().from(merchants).where(eq(merchants.merchant, merchant.id));
      if (stored?.time_zone !== merchant.time_zone) {
        const why = say.time_zone_changed({ own: merchant.time_zone, newer: stored?.time_zone });
        throw new Refusal(409, "time_zone_changed", why);
      }
      const last = await lastClosing(tx, merchant);
      if (last && last.through >= input.through) {
        throw Refusal.field(409, "period_closed", "through", say.period_closed_already({ through: last.through }));
      }
      if (left.length && !input.force) throw new Refusal(409, "checklist_open", say.checklist_open({ left }));
      const period = periodAfter(last, open_from);
      const sealer = period.previous_seal === begun.period.previous_seal ? begun : new Sealer(merchant, period);
      const [replaced] = await tx
        .select()
        .from(closings)
        .where(
          and(
            eq(closings.merchant, merchant.id),
            isNotNull(closings.reopened_at),
            gt(closings.open_from, period.sealed_from ?? EPOCH),
            lte(closings.open_from, open_from),
          ),
        )
        .orderBy(desc(closings.id))
        .limit(1);
      const [closing] = await tx
        .insert(closings)
        .values({
          merchant: merchant.id,
          through: input.through,
          ...period,
          seal: (await sealer.catchUp(tx)).seal,
          replaced_seal: replaced?.seal,
          closed_by: caller.token,
          forced: left.length > 0,
          note: input.note,
        })
        .returning();
      return toView(closing as Closing);
    },
  );
}

/** Cancels the latest closing that holds. It moves no journal. */
export function reopenPeriod(
  db: Db,
  caller: Caller,
  { note, through }: z.infer<typeof reopeningInput>,
): Promise<ClosingView> {
  return writeOnce(
    db,
    caller,
    { action: "period.reopen", subject: through, detail: note },
    async ({ tx, merchant }) => {
      const last = await lastClosing(tx, merchant);
      if (!last) throw new Refusal(409, "nothing_closed", say.nothing_closed());
      if (through && through !== last.through)
        throw Refusal.field(409, "not_latest", "through", say.not_latest_closing({ through: last.through }));
      const [reopened] = await tx
        .update(closings)
        .set({ reopened_at: sql`now()`, reopened_by: caller.token, reopening_note: note })
        .where(and(eq(closings.merchant, merchant.id), eq(closings.id, last.id)))
        .returning();
      return toView(reopened as Closing);
    },
  );
}

/** For postings: dated in a range, or on a first open day to which a closing may have moved them from there. */
export const isAround = (merchant: Merchant, from: Instant | SQL, to: Instant | SQL): SQL => sql`(
  effective_at >= ${from}::timestamptz and effective_at < ${to}::timestamptz
  or effective_at = any(array(select open_from from closings where merchant = ${merchant.id} and open_from >= ${to}::timestamptz)))`;
