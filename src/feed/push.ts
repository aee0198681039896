import { and, eq, sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Merchant } from "../merchants/merchant.ts";
import { type Call, failureOf, isSuccess, within } from "../platform/calls/call.ts";
import { LEASE_MS, startDispatcher, wakeWhenDue } from "../platform/calls/dispatcher.ts";
import { retryAt } from "../platform/calls/retry.ts";
import type { Db } from "../platform/db/database.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import type { Loop } from "../platform/values/loop.ts";
import { webhooksOf } from "../providers/registry.ts";

import { type ChangeView, changesAt, headOf } from "./changes.ts";
import { notifications } from "./schema.ts";

const HOUR = 3600;
const RETRIES_S = [5, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
/** Whatever a Retry-After says. */
const LONGEST_WAIT_MS = 25 * HOUR * 1000;
const CALLS_AT_ONCE = 16;
const QUEUE_AT_A_TIME = 500;

type Task = { position: number; tries: number; change: ChangeView | undefined };

/** Pushing begins at the end of the feed, so that turning it on does not ship every old order again. */
export async function registerPushing(db: Db, merchant: Merchant): Promise<void> {
  if (merchant.notify)
    await db.execute(
      sql`insert into push_cursors (merchant, position) values (${merchant.id}, ${headOf(merchant)}) on conflict do nothing`,
    );
}

async function queueNext(db: Db, merchant: Merchant, now: string): Promise<number> {
  const { count } = await db.execute(sql`
    with old as (
      select position from push_cursors where merchant = ${merchant.id} and position < ${headOf(merchant)} for update skip locked
    ), moved as (
      update push_cursors c set position = least(old.position + ${QUEUE_AT_A_TIME}, ${headOf(merchant)}) from old
      where merchant = ${merchant.id} returning old.position + 1 as first, c.position as last
    )
    insert into notifications (merchant, position, due_at) select ${merchant.id}, generate_series(first, last), ${now} from moved`);
  return count;
}

type Pushing = { db: Db; log: Logger; clock: Clock; timeout_ms: number; call: Call };

export function startPushing(merchants: readonly Merchant[], options: Pushing): Loop {
  const dispatchers = merchants.flatMap((merchant): [string, Loop][] =>
    merchant.notify ? [[merchant.id, pushFor(merchant, merchant.notify, options)]] : [],
  );
  return wakeWhenDue(
    options,
    dispatchers,
    () => sql`
    (select true from notifications where merchant = owner and due_at <= ${instantAt(options.clock())} limit 1)
    or (select position from push_cursors where merchant = owner) < (select max(last_position) from change_sets where merchant = owner)`,
  );
}

function pushFor(merchant: Merchant, notify: NonNullable<Merchant["notify"]>, options: Pushing): Loop {
  const { db, log, clock, timeout_ms, call } = options;

  async function take(room: number): Promise<Task[]> {
    const now_ms = clock();
    const leased = await db.execute<Omit<Task, "change">>(sql`
      update notifications set tries = tries + 1, due_at = ${instantAt(now_ms + LEASE_MS)}
      where merchant = ${merchant.id} and position = any(array(
        select position from notifications where merchant = ${merchant.id} and due_at <= ${instantAt(now_ms)}
        order by due_at, position limit ${room} for update skip locked))
      returning position::float8, tries`);
    if (!leased.length) return (await queueNext(db, merchant, instantAt(now_ms))) ? take(room) : [];
    const changes = await changesAt(
      db,
      merchant,
      leased.map(({ position }) => position),
    );
    return leased
      .map((task) => ({ ...task, change: changes.get(task.position) }))
      .sort((a, b) => a.position - b.position);
  }

  const attempt = async ({ position, tries, change }: Task, stopping: AbortSignal): Promise<void> => {
    const body = Buffer.from(JSON.stringify(change));
    const signed = { id: change?.id ?? "", time: String(Math.floor(Date.now() / 1000)) };
    const signatures = notify.secrets.map((secret) => webhooksOf("standard").sign(secret, body, signed).headers);
    const headers = {
      ...signatures[0],
      "webhook-signature": signatures.map((each) => each["webhook-signature"]).join(" "),
      "content-type": "application/json",
    };
    const answer = await within(timeout_ms, stopping, (signal) =>
      call(notify.url, { method: "POST", headers, body, signal, ignoresAnswerBody: true }),
    );

    const isThis = and(eq(notifications.merchant, merchant.id), eq(notifications.position, position));
    if (isSuccess(answer)) return void (await db.delete(notifications).where(isThis));
    const next_ms = retryAt(RETRIES_S, tries, answer, clock());
    await db
      .update(notifications)
      .set({
        due_at: next_ms ? instantAt(Math.min(next_ms, clock() + LONGEST_WAIT_MS)) : null,
        last_error: failureOf(answer),
        failing_since: tries > 1 ? sql`coalesce(failing_since, now())` : undefined,
      })
      .where(and(isThis, eq(notifications.tries, tries)));
  };

  return startDispatcher({ log, width: CALLS_AT_ONCE, take, attempt });
}
