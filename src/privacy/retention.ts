import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Finish, Job } from "../merchants/runs/runner.ts";
import { runs } from "../merchants/runs/schema.ts";
import type { Db } from "../platform/db/database.ts";
import { loggable } from "../platform/db/errors.ts";
import { dayOf } from "../platform/values/calendar.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import { EPOCH, type Instant } from "../platform/values/instant.ts";
import { type Loop, startLoop } from "../platform/values/loop.ts";
import { holdsData } from "./find.ts";
import { PLACES } from "./places.ts";
import { allowErasing, type PlaceRow, pagesOf, rewrite } from "./rows.ts";
import { scrub } from "./scrub.ts";

const DAY_MS = 86_400_000;
const LOOK_EVERY_MS = 1000;
/** Few enough that posting hardly waits. */
const ROWS_PER_TURN = 50;

interface Expiry {
  before: Instant;
  keep_identity: boolean;
}

/** Asks for one run a day for each merchant with a retention. A unique key makes it one among all servers. */
export function startRetention(
  merchants: readonly Merchant[],
  { db, log, clock }: { db: Db; log: Logger; clock: Clock },
): Loop {
  const lastAsked = new Map<Merchant, string>();
  async function ask(merchant: Merchant): Promise<void> {
    const occasion = `retention ${dayOf(new Date(clock()), merchant.time_zone)}`;
    if (!merchant.retention || lastAsked.get(merchant) === occasion) return;
    const { days, keep_identity } = merchant.retention;
    const input = JSON.stringify({ before: instantAt(clock() - days * DAY_MS), keep_identity } satisfies Expiry);
    await db
      .insert(runs)
      .values({ merchant: merchant.id, kind: "retention", input, requested_by: "daily", occasion })
      .onConflictDoNothing();
    lastAsked.set(merchant, occasion);
  }
  return startLoop(async () => {
    for (const merchant of merchants)
      await ask(merchant).catch((error: unknown) =>
        log.warn(loggable(error), "the retention's run could not be asked for"),
      );
    return LOOK_EVERY_MS;
  });
}

/** Up to when earlier runs have erased at least as much. */
async function doneUntil(db: Db, merchant: Merchant, { keep_identity }: Expiry): Promise<Instant> {
  const [done] = await db.execute<{ before: string | null }>(sql`
    select max(input::json ->> 'before') as before from runs
    where merchant = ${merchant.id} and kind = 'retention' and state = 'done' and (input::json ->> 'keep_identity')::boolean <= ${keep_identity}`);
  return done?.before ?? EPOCH;
}

/** Erases everyone from the rows that are older than the retention. */
export async function expire(db: Db, { run, merchant, report }: Job): Promise<Finish> {
  const expiry: Expiry = JSON.parse(run.input);
  const since = await doneUntil(db, merchant, expiry);
  const scrubbed = ({ row, place, is_held }: PlaceRow) => {
    const result = scrub(row, { person: null, keep_identity: expiry.keep_identity }, place.isForeign);
    return holdsData(result) && !is_held ? result.row : undefined;
  };
  let erased = 0;
  for (const place of PLACES) {
    const time = sql.raw(place.time);
    const isDue = sql`${time} < ${expiry.before} and ${time} >= ${place.isWrittenOnce ? since : EPOCH}`;
    for await (const page of pagesOf(db, merchant, place, isDue)) {
      for (const due = page.filter(scrubbed); due.length; ) {
        const turn = due.splice(0, ROWS_PER_TURN);
        await writeBooks(db, merchant, async (books) => {
          await allowErasing(books);
          for (const each of turn) await rewrite(books, each, scrubbed);
        });
        erased += turn.length;
      }
      report(`${place.table}: ${erased} rows so far`);
    }
  }
  const audited = { action: "erasure.retention", detail: `rows: ${erased}, from before ${expiry.before}` };
  if (erased) await writeOnce(db, { merchant, token: "retention" }, audited, async () => ({}));
  return { result: { erased } };
}
