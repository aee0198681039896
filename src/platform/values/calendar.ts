import { TZDate, tzOffset } from "@date-fns/tz";
import { z } from "zod";
import { say } from "../messages.ts";
import { type Instant, instantInput, toInstant } from "./instant.ts";
import { coded } from "./message.ts";

/** A calendar day, `2026-03-31`. It becomes a moment only in a merchant's time zone. */
export type Day = string;

export const dayInput = z.iso
  .date({ error: coded(say.day_invalid()) })
  .refine((day) => day >= "1970" && day < "3000", coded(say.year_out_of_range()));

export const dayOrInstantInput = z.union([dayInput, instantInput], {
  error: coded(say.day_or_time_invalid()),
});

export const isDay = (time: Day | Instant): boolean => time.length === 10;

export function addDays(day: Day, days: number): Day {
  return new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
}

/** The first moment of a day in the zone; a moment is returned as it is. */
export function startOf(time: Day | Instant, timeZone: string): Instant {
  if (!isDay(time)) return time;
  const [year = 0, month = 1, day = 1] = time.split("-").map(Number);
  return toInstant(new Date(new TZDate(year, month - 1, day, timeZone).getTime()));
}

/** The first moment after a day in the zone; a moment is returned as it is. */
export function endOf(time: Day | Instant, timeZone: string): Instant {
  return isDay(time) ? startOf(addDays(time, 1), timeZone) : time;
}

/** Asking a zone for its offset is slow, and no clock has changed within a minute. */
const offsets = new Map<string, number>();

function offsetAt(moment: Date, timeZone: string): number {
  const key = `${Math.floor(moment.getTime() / 60_000)} ${timeZone}`;
  if (offsets.size > 10_000) offsets.clear();
  if (!offsets.has(key)) offsets.set(key, tzOffset(timeZone, moment));
  return offsets.get(key) as number;
}

/** What the zone's clocks showed, `2026-03-31T23:30:00`. */
export function wallTime(time: Instant | Date, timeZone: string): string {
  const moment = new Date(time);
  return new Date(moment.getTime() + offsetAt(moment, timeZone) * 60_000).toISOString().slice(0, 19);
}

export const dayOf = (time: Instant | Date, timeZone: string): Day => wallTime(time, timeZone).slice(0, 10);

export const todayIn = (timeZone: string): Day => dayOf(new Date(), timeZone);

export const daysBetween = (first: Day, second: Day): number => (Date.parse(second) - Date.parse(first)) / 86_400_000;

export interface Range {
  from?: Day | Instant | undefined;
  to?: Day | Instant | undefined;
}

/** For a schema's `check`: a range must not end before it starts. */
export const isInOrder = z.refine<Range>(({ from, to }) => !from || !to || from <= to, {
  error: coded(say.range_backwards()),
  path: ["to"],
});

export const monthStartOf = (day: Day): Day => `${day.slice(0, 8)}01`;

/** A day that the other month lacks runs over into the next. */
export function addMonths(day: Day, months: number): Day {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months);
  return date.toISOString().slice(0, 10);
}
