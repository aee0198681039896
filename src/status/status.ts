import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { isOverdue, isUnposted } from "../commands/overdue.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { toInstant } from "../platform/values/instant.ts";
import { nullableWordingOutput, readMessage, type Wording } from "../platform/values/message.ts";

const BEHIND_AFTER_S = 60;

type Figures = z.infer<typeof figuresView>;

/** Each way in which something can be stuck, with how many things are. */
const STUCK = {
  events_behind: ({ events }) => (events.oldest_pending_seconds > BEHIND_AFTER_S ? events.pending : 0),
  events_dead: ({ events }) => events.dead,
  signatures_failing: ({ signature_failures }) =>
    signature_failures.reduce((sum, { count, is_recent }) => sum + (is_recent ? count : 0), 0),
  fetches_failing: ({ fetches }) => (fetches.last_error ? fetches.pending : 0),
  exceptions_open: ({ exceptions }) => exceptions.open,
  refunds_waiting: ({ refunds }) => refunds.dismissed_and_waiting,
  batches_waiting: ({ batches }) => batches.awaiting_approval,
  parties_waiting: ({ parties }) => parties.awaiting_approval,
  commands_unknown: ({ commands }) => commands.unknown,
  commands_unposted: ({ commands }) => commands.unposted,
  commands_delayed: ({ commands }) => commands.delayed,
  commands_overdue: ({ commands }) => commands.overdue,
  pushes_failing: ({ notifications }) => notifications.retrying + notifications.dead,
  reconciliations_failed: ({ reconciliations }) => reconciliations.failed.length,
  reconciliations_overdue: ({ reconciliations }) => reconciliations.overdue.length,
  alerts_failing: ({ alerts }) => (alerts.last_error ? alerts.unsent : 0),
} satisfies Record<string, (figures: Figures) => number>;

export type Stuck = keyof typeof STUCK;

const figuresView = z.object({
  signature_failures: z
    .array(
      z.object({
        source: z.string(),
        cause: z.string(),
        count: z.int(),
        last_at: z.string(),
        is_recent: z.boolean().describe("The last was within the hour."),
      }),
    )
    .describe("Deliveries that any server refused in the last day."),
  events: z.object({
    pending: z.int().describe("Stored, or asked to be replayed or reclassified, and not yet processed."),
    waiting: z.int(),
    dead: z.int(),
    oldest_pending_seconds: z.number().describe("Replays are not counted."),
  }),
  exceptions: z.object({ open: z.int() }),
  refunds: z.object({ dismissed_and_waiting: z.int().describe("Not in the books, and with no open exception.") }),
  fetches: z.object({
    pending: z.int().describe("Payments that a gateway is still to be asked about."),
    last_error: nullableWordingOutput.describe("Why the oldest has not been answered."),
  }),
  commands: z.object({
    queued: z.int(),
    delayed: z.int().describe("Queued, and waiting for a retry or for the end of a Retry-After."),
    unknown: z.int(),
    unposted: z.int().describe("Marked as paid, and with no journal."),
    overdue: z.int().describe("Unsent for 30 minutes, or accepted and unpaid for four days."),
    failed: z.int().describe("In the last seven days."),
    rejected: z.int().describe("In the last seven days."),
  }),
  batches: z.object({ awaiting_approval: z.int() }),
  parties: z.object({ awaiting_approval: z.int().describe("Changes that wait for a second person.") }),
  notifications: z.object({
    dead: z.int(),
    retrying: z.int().describe("Failed at least once, and to be tried again."),
    failing: z.int().describe("Failed twice or more, the dead ones too."),
  }),
  reconciliations: z.object({
    failed: z.array(z.string()).describe("The sources whose last run failed."),
    overdue: z.array(z.string()).describe("The sources that reconcile daily, and have had no good run for 36 hours."),
  }),
  alerts: z.object({
    unsent: z.int(),
    last_error: nullableWordingOutput.describe("Why the last one was not delivered."),
  }),
});

export const statusView = figuresView
  .extend({
    stuck: z
      .array(z.object({ what: z.enum(Object.keys(STUCK) as Stuck[]), count: z.int() }))
      .describe("What is stuck or waits for a person. Empty when nothing does."),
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
  const isDelayed = sql`state = 'queued' and (last_result is not null
    or exists (select from credential_paces where fingerprint = commands.credential and held_until > now()))`;
  const [status] = await db.execute<Figures>(sql`
    select json_build_object(
        'pending', count(*) + (
          select coalesce(sum(greatest(1, (input::json ->> 'matched')::bigint)), 0) from runs
          where merchant = ${merchant.id} and kind in ('reclassification', 'voiding') and state = 'running'), 'waiting', ${rows("event_outcomes", sql`status = 'waiting'`)}, 'dead', ${rows("event_outcomes", sql`status = 'dead'`)},
        'oldest_pending_seconds', coalesce(greatest(0, date_part('epoch', now() - min(queued_at) filter (where lane = 0))), 0)) as events,
      json_build_object('open', ${rows("exceptions", sql`resolved_at is null`)}) as exceptions,
      json_build_object('dismissed_and_waiting', greatest(0, ${rows("event_outcomes", sql`status = 'waiting'`)}
        - ${rows("exceptions", sql`resolved_at is null and kind = 'refund_waiting'`)})) as refunds,
      json_build_object(
        'pending', ${rows("fetches", sql`true`)},
        'last_error', (select last_error from fetches where merchant = ${merchant.id} order by id limit 1)) as fetches,
      json_build_object(
        'queued', ${rows("commands", sql`state = 'queued'`)}, 'delayed', ${rows("commands", isDelayed)},
        'unknown', ${rows("commands", sql`state = 'unknown' and link_state is null`)},
        'overdue', ${rows("commands", isOverdue)}, 'unposted', ${rows("commands", isUnposted)},
        'failed', ${rows("commands", sql`state = 'failed' and link_state is null and ${recent}`)},
        'rejected', ${rows("commands", sql`state = 'rejected' and ${recent}`)}) as commands,
      json_build_object('awaiting_approval', ${rows("batches", sql`approved_at is null and canceled_at is null`)}) as batches,
      json_build_object('awaiting_approval', ${rows("parties", sql`expected_payee is not null`)}) as parties,
      json_build_object(
        'dead', ${rows("notifications", sql`due_at is null`)},
        'retrying', ${rows("notifications", sql`due_at is not null and last_error is not null`)},
        'failing', ${failingNotifications(merchant)}
      ) as notifications,
      (select coalesce(json_agg(failure order by last_at desc), '[]') from (
        select source, cause, count, last_at, last_at > now() - interval '1 hour' as is_recent
        from signature_failures where merchant = ${merchant.id} and last_at > now() - interval '1 day') failure
      ) as signature_failures,
      json_build_object('failed', ${failedSources}, 'overdue', ${overdueSources(merchant)}) as reconciliations,
      json_build_object(
        'unsent', ${rows("unsent_alerts", sql`true`)}, 'last_error', (select last_error from alert_schedules where merchant = ${merchant.id})) as alerts
    from inbox_queue where merchant = ${merchant.id}`);
  const { alerts, fetches, signature_failures, ...rest } = status as Figures;
  const worded = <T extends { last_error: Wording | null }>(of: T): T => ({
    ...of,
    last_error: of.last_error && readMessage(String(of.last_error)),
  });
  const figures = {
    ...rest,
    alerts: worded(alerts),
    fetches: worded(fetches),
    signature_failures: signature_failures.map((each) => ({ ...each, last_at: toInstant(each.last_at) })),
  };
  const stuck = Object.entries(STUCK).map(([what, countOf]) => ({ what: what as Stuck, count: countOf(figures) }));
  return { ...figures, stuck: stuck.filter(({ count }) => count) };
}
