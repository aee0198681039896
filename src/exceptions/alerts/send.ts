import { and, eq, lte, sql } from "drizzle-orm";
import type { Logger } from "pino";
import { alertSchedules, alerts } from "../../merchants/books/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { type Answer, type Call, failureOf, isSuccess, within } from "../../platform/calls/call.ts";
import { CALL_TIMEOUT_MS, LEASE_MS, startDispatcher, wakeWhenDue } from "../../platform/calls/dispatcher.ts";
import { LONG_WAIT_MS, retryAfterOf } from "../../platform/calls/retry.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Clock, instantAt } from "../../platform/values/clock.ts";
import type { Loop } from "../../platform/values/loop.ts";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";
import { type AlertGroup, alertText, MAX_LABELS } from "./text.ts";

/** The pause after each message of a storm, or each failed try. What happens during a pause is told in one message. */
const PAUSES_S = [5, 10, 20, 60, 300];
/** A storm is over when nothing has come for this long after a pause. */
const CALM_MS = 30_000;

type Task = { streak: number; groups: (AlertGroup & { last_id: number })[] };

function post(call: Call, url: string, text: string, stopping?: AbortSignal): Promise<Answer> {
  const request = {
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text }),
    ignoresAnswerBody: true,
  };
  return within(CALL_TIMEOUT_MS, stopping, (signal) => call(url, { method: "POST", ...request, signal }));
}

const errorOf = (answer: Answer): Message | null => (isSuccess(answer) ? null : failureOf(answer));

export async function sendTestAlert(call: Call, { id, alert_url }: Merchant): Promise<{ sent: boolean }> {
  if (!alert_url) throw new Refusal(422, "alerts_not_configured", say.alerts_not_configured());
  const error = errorOf(await post(call, alert_url, `Asiento, merchant ${id}\nThis is a test. Alerts arrive here.`));
  if (error) throw new Refusal(502, "alert_not_delivered", say.alert_not_delivered({ error }));
  return { sent: true };
}

type Alerting = { db: Db; log: Logger; clock: Clock; call: Call };

export function startAlerting(merchants: readonly Merchant[], options: Alerting): Loop {
  const dispatchers = merchants.flatMap((merchant): [string, Loop][] =>
    merchant.alert_url ? [[merchant.id, alertFor(merchant, merchant.alert_url, options)]] : [],
  );
  return wakeWhenDue(options, dispatchers, () => sql`(select true from unsent_alerts where merchant = owner limit 1)`);
}

/** Delivers a merchant's alerts at least once, one message at a time among all servers. */
function alertFor(merchant: Merchant, url: string, options: Alerting): Loop {
  const { db, log, clock, call } = options;
  const isOurs = eq(alertSchedules.merchant, merchant.id);

  async function take(): Promise<Task[]> {
    const now_ms = clock();
    const [due] = await db.execute(sql`
      select from unsent_alerts where merchant = ${merchant.id}
        and not exists (select from alert_schedules where merchant = ${merchant.id} and next_at > ${instantAt(now_ms)}) limit 1`);
    if (!due) return [];
    return db.transaction(async (tx) => {
      const [lease] = await tx.execute<{ streak: number }>(sql`
        insert into alert_schedules as s (merchant, next_at) values (${merchant.id}, ${instantAt(now_ms + LEASE_MS)})
        on conflict (merchant) do update
        set next_at = excluded.next_at, streak = case when s.next_at < ${instantAt(now_ms - CALM_MS)} then 0 else s.streak end
        where s.next_at <= ${instantAt(now_ms)} returning streak`);
      if (!lease) return [];
      const groups = await tx.execute<{ [K in keyof Task["groups"][number]]: Task["groups"][number][K] }>(sql`
        select kind, count(*)::int, max(id)::float8 as last_id, to_json((array_agg(label order by id))[1:${sql.raw(`${MAX_LABELS}`)}]) as labels
        from unsent_alerts where merchant = ${merchant.id} group by kind order by min(id)`);
      return groups.length ? [{ streak: lease.streak, groups }] : [];
    });
  }

  async function attempt({ streak, groups }: Task, stopping: AbortSignal): Promise<void> {
    const answer = await post(call, url, alertText(merchant.id, groups), stopping);
    const last_error = errorOf(answer);
    if (last_error)
      log.warn({ merchant: merchant.id, error: last_error }, "an alert was not delivered, and will be sent again");
    const pause_ms = (PAUSES_S[Math.min(streak, PAUSES_S.length - 1)] ?? 0) * 1000;
    const next_at = instantAt(
      Math.max(clock() + pause_ms, Math.min(retryAfterOf(answer, clock()), clock() + LONG_WAIT_MS)),
    );
    // Alerts are queued under the merchant's lock, so none with a lower id can still appear.
    const wasTold = and(
      eq(alerts.merchant, merchant.id),
      lte(alerts.id, Math.max(...groups.map(({ last_id }) => last_id))),
    );
    await db.transaction(async (tx) => {
      if (!last_error) await tx.delete(alerts).where(wasTold);
      await tx
        .update(alertSchedules)
        .set({ next_at, streak: streak + 1, last_error })
        .where(isOurs);
    });
  }

  return startDispatcher({ log, width: 1, take, attempt });
}
