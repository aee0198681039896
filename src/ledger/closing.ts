import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { merchants } from "../merchants/books/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../platform/db/page.ts";
import { parameter } from "../platform/db/rows.ts";
import { type Day, dayInput, dayOf, endOf } from "../platform/values/calendar.ts";
import { type Instant, later, toInstant } from "../platform/values/instant.ts";
import { coded, type Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { noteInput } from "../platform/values/text.ts";
import { say } from "./messages.ts";
import { closings } from "./schema.ts";

export const closingInput = z
  .strictObject({
    through: dayInput.describe("The last day to close."),
    force: z.boolean().optional().describe("Closes though the checklist has not passed. Needs a note."),
    note: noteInput.optional(),
  })
  .refine(({ force, note }) => !force || note, { error: coded(say.force_needs_note()), path: ["note"] });

export const closingView = z
  .object({
    through: z.string(),
    open_from: z.string().describe("The first moment that is still open."),
    closed_at: z.string(),
    closed_by: z.string(),
    forced: z.boolean().describe("Its checklist had not passed."),
    note: z.string().nullable(),
  })
  .meta({ id: "Closing" });
export type ClosingView = z.infer<typeof closingView>;

const { through, open_from, closed_at, closed_by, forced, note } = closings;
const FIELDS = { through, open_from, closed_at, closed_by, forced, note };

/** Latest first. */
export async function listClosings(
  db: Db,
  merchant: Merchant,
  { limit, cursor }: PageInput,
): Promise<Page<ClosingView>> {
  const before = readCursor(cursor, dayInput);
  const rows = await db
    .select(FIELDS)
    .from(closings)
    .where(and(eq(closings.merchant, merchant.id), before ? lt(through, before) : undefined))
    .orderBy(desc(through))
    .limit(limit + 1);
  return toPage(rows, limit, (closing) => closing.through);
}

/** Gives the day on which a moment counts. All that is dated in a closed period counts on the first open day. */
export async function openDayOf(db: Db, merchant: Merchant): Promise<(at: Instant) => Day> {
  const open_from = (await listClosings(db, merchant, { limit: 1 })).data[0]?.open_from ?? "";
  return (at) => dayOf(later(at, open_from), merchant.time_zone);
}

/** Gives a function that has the refusal for a moment in a closed period. */
export async function closingGuard({ tx, merchant }: Books): Promise<(moment: Instant) => Refusal | undefined> {
  const [last] = await tx.execute<{ through: string; open_from: string }>(
    sql`select through::text, open_from from closings where merchant = ${parameter(merchant.id)} order by open_from desc limit 1`,
  );
  return (moment) =>
    last && moment < toInstant(last.open_from)
      ? Refusal.field(422, "period_closed", "effective_at", say.period_closed({ through: last.through }))
      : undefined;
}

/** Closes the books through a day, for good. `left` is what the checklist still has. */
export function closePeriod(
  db: Db,
  caller: Caller,
  input: z.infer<typeof closingInput>,
  left: readonly Message[],
): Promise<ClosingView> {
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
      const [last] = (await listClosings(tx, merchant, { limit: 1 })).data;
      if (last && last.through >= input.through) {
        throw Refusal.field(409, "period_closed", "through", say.period_closed_already({ through: last.through }));
      }
      if (left.length && !input.force) throw new Refusal(409, "checklist_open", say.checklist_open({ left }));
      const [closing] = await tx
        .insert(closings)
        .values({
          merchant: merchant.id,
          through: input.through,
          open_from: endOf(input.through, merchant.time_zone),
          closed_by: caller.token,
          forced: left.length > 0,
          note: input.note,
        })
        .returning(FIELDS);
      return closing as ClosingView;
    },
  );
}

/** For postings: dated in a range, or on a first open day to which a closing may have moved them from there. */
export const isAround = (merchant: Merchant, from: Instant | SQL, to: Instant | SQL): SQL => sql`(
  effective_at >= ${from}::timestamptz and effective_at < ${to}::timestamptz
  or effective_at = any(array(select open_from from closings where merchant = ${merchant.id} and open_from >= ${to}::timestamptz)))`;
