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
  })
  .meta({ id: "Status" });
export type StatusView = z.infer<typeof statusView>;

export async function readStatus(db: Db, merchant: Merchant): Promise<StatusView> {
  const count = (status: string) =>
    sql`(select count(*)::int from event_outcomes where merchant = ${merchant.id} and status = ${status})`;
  const [row] = await db.execute<StatusView["events"] & StatusView["exceptions"]>(sql`
    select count(*)::int as pending, ${count("waiting")} as waiting, ${count("dead")} as dead,
      coalesce(greatest(0, date_part('epoch', now() - min(queued_at) filter (where lane = 0))), 0) as oldest_pending_seconds,
      (select count(*)::int from exceptions where merchant = ${merchant.id} and resolved_at is null) as open
    from inbox_queue where merchant = ${merchant.id}`);
  const { open, ...events } = row as NonNullable<typeof row>;
  return { events, exceptions: { open } };
}
