import { addDays, type Day, daysBetween } from "../../platform/values/calendar.ts";
import { say } from "../messages.ts";
import { type Cell, type Row, textOf } from "./cells.ts";
import type { DateOrder } from "./dates.ts";
import type { Table } from "./table.ts";
import { datesIn, lacksYear, withYears } from "./years.ts";

const A_YEAR = 366;

/** Day first, as in Colombia, unless a date says otherwise. A file in English with decimal points may be either. */
export function orderOf(table: Table, rows: readonly Row[]): DateOrder {
  if (table.options.date_order) return table.options.date_order;
  const dayFirst = (row: Row) => table.day(table.cell(row, "date"), "dmy");
  const monthFirst = (row: Row) => table.day(table.cell(row, "date"), "mdy");
  if (rows.some((row) => dayFirst(row) && !monthFirst(row))) return "dmy";
  const doubt = rows.find((row) => dayFirst(row) && dayFirst(row) !== monthFirst(row));
  const isMonthFirst = rows.some((row) => monthFirst(row) && !dayFirst(row));
  const isEnglish = /date|created/i.test(table.heading(table.column("date")));
  if (doubt && (isMonthFirst ? !isEnglish : isEnglish && table.decimal === "point"))
    throw table.refusal(doubt, table.column("date"), say.date_order_ambiguous());
  return isMonthFirst ? "mdy" : "dmy";
}

/** Gives a row's date joined with its time and its zone, where those lie in other columns or a workbook hides a midnight. */
function datesWithTimes(table: Table, rows: readonly Row[]): (row: Row) => Cell {
  const dateOf = (row: Row) => table.cell(row, "date");
  if (table.offset_minutes === undefined && !table.columns.zone.length) return dateOf;
  const clockIn = (cell: Cell) => (cell instanceof Date ? textOf(cell).slice(11, 19) : "");
  const hasClocks = rows.some((row) => /[1-9]/.test(clockIn(dateOf(row))));
  return (row) => {
    const date = dateOf(row);
    const time = table.cell(row, "time");
    const written = date instanceof Date ? [textOf(date).slice(0, 10), hasClocks && clockIn(date)] : [textOf(date)];
    const clock = written.join().includes(":") ? "" : clockIn(time) || textOf(time);
    const text = [...written, clock].filter(Boolean).join(" ");
    return text.includes(":") ? `${text} ${textOf(table.cell(row, "zone"))}`.trim() : date;
  };
}

const spanOf = (days: readonly (Day | undefined)[]): number => {
  const sorted = days.toSorted();
  return days.includes(undefined) ? Number.POSITIVE_INFINITY : daysBetween(sorted[0] ?? "", sorted.at(-1) ?? "");
};

/** `26/03/01` and `26/03/15` are not fourteen years apart, and `50326` is no day in 2037. */
function refuseUnlikely(table: Table, days: ReadonlyMap<Row, Day>): void {
  const column = table.column("date");
  const rows = [...days.keys()];
  const latest = addDays(new Date().toISOString().slice(0, 10), A_YEAR);
  const ahead = rows.find((row) => (days.get(row) ?? "") > latest);
  if (ahead) throw table.refusal(ahead, column, say.date_far_ahead({ day: days.get(ahead) }));
  if (table.options.date_order || !rows[0] || spanOf([...days.values()]) <= A_YEAR) return;
  if (spanOf(rows.map((row) => table.day(table.cell(row, "date"), "ymd"))) <= A_YEAR)
    throw table.refusal(rows[0], column, say.year_may_be_first());
}

/** The day of each dated row. A missing year comes from the options, or from the dates in the `notes`. */
export function readDays(table: Table, rows: readonly Row[], notes: readonly Row[]): Map<Row, Day> {
  const order = orderOf(table, rows);

  const refuse = (row: Row): never => {
    throw table.refusal(row, table.column("date"), say.not_a_date({ order }));
  };
  const dateOf = datesWithTimes(table, rows);
  const days = new Map(rows.map((row) => [row, table.day(dateOf(row), order) ?? refuse(row)]));
  refuseUnlikely(table, days);
  const bare = [...days].filter(([, day]) => lacksYear(day));
  if (!bare[0]) return days;

  const { from, to, year } = table.options;
  const asked = [...(from ? [from] : []), ...(to ? [addDays(to, -1)] : [])];
  const known = asked.length
    ? asked
    : [...datesIn(notes, order), ...[...days.values()].filter((day) => !lacksYear(day))].sort();
  const dated = withYears(
    bare.map(([, day]) => day),
    known,
    year,
  );
  if (!dated) throw table.refusal(bare[0][0], table.column("date"), say.year_unknown());
  const isAmongKnown = (day: Day | undefined) => day && day >= (known[0] ?? "") && day <= (known.at(-1) ?? "");
  const monthFirst = bare.map(([row]) => table.day(dateOf(row), "mdy"));
  if (!table.options.date_order && !dated.every(isAmongKnown) && monthFirst.every((day) => day !== undefined)) {
    if (withYears(monthFirst, known, year)?.every(isAmongKnown))
      throw table.refusal(bare[0][0], table.column("date"), say.date_order_ambiguous());
  }
  for (const [index, [row]] of bare.entries()) days.set(row, dated[index] ?? refuse(row));
  return days;
}
