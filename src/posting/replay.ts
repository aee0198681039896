import { and, desc, sql } from "drizzle-orm";
import { z } from "zod";
import { eventFilter, matching, withOutcome } from "../inbox/events.ts";
import { eventOutcomes, inboxEvents, LANES } from "../inbox/schema.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";

/** Strict, because a misspelt filter would otherwise replay everything. */
export const replayInput = z.strictObject({ ...eventFilter.shape, dry_run: z.boolean().default(false) });

export const replayView = z.object({ matched: z.int(), dry_run: z.boolean() });

/** Small enough that the embedded database's one connection is soon free for deliveries. */
const PAGE = 2000;

/** Queues the events that match, oldest first, behind all live ones. Events that arrive meanwhile are not included. */
export async function replay(
  db: Db,
  caller: Caller,
  input: z.infer<typeof replayInput>,
): Promise<z.infer<typeof replayView>> {
  const { dry_run, ...filter } = input;
  let isFirst = false;
  if (!dry_run) {
    // Queueing takes many statements, so only the request is recorded under the key. A repeat then merely counts.
    await writeOnce(db, caller, { action: "events.replay", detail: JSON.stringify(filter) }, async () => {
      isFirst = true;
      return {};
    });
  }
  const { merchant } = caller;
  const { where, time, seq } = matching(merchant, input);
  const select = () =>
    db
      .select({
        time: sql<string>`${time}`.as("time"),
        seq: sql<string>`${seq}`.as("seq"),
        size: sql`octet_length(${inboxEvents.body})`.as("size"),
      })
      .from(inboxEvents)
      .leftJoin(eventOutcomes, withOutcome);
  const [newest] = await select().where(where).orderBy(desc(time), desc(seq)).limit(1);

  let matched = 0;
  let last: { time: string; seq: string; count: number } | undefined;
  while (newest) {
    const range = and(
      sql`(${time}, ${seq}) <= (${newest.time}, ${newest.seq})`,
      last && sql`(${time}, ${seq}) > (${last.time}, ${last.seq})`,
    );
    [last] = await db.execute<NonNullable<typeof last>>(sql`
      with page as ${select().where(and(where, range)).orderBy(time, seq).limit(PAGE)},
      queued as (
        insert into inbox_queue (merchant, lane, event_seq, size_bytes)
        select ${merchant.id}, ${LANES.replay}, seq, size from page where ${isFirst} order by time, seq
      )
      select time, seq, count(*) over ()::int as count from page order by time desc, seq desc limit 1`);
    matched += last?.count ?? 0;
    if (last?.count !== PAGE) break;
  }
  return { matched, dry_run: input.dry_run };
}
