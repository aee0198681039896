import { looksLikeAmount } from "../../../sheets/read/amounts.ts";
import { type Cell, type Grid, HEADER_WITHIN_ROWS, hasDigit, type Row, textOf } from "../../../sheets/read/cells.ts";
import { readDay } from "../../../sheets/read/dates.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { columnsOf } from "./headings.ts";
import { say } from "./messages.ts";
import type { Found, ReadOptions } from "./reading.ts";

const NO_HEADER: Row = { number: 0, cells: [] };

const isDate = (cell: Cell | undefined): boolean =>
  (["dmy", "mdy"] as const).some((order) => readDay(cell, order, { time_zone: "UTC" }));

/** The layout whose date and money are in the columns that the options number. Its header is the last row of words above them. */
export function layoutByNumbers(grid: Grid, options: ReadOptions): Found | undefined {
  const rows = grid.read(HEADER_WITHIN_ROWS);
  const { date, amount, debit, credit } = columnsOf(NO_HEADER, options);
  const money = [...amount, ...debit, ...credit];
  const first = rows.find(
    ({ cells }) => isDate(cells[date[0] ?? 0]) && money.some((column) => looksLikeAmount(cells[column])),
  );
  if (!first) return undefined;
  const isHeader = ({ number, cells }: Row) =>
    number < first.number &&
    [...date, ...money].every((column) => /\p{L}{2}/u.test(textOf(cells[column])) && !looksLikeAmount(cells[column]));
  const header = rows.findLast(isHeader) ?? NO_HEADER;
  const width = Math.max(header.cells.length, first.cells.length);
  return { grid, layout: { header, columns: columnsOf(header, options), width } };
}

/** Where rows of movements have no header, and just one column of dates and one of numbers. With more, it refuses. */
export function findWithoutHeader(grids: readonly Grid[], options: ReadOptions): Found[] {
  // An amount or a document's number may be a spreadsheet's count of days.
  const isPlainDate = (cell: Cell | undefined) => isDate(cell) && !/^\d{5}([.,]\d+)?$/.test(textOf(cell));
  return grids.flatMap((grid) => {
    const all = grid.read(HEADER_WITHIN_ROWS);
    const rows = all.filter(
      ({ cells }) => cells.some(isPlainDate) && cells.some((cell) => !isPlainDate(cell) && looksLikeAmount(cell)),
    );
    const [first] = rows;
    const above = first && all[all.indexOf(first) - 1];
    if (!first || (above && !above.cells.some(hasDigit) && above.cells.filter(textOf).length > 1)) return [];
    const numbers = [...first.cells.keys()].map((index) => index + 1);
    const cellsOf = (number: number) => rows.map(({ cells }) => cells[number - 1]);
    const dates = numbers.filter((number) => cellsOf(number).every(isPlainDate));
    const amounts = numbers.filter((number) => !dates.includes(number) && cellsOf(number).some(looksLikeAmount));
    if (!dates.length) return [];
    if (dates.length + amounts.length > 2)
      throw unreadable(say.no_header({ row: first.number, dates: dates.join(", "), numbers: amounts.join(", ") }));
    const length = (number: number) => cellsOf(number).map(textOf).join("").length;
    const [text] = numbers
      .filter((number) => !dates.includes(number) && !amounts.includes(number))
      .sort((a, b) => length(b) - length(a));
    const found = {
      date_column: String(dates[0]),
      amount_column: String(amounts[0]),
      description_column: text?.toString(),
    };
    return layoutByNumbers(grid, { ...found, ...options }) ?? [];
  });
}
