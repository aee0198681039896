import { randomInt } from "node:crypto";

/** The seconds to wait before each retry. */
export type Schedule = readonly number[];

export const RETRIES_S: Schedule = [1, 2, 4, 8, 16];
export const RETRIED_STATUSES = [408, 429, 500, 502, 503, 504];

type Waited = { retry_after?: string | null };

/** A Retry-After of more than this may be a mistake, such as a Unix time. */
export const LONG_WAIT_MS = 3_600_000;
const JITTER_MS = 500;
/** Any later, and it could not be stored as a time. */
const LATEST_MS = Date.UTC(2999, 0);

/** The moment before which the other side asked not to be called, in seconds or as a date. */
export function retryAfterOf({ retry_after }: Waited, now_ms: number): number {
  const text = retry_after?.trim() ?? "";
  const until_ms = /^\d+(\.\d+)?$/.test(text) ? now_ms + Number(text) * 1000 : Date.parse(text);
  return until_ms > now_ms ? Math.min(Math.ceil(until_ms), LATEST_MS) : now_ms;
}

/** When to try again after `tries` tries, or undefined when the schedule has run out. */
export function retryAt(schedule: Schedule, tries: number, answer: Waited, now_ms: number): number | undefined {
  const wait_s = schedule[tries - 1];
  return wait_s === undefined
    ? undefined
    : Math.max(now_ms + wait_s * 1000, retryAfterOf(answer, now_ms)) + randomInt(JITTER_MS + 1);
}
