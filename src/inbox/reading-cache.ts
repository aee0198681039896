import type { Reading } from "./read.ts";

const MAX_HELD = 20_000;

export interface CachedReading {
  source: string;
  event_id: string;
  received_at: string;
  reading: Reading;
}

/**
 * What this server read from the events that it has just stored, so that processing need not fetch and parse them
 * again. Only a shortcut: whatever is not here is read from the database.
 */
export class ReadingCache {
  readonly #bySeq = new Map<number, CachedReading>();

  add(seq: number, event: CachedReading): void {
    // What another server has processed is never taken, and would stay for good.
    if (this.#bySeq.size >= MAX_HELD) this.#bySeq.clear();
    this.#bySeq.set(seq, event);
  }

  /** The time must agree too: after a restore or a failover, a number may be given to another event. */
  take(seq: number, queuedAt: string): CachedReading | undefined {
    const event = this.#bySeq.get(seq);
    this.#bySeq.delete(seq);
    return event?.received_at === queuedAt ? event : undefined;
  }
}
