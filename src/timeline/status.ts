import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";

export const statusView = z
  .object({
    events: z.object({
      pending: z.int().describe("Stored, or asked to be replayed, and not yet processed."),
      waiting: z.int(),
      dead: z.int(),
      oldest_pending_seconds: z.number().describe("Replays are not counted."),
    }),
    exceptions: z.object({ open: z.int() }),
    commands: z.object({ queued: z.int(), unknown: z.int() }),
    notifications: z.object({ dead: z.int() }),
  })
  .meta({ id: "Status" });
export type StatusView = z.infer<typeof statusView>;

export async function readStatus(db: Db, merchant: Merchant): Promise<StatusView> {
  const count = (table: string, condition: string) =>
    sql`(select count(*) from ${sql.raw(table)} where merchant = ${merchant.id} and ${sql.raw(condition)})`;
  const [status] = await db.execute<StatusView>(sql`
    select json_build_object(
        'pending', count(*), 'waiting', ${count("event_outcomes", "status = 'waiting'")}, 'dead', ${count("event_outcomes", "status = 'dead'")},
        'oldest_pending_seconds', coalesce(greatest(0, date_part('epoch', now() - min(queued_at) filter (where lane = 0))), 0)) as events,
      json_build_object('open', ${count("exceptions", "resolved_at is null")}) as exceptions,
      json_build_object('queued', ${count("commands", "state = 'queued'")}, 'unknown', ${count("commands", "state = 'unknown'")}) as commands,
      json_build_object('dead', ${count("notifications", "due_at is null")}) as notifications
    from inbox_queue where merchant = ${merchant.id}`);
  return status as StatusView;
}
