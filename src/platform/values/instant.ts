import { z } from "zod";
import { say } from "../messages.ts";
import { coded } from "./message.ts";

/** A moment in UTC with six decimals, such as `2026-03-02T15:04:05.000000Z`. Text order is time order. */
export type Instant = string;

const FRACTION = /\.(\d+)/;

/** Normalises ISO 8601 or PostgreSQL's own spelling, keeping the microseconds that a `Date` would drop. */
export function toInstant(time: string | Date): Instant {
  if (typeof time !== "string") return `${time.toISOString().slice(0, -1)}000Z`;
  if (time.length === 27 && time[26] === "Z") return time;
  // As PostgreSQL writes it in UTC.
  if (time[10] === " " && time.endsWith("+00"))
    return `${time.slice(0, 10)}T${time.slice(11, 19)}.${time.slice(20, -3).padEnd(6, "0")}Z`;
  const micros = (FRACTION.exec(time)?.[1] ?? "").padEnd(6, "0").slice(0, 6);
  return `${new Date(time.replace(FRACTION, "")).toISOString().slice(0, 19)}.${micros}Z`;
}

export const later = (a: Instant, b: Instant): Instant => (a > b ? a : b);

export const EPOCH: Instant = "1970-01-01T00:00:00.000000Z";

export const instantInput = z.iso
  .datetime({ offset: true, error: coded(say.time_invalid()) })
  .refine((time) => time >= "1970" && time < "3000", coded(say.year_out_of_range()))
  .transform((time) => toInstant(time));
