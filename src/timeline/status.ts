import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { isOverdue } from "../commands/overdue.ts";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../platform/db/database.ts";
import { nullableWordingOutput, readMessage, type Wording } from "../platform/values/message.ts";

export const statusView = z
  .object({
    events: z.object({
      pending: z.int().describe("Stored, or asked to be replayed or reclassified, and not yet processed."),
      waiting: z.int(),
      dead: z.int(),
      oldest_pending_seconds: z.number().describe("Replays are not counted."),
    }),
    exceptions: z.object({ open: z.int() }),
    fetches: z.object({
      pending: z.int().describe("Payments that a gateway is still to be asked about."),
      last_error: nullableWordingOutput.describe("Why the oldest has not been answered."),
    }),
    commands: z.object({
      queued: z.int(),
      unknown: z.int(),
      overdue: z.int().describe("Unsent for 30 minutes, or accepted and unpaid for four days."),
      failed: z.int().describe("In the last seven days."),
      rejected: z.int().describe("In the last seven days."),
    }),
    batches: z.object({ awaiting_approval: z.int() }),
    notifications: z.object({ dead: z.int(), failing: z.int().describe("Failed twice or more, the dead ones too.") }),
    reconciliations: z.object({
      failed: z.array(z.string()).describe("The sources whose last run failed."),
      overdue: z.array(z.string()).describe("The sources that reconcile daily, and have had no good run for 36 hours."),
    }),
    alerts: z.object({
      unsent: z.int(),
      last_error: nullableWordingOutput.describe("Why the last one was not delivered."),
    }),
  })
  .meta({ id: "Status" });
export type StatusView = z.infer<typeof statusView>;

const count = (merchant: Merchant, table: string, condition: SQL) =>
  sql`(select count(*) from ${sql.raw(table)} where merchant = ${merchant.id} and ${condition})`;

function sourcesWhere(merchant: Merchant, condition: (lastRun: (state: SQL) => SQL) => SQL): SQL {
  const lastRun = (state: SQL) => sql`
    from runs where merchant = s.merchant and kind = 'reconciliation' and ${state} and input::json ->> 'source' = s.source
    order by id desc limit 1`;
  return sql`(select coalesce(json_agg(source order by source), '[]') from sources s where merchant = ${merchant.id} and ${condition(lastRun)})`;
}

/** The sources that should have been reconciled by now, as a JSON array. */
export const overdueSources = (merchant: Merchant): SQL =>
  sourcesWhere(
    merchant,
    (lastRun) => sql`case when daily_since is not null then
      greatest(daily_since, (select finished_at ${lastRun(sql`state = 'done'`)})) < now() - interval '36 hours' end`,
  );

export const failingNotifications = (merchant: Merchant): SQL =>
  count(merchant, "notifications", sql`failing_since is not null`);

export async function readStatus(db: Db, merchant: Merchant): Promise<StatusView> {
  const rows = (table: string, condition: SQL) => count(merchant, table, condition);
  const recent = sql`changed_at > now() - interval '7 days'`;
  const failedSources = sourcesWhere(
    merchant,
    (lastRun) => sql`(select state ${lastRun(sql`state <> 'running'`)}) = 'failed'`,
  );
  const [status] = await db.execute<StatusView>(sql`
    select json_build_object(
        'pending', count(*) + (
          select coalesce(sum((input::json ->> 'matched')::bigint), 0) from runs
          where merchant = ${merchant.id} and kind = 'reclassification' and state = 'running'), 'waiting', ${rows("event_outcomes", sql`status = 'waiting'`)}, 'dead', ${rows("event_outcomes", sql`status = 'dead'`)},
        'oldest_pending_seconds', coalesce(greatest(0, date_part('epoch', now() - min(queued_at) filter (where lane = 0))), 0)) as events,
      json_build_object('open', ${rows("exceptions", sql`resolved_at is null`)}) as exceptions,
      json_build_object(
        'pending', ${rows("fetches", sql`true`)},
        'last_error', (select last_error from fetches where merchant = ${merchant.id} order by id limit 1)) as fetches,
      json_build_object(
        'queued', ${rows("commands", sql`state = 'queued'`)}, 'unknown', ${rows("commands", sql`state = 'unknown'`)},
        'overdue', ${rows("commands", isOverdue)},
        'failed', ${rows("commands", sql`state = 'failed' and ${recent}`)},
        'rejected', ${rows("commands", sql`state = 'rejected' and ${recent}`)}) as commands,
      json_build_object('awaiting_approval', ${rows("batches", sql`approved_at is null and canceled_at is null`)}) as batches,
      json_build_object('dead', ${rows("notifications", sql`due_at is null`)}, 'failing', ${failingNotifications(merchant)}) as notifications,
      json_build_object('failed', ${failedSources}, 'overdue', ${overdueSources(merchant)}) as reconciliations,
      json_build_object(
        'unsent', ${rows("unsent_alerts", sql`true`)}, 'last_error', (select last_error from alert_schedules where merchant = ${merchant.id})) as alerts
    from inbox_queue where merchant = ${merchant.id}`);
  const { alerts, fetches, ...rest } = status as StatusView;
  const worded = <T extends { last_error: Wording | null }>(of: T): T => ({
    ...of,
    last_error: of.last_error && readMessage(String(of.last_error)),
  });
  return { ...rest, alerts: worded(alerts), fetches: worded(fetches) };
}
