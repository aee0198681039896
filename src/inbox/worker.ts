import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { tryWriteBooks, writeBooks } from "../books/write.ts";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";
import { describeError, isOutage, loggable } from "../db/errors.ts";
import { startLoop } from "../values/loop.ts";
import { recordFailure } from "./failure.ts";
import type { FreshEvents } from "./fresh.ts";
import { processEvents } from "./process.ts";
import { type Claimed, claim, isFullBatch, merchantsWithWork, tidyQueue } from "./queue.ts";
import { LANES } from "./schema.ts";

const MAX_BATCH = 1000;
/** How often to look for work that another server stored, or that has finished backing off. */
const POLL_MS = 250;
const BUSY_RETRY_MS = 10;
const TIDY_AFTER_EVENTS = 20_000;
/** A batch of this size shows load, and then a short wait buys a larger batch for the same fixed cost. */
const GATHER_FROM_EVENTS = 16;
const GATHER_MS = 40;

export interface Worker {
  wake(merchant: string): void;
  stop(): Promise<void>;
}

/** Processes the inbox: one batch for each merchant that has work, in turn. */
export function startWorker(options: {
  db: Db;
  log: Logger;
  merchants: Merchant[];
  fresh: FreshEvents;
  onPosted(merchant: Merchant, oldestStoredAt: string): void;
}): Worker {
  const { db, log, merchants, fresh, onPosted } = options;
  const due = new Set<string>();
  const limits = new Map<string, number>();
  let [polledAt, untidy] = [Number.NEGATIVE_INFINITY, 0];

  /** A batch that fails is halved until the event at fault stands alone. Only then, and never in an outage, does it count. */
  async function runBatch(merchant: Merchant): Promise<"more" | "busy" | number> {
    const limit = limits.get(merchant.id) ?? MAX_BATCH;
    let claimed: Claimed[] = [];
    try {
      const result = await tryWriteBooks(db, merchant, async (books) => {
        claimed = await claim(books, limit, fresh);
        await processEvents(books, claimed);
      });
      if (result === "busy") return result;
    } catch (error) {
      const [only] = claimed;
      if (only) limits.set(merchant.id, Math.ceil(claimed.length / 2));
      if (!only || isOutage(error)) throw error;
      if (claimed.length === 1) {
        log.error(
          { ...loggable(error), source: only.source, event_id: only.event_id },
          "an event could not be processed",
        );
        await writeBooks(db, merchant, (books) => recordFailure(books, only, describeError(error)));
      }
      return "more";
    }
    limits.set(merchant.id, Math.min(limit * 2, MAX_BATCH));
    untidy += claimed.length;
    if (claimed[0]?.lane === LANES.live) onPosted(merchant, claimed[0].queued_at);
    return isFullBatch(claimed, limit) ? "more" : claimed.length;
  }

  async function turn(): Promise<number> {
    if (performance.now() - polledAt >= POLL_MS) {
      polledAt = performance.now();
      for (const id of await merchantsWithWork(
        db,
        merchants.map(({ id }) => id),
      ))
        due.add(id);
    }
    const results = [];
    for (const merchant of merchants) {
      if (!due.delete(merchant.id)) continue;
      const result = await runBatch(merchant);
      if (typeof result === "string") due.add(merchant.id);
      results.push(result);
    }
    if (untidy >= TIDY_AFTER_EVENTS) {
      untidy = 0;
      await tidyQueue(db);
    }
    if (results.includes("more")) return 0;
    if (results.some((result) => Number(result) >= GATHER_FROM_EVENTS)) await sleep(GATHER_MS);
    else if (results.includes("busy")) await sleep(BUSY_RETRY_MS);
    return due.size ? 0 : POLL_MS;
  }

  const loop = startLoop(() =>
    turn().catch(async (error: unknown) => {
      log.warn(loggable(error), "processing is paused, and will try again");
      await sleep(POLL_MS);
      return 0;
    }),
  );
  return {
    wake(merchant) {
      due.add(merchant);
      loop.wake();
    },
    stop: loop.stop,
  };
}
