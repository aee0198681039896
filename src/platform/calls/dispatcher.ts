import { setMaxListeners } from "node:events";
import { type SQL, sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Db } from "../db/database.ts";
import { loggable } from "../db/errors.ts";
import { arrayOf } from "../db/rows.ts";
import { type Loop, startLoop } from "../values/loop.ts";

/** Longer than any call, so that only a dead worker's task is taken over. */
export const LEASE_MS = 30_000;
export const CALL_TIMEOUT_MS = 20_000;

const POLL_MS = 200;
const UNTIL_WOKEN_MS = 3_600_000;
const DRAIN_WITHIN_MS = 3000;

/**
 * The retry engine. `take` leases tasks that are due and commits; `attempt` makes the call outside any transaction, and
 * records what came of it and when the task is next due. A task whose attempt dies is due again when its lease ends.
 * An idle one sleeps until `wakeWhenDue` wakes it.
 */
export function startDispatcher<Task>(options: {
  log: Logger;
  width: number;
  take(room: number, stopping: AbortSignal): Promise<Task[]>;
  attempt(task: Task, signal: AbortSignal): Promise<void>;
}): Loop {
  const { log, width, take, attempt } = options;
  const inFlight = new Set<Promise<void>>();
  const cutter = new AbortController();
  setMaxListeners(2 * width, cutter.signal);

  const loop = startLoop(async (stopping) => {
    try {
      const tasks = inFlight.size < width ? await take(width - inFlight.size, stopping) : [];
      for (const task of tasks) {
        const flight = attempt(task, cutter.signal)
          .catch((error: unknown) => log.warn(loggable(error), "an attempt was not recorded, and will be made again"))
          .finally(() => {
            inFlight.delete(flight);
            loop.wake();
          });
        inFlight.add(flight);
      }
      return tasks.length ? 0 : UNTIL_WOKEN_MS;
    } catch (error) {
      if (!stopping.aborted) log.warn(loggable(error), "sending is paused, and will try again");
      return POLL_MS;
    }
  });

  return {
    wake: loop.wake,
    async stop() {
      await loop.stop();
      const deadline = setTimeout(() => cutter.abort(), DRAIN_WITHIN_MS);
      await Promise.all(inFlight);
      clearTimeout(deadline);
    },
  };
}

/**
 * Wakes the dispatchers that have work, with one query for all of them, so that idle ones cost nothing. `isDue` is a
 * condition on `owner`, the name that a dispatcher is listed under. Stopping this stops them too.
 */
export function wakeWhenDue(
  { db, log }: { db: Db; log: Logger },
  dispatchers: readonly (readonly [owner: string, Loop])[],
  isDue: () => SQL,
): Loop {
  const owners = [...new Set(dispatchers.map(([owner]) => owner))];
  const poller = startLoop(async (stopping) => {
    if (!owners.length) return UNTIL_WOKEN_MS;
    try {
      const rows = await db.execute(
        sql`select owner from unnest(${arrayOf(owners, "text")}) as owners (owner) where ${isDue()}`,
      );
      const due = new Set(rows.map(({ owner }) => owner));
      for (const [owner, dispatcher] of dispatchers) if (due.has(owner)) dispatcher.wake();
    } catch (error) {
      if (!stopping.aborted) log.warn(loggable(error), "sending is paused, and will try again");
    }
    return POLL_MS;
  });
  const all = [poller, ...dispatchers.map(([, dispatcher]) => dispatcher)];
  return { wake: poller.wake, stop: async () => void (await Promise.all(all.map(({ stop }) => stop()))) };
}
