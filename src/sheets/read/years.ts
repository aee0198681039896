import { addDays, type Day, daysBetween } from "../../platform/values/calendar.ts";
import { folded } from "../../platform/values/text.ts";
import { type Row, textOf } from "./cells.ts";
import { type DateOrder, monthOf, NO_YEAR, readDay, toDay } from "./dates.ts";

/** A file's only date may be that of its printing, or the first of its period. */
const DAYS_BEFORE = 100;
const DAYS_AFTER = 31;
const HALF_A_YEAR = 183;

const FULL_DATE = /\b(?:\d{4}[/.-]\d\d?[/.-]\d\d?|\d\d?[/.-]\d\d?[/.-](?:\d{4}|\d\d))(?!\d)/g;
const MONTH_AND_YEAR = /\b(\p{L}{3,10}) (?:\d\d? )?(?:del? )?(20\d\d)\b/gu;

export const lacksYear = (day: Day): boolean => day < "1974";

/** A file's period, where a row gives two dates. Else all the dates in these rows, with the ends of any month that they name. */
export function datesIn(rows: readonly Row[], order: DateOrder): Day[] {
  const byRow = rows.map(({ cells }) =>
    cells
      .flatMap((cell) => textOf(cell).match(FULL_DATE) ?? [])
      .flatMap((text) => readDay(text, order, { time_zone: "UTC" }) ?? []),
  );
  const period = byRow.find(
    ([first, last, more]) => first && last && !more && first < last && daysBetween(first, last) <= 366,
  );
  if (period) return period;
  const texts = rows.flatMap(({ cells }) => cells.map(textOf));
  const months = texts.flatMap((text) =>
    [...folded(text).matchAll(MONTH_AND_YEAR)].flatMap(([, word = "", year]) => {
      const first = toDay(year, String(monthOf(word)), "1");
      return first ? [first, addDays(`${addDays(first, 31).slice(0, 8)}01`, -1)] : [];
    }),
  );
  return [...byRow.flat(), ...months].sort();
}

/**
 * Gives years to a file's dates, in the file's order. A jump of over half a year between neighbouring dates is a change of year. `year` is
 * that of the oldest; without it, just one choice must put them all among the `known` dates, or near them.
 */
export function withYears(
  days: readonly Day[],
  known: readonly Day[],
  year: number | undefined,
): (Day | undefined)[] | undefined {
  let turns = 0;
  const offsets = days.map((day, index) => {
    const leap = daysBetween(days[index - 1] ?? day, day);
    if (Math.abs(leap) > HALF_A_YEAR) turns -= Math.sign(leap);
    return turns + Number(day.slice(0, 4)) - Number(NO_YEAR);
  });
  const least = offsets.reduce((a, b) => Math.min(a, b));
  const from = (oldest: number) => days.map((day, index) => `${oldest + (offsets[index] ?? 0) - least}${day.slice(4)}`);
  const checked = (dated: Day[]) => dated.map((day) => toDay(...day.split("-")));
  if (year) return checked(from(year));

  const [first] = known;
  const last = known.at(-1);
  if (!first || !last) return undefined;
  const years = [-1, 0, 1].flatMap((more) => [first, last].map((day) => Number(day.slice(0, 4)) + more));
  const choices = [...new Set(years)].map(from);
  const within = (start: Day, end: Day) => choices.filter((dated) => dated.every((day) => day >= start && day <= end));
  const inside = within(first, last);
  const [only, other] = inside.length ? inside : within(addDays(first, -DAYS_BEFORE), addDays(last, DAYS_AFTER));
  return only && !other ? checked(only) : undefined;
}
