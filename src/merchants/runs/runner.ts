import { and, eq, inArray, sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Db } from "../../platform/db/database.ts";
import { describeError, isOutage, loggable } from "../../platform/db/errors.ts";
import { type Loop, startLoop } from "../../platform/values/loop.ts";
import { type Message, toStored, verbatim } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import { writeBooks } from "../books/write.ts";
import type { Merchant } from "../merchant.ts";
import { say } from "../messages.ts";
import type { Run } from "./runs.ts";
import { type RunKind, runs } from "./schema.ts";

const LEASE = sql`now() + interval '20 seconds'`;
const HEARTBEAT_MS = 500;
const POLL_MS = 500;
const MAX_TRIES = 5;
/** Runs that go at once are of different merchants or sources, so a slow provider delays only its own. */
const RUNS_AT_ONCE = 4;

export interface Job {
  run: Run;
  merchant: Merchant;
  /** Aborts when the server stops, another has taken the run, or a person cancels it. */
  signal: AbortSignal;
  /** Says how far it has come. Throws when it should stop. */
  report(progress: string): void;
}

export interface Finish {
  result: object;
  /** It could not do all of its work. */
  error?: Message | undefined;
}

async function claim(db: Db, kind: RunKind, merchants: readonly Merchant[]): Promise<Run | undefined> {
  const isFree = sql`state = 'running' and (lease_until is null or lease_until < now())`;
  const [run] = await db
    .update(runs)
    .set({ tries: sql`tries + 1`, lease_until: LEASE })
    .where(sql`${isFree} and (merchant, id) = (
      select merchant, id from (
        select distinct on (merchant, input::json ->> 'source') * from runs
        where kind = ${kind} and state = 'running' and ${inArray(
          runs.merchant,
          merchants.map(({ id }) => id),
        )} order by merchant, input::json ->> 'source', id
      ) oldest where ${isFree} order by id limit 1)`)
    .returning();
  return run;
}

/** Takes up the runs of one kind. A run whose server dies starts again on any other, so `work` must be safe to repeat. */
export function startRunner(options: {
  db: Db;
  log: Logger;
  merchants: readonly Merchant[];
  kind: RunKind;
  work(job: Job): Promise<Finish>;
}): Pick<Loop, "stop"> {
  const { db, log, merchants, kind, work } = options;

  async function carry(run: Run, stopping: AbortSignal): Promise<void> {
    const merchant = merchants.find(({ id }) => id === run.merchant) as Merchant;
    const write = (values: Parameters<ReturnType<typeof db.update<typeof runs>>["set"]>[0], tx = db) =>
      tx
        .update(runs)
        .set(values)
        .where(
          and(
            eq(runs.merchant, run.merchant),
            eq(runs.id, run.id),
            eq(runs.tries, run.tries),
            eq(runs.state, "running"),
          ),
        );
    async function finish({ result, error }: Partial<Finish>): Promise<unknown> {
      const ending = { result: toStored(result), progress: null, finished_at: sql`now()` };
      if (!error) return write({ ...ending, state: "done" });
      return writeBooks(db, merchant, async ({ tx, trouble }) => {
        const { count } = await write({ ...ending, state: "failed", error }, tx);
        if (count && kind === "reconciliation") trouble.push({ kind: "reconciliation_failed", label: `#${run.id}` });
      });
    }
    if (run.tries > MAX_TRIES) return void (await finish({ error: say.run_interrupted({ times: MAX_TRIES }) }));

    const stopper = new AbortController();
    const stop = () => stopper.abort();
    stopping.addEventListener("abort", stop);
    let progress = "starting";
    const heartbeat = startLoop(async () => {
      const renewed = await write({ lease_until: LEASE, progress }).catch(() => undefined);
      if (renewed?.count === 0) stop();
      return HEARTBEAT_MS;
    });
    const report = (text: string) => {
      stopper.signal.throwIfAborted();
      progress = text;
    };
    try {
      await finish(await work({ run, merchant, signal: stopper.signal, report }).finally(heartbeat.stop));
    } catch (error) {
      if (stopper.signal.aborted || isOutage(error)) return void (await write({ lease_until: null }));
      if (!(error instanceof Refusal)) log.error({ ...loggable(error), kind, id: run.id }, "a run failed");
      await finish({ error: error instanceof Refusal ? error.reason : verbatim(storable(describeError(error), 2000)) });
    } finally {
      stopping.removeEventListener("abort", stop);
    }
  }

  async function turn(stopping: AbortSignal): Promise<number> {
    try {
      const run = await claim(db, kind, merchants);
      if (run) await carry(run, stopping);
      return run ? 0 : POLL_MS;
    } catch (error) {
      log.warn({ ...loggable(error), kind }, "runs are paused, and will try again");
      return POLL_MS;
    }
  }
  const lanes = merchants.flatMap(({ sources }) => [
    undefined,
    ...[...sources.values()].filter(({ api }) => api && kind === "reconciliation").slice(1),
  ]);
  const loops = lanes.slice(0, RUNS_AT_ONCE).map(() => startLoop(turn));
  return { stop: async () => void (await Promise.all(loops.map(({ stop }) => stop()))) };
}
