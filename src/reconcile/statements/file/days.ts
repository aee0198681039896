import { addDays, type Day } from "../../../platform/values/calendar.ts";
import type { Row } from "./cells.ts";
import type { DateOrder } from "./dates.ts";
import { isVagueDate } from "./headings.ts";
import { say } from "./messages.ts";
import { unreadable } from "./refusals.ts";
import type { Table } from "./table.ts";
import { datesIn, lacksYear, withYears } from "./years.ts";

/** Day first, as in Colombia, unless a date says otherwise. A file in English with decimal points may be either. */
function orderOf(table: Table, rows: readonly Row[]): DateOrder {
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

/** A heading such as "Transfer date" is not trusted while another column gives other dates. */
function refuseRivalDates(table: Table, rows: readonly Row[], order: DateOrder): void {
  const own = table.column("date");
  if (table.options.date_column || !table.layout.header.number || !isVagueDate(table.plainHeading(own))) return;
  const dayIn = ({ cells }: Row, column: number) => table.day(cells[column] ?? "", order);
  const rival = [...table.layout.header.cells.keys()].find(
    (column) =>
      rows.every((row) => /\d[/-]\d+[/-]\d|GMT/.test(String(row.cells[column])) && dayIn(row, column)) &&
      rows.some((row) => dayIn(row, column) !== dayIn(row, own)),
  );
  if (rival === undefined) return;
  const names = `"${table.heading(own)}", "${table.heading(rival)}"`;
  throw unreadable(say.columns_ambiguous({ row: table.layout.header.number, names, role: "date" }));
}

/** The day of each dated row. A missing year comes from the options, or from the dates in the `notes`. */
export function readDays(table: Table, rows: readonly Row[], notes: readonly Row[]): Map<Row, Day> {
  const order = orderOf(table, rows);
  refuseRivalDates(table, rows, order);
  const refuse = (row: Row): never => {
    throw table.refusal(row, table.column("date"), say.not_a_date({ order }));
  };
  const days = new Map(rows.map((row) => [row, table.day(table.cell(row, "date"), order) ?? refuse(row)]));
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
  for (const [index, [row]] of bare.entries()) days.set(row, dated[index] ?? refuse(row));
  return days;
}
