import { addDays, type Day, dayInput, dayOf } from "../../platform/values/calendar.ts";
import type { Cell } from "./grid.ts";
import { folded, textOf } from "./header.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";

const MONTHS = ["ene jan", "feb", "mar", "abr apr", "may", "jun", "jul", "ago aug", "sep set", "oct", "nov", "dic dec"];
const TIME = /(?:T|,?\s+)\d{1,2}:\d{2}.*$/i;
const ZONED = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$/i;

function toDay(year = "", month = "", day = ""): Day | undefined {
  const text = `${year.length === 2 ? "20" : ""}${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return dayInput.safeParse(text).data;
}

function withMonthName(text: string): Day | undefined {
  const parts = folded(text).match(/\d+|\p{L}+/gu) ?? [];
  // The last, since the weekday "mar" comes before the month.
  const month = parts
    .map((word) => MONTHS.findIndex((names) => word.length > 2 && names.includes(word.slice(0, 3))) + 1)
    .findLast(Boolean);
  const [first, second, extra] = parts.filter((part) => /^\d/.test(part));
  if (!month || !first || !second || extra) return undefined;
  return first.length === 4 ? toDay(first, String(month), second) : toDay(second, String(month), first);
}

/** The day in the merchant's zone. `order` matters only for a date in numbers that does not start with its year. */
export function readDay(cell: Cell | undefined, order: DateOrder, timeZone: string): Day | undefined {
  if (cell instanceof Date)
    return Number.isNaN(cell.getTime()) ? undefined : dayInput.safeParse(cell.toISOString().slice(0, 10)).data;
  const full = textOf(cell).replace(/^'/, "");
  if (ZONED.test(full)) {
    const time = Date.parse(
      full
        .toUpperCase()
        .replace(" ", "T")
        .replace(/ ?UTC$/, "Z")
        .replace(" ", "")
        .replace(/([+-]\d\d)$/, "$1:00"),
    );
    return Number.isNaN(time) || !toDay(...full.slice(0, 10).split("-")) ? undefined : dayOf(new Date(time), timeZone);
  }
  // A spreadsheet's date that has lost its format.
  if (/^[3-6]\d{4}([.,]\d+)?$/.test(full)) return addDays("1899-12-30", Number.parseInt(full, 10));
  const text = full.replace(TIME, "");
  const [, a = "", b, c] =
    /^(20\d\d)(\d\d)(\d\d)$/.exec(text) ?? /^(\d{1,4})[/. -]+(\d{1,2})[/. -]+(\d{1,4})\.?$/.exec(text) ?? [];
  if (!a) return withMonthName(text);
  if (a.length === 4 || order === "ymd") return toDay(a, b, c);
  return order === "dmy" ? toDay(c, b, a) : toDay(c, a, b);
}
