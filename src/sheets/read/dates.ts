import { addDays, type Day, dayInput, dayOf } from "../../platform/values/calendar.ts";
import { folded } from "../../platform/values/text.ts";
import { type Cell, textOf } from "./cells.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";

/** Stands for the year in a date that has none. It has a 29 February. */
export const NO_YEAR = "1972";

const MONTHS = ["ene jan", "feb", "mar", "abr apr", "may", "jun", "jul", "ago aug", "sep set", "oct", "nov", "dic dec"];
const TIME = /(?:T|,?\s+)(\d{1,2}):(\d{2})(?::\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?\s?m\b\.?)?(.*)$/i;
const DAY_MINUTES = 1440;

export interface Zones {
  /** The merchant's. */
  time_zone: string;
  /** That of times which name none, in minutes ahead of UTC. Without it, they are the merchant's. */
  offset_minutes?: number | undefined;
}

/** The zone that a heading or the end of a time names, such as `(UTC)`, `GMT-5` or `-04:00`. */
export function offsetIn(text: string): number | undefined {
  const [named, sign, hours = 0, minutes = 0] =
    /(?:(?<![a-z])(?:utc|gmt)(?![a-z])|^z$|^(?=[+-]\d))\s?(?:([+-])(\d\d?):?(\d\d)?)?/i.exec(text.trim()) ?? [];
  return named === undefined ? undefined : (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export function toDay(year = "", month = "", day = ""): Day | undefined {
  const text = `${year.length === 2 ? "20" : ""}${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return dayInput.safeParse(text).data;
}

/** From 1, or 0 for a word that is no month. */
export const monthOf = (word: string): number =>
  MONTHS.findIndex((names) => word.length > 2 && names.includes(word.slice(0, 3))) + 1;

function withMonthName(text: string): Day | undefined {
  const parts = folded(text).match(/\d+|\p{L}+/gu) ?? [];
  // The last, since the weekday "mar" comes before the month.
  const month = parts.map(monthOf).findLast(Boolean);
  const [first, second = parts.length <= 3 ? NO_YEAR : undefined, extra] = parts.filter((part) => /^\d/.test(part));
  if (!month || !first || !second || extra) return undefined;
  return first.length === 4 ? toDay(first, String(month), second) : toDay(second, String(month), first);
}

function calendarDay(text: string, order: DateOrder): Day | undefined {
  const [, a = "", b, c = NO_YEAR] =
    /^(20\d\d)(0\d|1[0-2])(\d\d)$/.exec(text) ??
    /^(\d\d)(\d\d)(20\d\d)$/.exec(text) ??
    /^(\d{1,4})[/. -]+(\d{1,2})[/. -]+(\d{1,4})\.?$/.exec(text) ??
    /^(\d\d?)[/-](\d\d?)$/.exec(text) ??
    [];
  if (!a) return withMonthName(text);
  if (a.length === 4 || (order === "ymd" && c !== NO_YEAR)) return toDay(a, b, c);
  return order === "dmy" ? toDay(c, b, a) : toDay(c, a, b);
}

/** The day as it is written, the minutes since its start where it has a time, and that time's own zone. */
function partsOf(
  cell: Cell | undefined,
  order: DateOrder,
): [Day | undefined, minutes?: number, offset?: number | undefined] {
  const text = textOf(cell).replace(/^'|^="(.*)"$/, "$1");
  if (cell instanceof Date)
    return [dayInput.safeParse(text.slice(0, 10)).data, (cell.getTime() / 60_000) % DAY_MINUTES || Number.NaN];
  // A spreadsheet's date that has lost its format.
  const [, days, fraction] = /^([3-6]\d{4})(?:[.,](\d+))?$/.exec(text) ?? [];
  if (days) return [addDays("1899-12-30", Number(days)), Number(`0.${fraction}`) * DAY_MINUTES || Number.NaN];
  const [, hours, minutes, half, zone = ""] = TIME.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return [calendarDay(text.replace(TIME, ""), order), hour * 60 + Number(minutes), offsetIn(zone)];
}

/** The day in the merchant's zone. `order` matters only for a date in numbers that does not start with its year. */
export function readDay(
  cell: Cell | undefined,
  order: DateOrder,
  { time_zone, offset_minutes }: Zones,
): Day | undefined {
  const [day, minutes = Number.NaN, offset = offset_minutes] = partsOf(cell, order);
  if (!day || offset === undefined || Number.isNaN(minutes)) return day;
  return dayOf(new Date(Date.parse(day) + (minutes - offset) * 60_000), time_zone);
}
