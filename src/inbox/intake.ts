import type { Logger } from "pino";
import type { Db } from "../platform/db/database.ts";
import { causeOfOutage, isLostRace, isOutage, loggable } from "../platform/db/errors.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import { type Delivery, type Receipt, storeDeliveries } from "./store.ts";

const MAX_IN_FLIGHT = 2048;
const MAX_IN_FLIGHT_BYTES = 32 * 2 ** 20;
const MAX_BATCH_BYTES = 2 * 2 ** 20;
/** Shorter than the driver's own timeout: a commit that the driver cancels may not have reached a standby. */
const ANSWER_WITHIN_MS = 4000;

interface Waiter {
  delivery: Delivery;
  since_ms: number;
  resolve(receipt: Receipt): void;
  reject(refusal: Refusal): void;
}

export interface Intake {
  /** Resolves after the commit, or rejects with a 503. */
  receive(delivery: Delivery): Promise<Receipt>;
  stop(): void;
}

const MAX_RACES = 5;

const notStored = (error?: unknown) =>
  new Refusal(503, "database_unavailable", say.delivery_not_stored({ cause: causeOfOutage(error) }));

/** Group commit: a lone delivery is stored at once, and whatever arrives during a commit forms the next batch. */
export function startIntake(options: { db: Db; log: Logger; onStored(merchant: string): void }): Intake {
  const { db, log, onStored } = options;
  const waiting: Waiter[] = [];
  let storing: Waiter[] = [];
  let bytesHeld = 0;
  let isFlushing = false;

  async function store(batch: Waiter[], races = 0): Promise<void> {
    try {
      const deliveries = batch.map(({ delivery }) => delivery);
      const receipts = await storeDeliveries(db, deliveries);
      const withWork = new Set<string>();
      for (const [index, receipt] of receipts.entries()) {
        const { resolve, delivery } = batch[index] as Waiter;
        resolve(receipt);
        if (receipt !== "duplicate") withWork.add(delivery.merchant);
      }
      for (const merchant of withWork) onStored(merchant);
    } catch (error) {
      if (isLostRace(error) && races < MAX_RACES) return store(batch, races + 1);
      if (batch.length > 1 && !isOutage(error)) {
        // Halves, until the delivery that the database refuses stands alone.
        const middle = batch.length >> 1;
        await store(batch.slice(0, middle));
        return store(batch.slice(middle));
      }
      log.error({ ...loggable(error), deliveries: batch.length }, "deliveries could not be stored");
      for (const { reject } of batch) reject(notStored(error));
    }
  }

  function release(waiters: Waiter[]): void {
    for (const { delivery } of waiters) bytesHeld -= delivery.body.length;
  }

  async function flush(): Promise<void> {
    while (waiting.length) {
      let count = 0;
      let bytes = 0;
      while (count < waiting.length && bytes < MAX_BATCH_BYTES) bytes += waiting[count++]?.delivery.body.length ?? 0;
      storing = waiting.splice(0, count);
      await store(storing);
      release(storing);
      storing = [];
    }
    isFlushing = false;
  }

  const sweeper = setInterval(() => {
    const isLate = ({ since_ms }: Waiter) => performance.now() - since_ms > ANSWER_WITHIN_MS;
    const dropped = waiting.splice(0, waiting.findLastIndex(isLate) + 1);
    release(dropped);
    for (const { reject } of [...storing.filter(isLate), ...dropped]) reject(notStored());
  }, 250).unref();

  return {
    receive: (delivery) =>
      new Promise((resolve, reject) => {
        if (
          waiting.length + storing.length >= MAX_IN_FLIGHT ||
          bytesHeld + delivery.body.length > MAX_IN_FLIGHT_BYTES
        ) {
          throw new Refusal(503, "overloaded", say.too_many_deliveries());
        }
        bytesHeld += delivery.body.length;
        waiting.push({ delivery, since_ms: performance.now(), resolve, reject });

        if (isFlushing) return;
        isFlushing = true;
        // After the other requests that are already in the sockets' buffers.
        setImmediate(flush);
      }),
    stop: () => clearInterval(sweeper),
  };
}
