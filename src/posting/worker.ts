import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { LANES } from "../inbox/schema.ts";
import { writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { describeError, isCanceled, isOutage, loggable } from "../platform/db/errors.ts";
import { type Loop, startLoop } from "../platform/values/loop.ts";
import { recordFailure } from "./failure.ts";
import { processEvents } from "./process.ts";
import { type Claimed, claim, isFullBatch, merchantsWithWork, tidyQueue } from "./queue.ts";

const MAX_BATCH = 2500;
/** How often to look for work that another server stored, or that has finished backing off. */
const POLL_MS = 250;
const UNTIL_WOKEN_MS = 3_600_000;
const TIDY_AFTER_EVENTS = 5000;
/** A batch of this size shows load, and then a short wait buys a larger batch for the same fixed cost. */
const GATHER_FROM_EVENTS = 16;
const GATHER_MS = 40;
const URGENT = { isUrgent: true };
/** No batch of one event needs this long, and a transaction that is silent for so long is ended. */
const OUT_OF_TIME_MS = 10_000;

export interface Worker {
  wake(merchant: string): void;
  stop(): Promise<void>;
}

export interface WorkerOptions {
  db: Db;
  log: Logger;
  merchants: Merchant[];
  /** Just before it looks for a merchant's work. Until then, a second wake changes nothing. */
  onLooking?(merchant: string): void;
  onPosted(merchant: string, oldestStoredAt: string): void;
}

/** Posts one merchant's events, a batch at a time, whenever it is woken. */
function startPosting(
  { db, log, onLooking, onPosted }: WorkerOptions,
  merchant: Merchant,
  onDone: (events: number) => void,
): Loop {
  let limit = MAX_BATCH;
  let isDue = false;

  /** A batch that fails is halved until the event at fault stands alone. Only then does it count, and in an outage only if it ran out of time. */
  async function runBatch(): Promise<"more" | number> {
    let claimed: Claimed[] = [];
    let added = 0;
    let began_ms = 0;
    try {
      await writeBooks(
        db,
        merchant,
        async (books) => {
          claimed = await claim(books, limit);
          began_ms = performance.now();
          added = await processEvents(books, claimed);
        },
        URGENT,
      );
    } catch (error) {
      const [only] = claimed;
      if (only) limit = Math.ceil(claimed.length / 2);
      const isOutOfTime = isCanceled(error) || performance.now() - began_ms >= OUT_OF_TIME_MS;
      if (!only || (isOutage(error) && !isOutOfTime)) throw error;
      if (claimed.length === 1) {
        log.error(
          { ...loggable(error), source: only.source, event_id: only.event_id },
          "an event could not be processed",
        );
        await writeBooks(db, merchant, (books) => recordFailure(books, only, describeError(error)), URGENT);
      }
      return "more";
    }
    const wasFull = isFullBatch(claimed, limit);
    limit = Math.min(limit * 2, MAX_BATCH);
    onDone(claimed.length);
    if (claimed[0]?.lane === LANES.live) onPosted(merchant.id, claimed[0].received_at);
    return wasFull || added ? "more" : claimed.length;
  }

  const loop = startLoop(async () => {
    if (!isDue) return UNTIL_WOKEN_MS;
    isDue = false;
    onLooking?.(merchant.id);
    try {
      const result = await runBatch();
      if (result === "more") isDue = true;
      else if (result >= GATHER_FROM_EVENTS) await sleep(GATHER_MS);
    } catch (error) {
      log.warn({ ...loggable(error), merchant: merchant.id }, "processing is paused, and will try again");
      await sleep(POLL_MS);
    }
    return 0;
  });
  return {
    stop: loop.stop,
    wake() {
      isDue = true;
      loop.wake();
    },
  };
}

/** Processes the inbox. Each merchant has a loop of its own, so that one that waits for its lock holds up no other. */
export function startWorker(options: WorkerOptions): Worker {
  const { db, log, merchants } = options;
  let untidy = 0;
  const count = (events: number) => {
    untidy += events;
  };
  const loops = new Map(merchants.map((merchant) => [merchant.id, startPosting(options, merchant, count)]));
  const wake = (merchant: string) => loops.get(merchant)?.wake();

  const poller = startLoop(async () => {
    try {
      for (const id of await merchantsWithWork(db, [...loops.keys()])) wake(id);
      if (untidy < TIDY_AFTER_EVENTS) return POLL_MS;
      untidy = 0;
      await tidyQueue(db);
    } catch (error) {
      log.warn(loggable(error), "processing is paused, and will try again");
    }
    return POLL_MS;
  });
  return { wake, stop: async () => void (await Promise.all([poller, ...loops.values()].map(({ stop }) => stop()))) };
}
