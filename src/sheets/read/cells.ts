/** Text, or from a spreadsheet the digits of a number or a date. */
export type Cell = string | { digits: string } | Date;

export interface Row {
  /** As the person's editor numbers it. */
  number: number;
  cells: Cell[];
  /** A workbook does not show it, as under a filter. */
  is_hidden?: boolean;
}

/** One way to see the file: a sheet, or the text cut at one delimiter. `read` gives the rows that are not empty. */
export interface Grid {
  sheet?: string;
  delimiter?: string;
  read(limit?: number): Row[];
}

export const MAX_ROWS = 200_000;
export const MAX_CELLS = 4_000_000;

export const textOf = (cell: Cell | undefined): string =>
  cell instanceof Date
    ? (cell.toJSON() ?? "")
    : typeof cell === "object"
      ? cell.digits
      : (cell ?? "").replace(/\p{Cf}/gu, "").trim();

export const hasDigit = (cell: Cell | undefined): boolean => /\d/.test(textOf(cell));

export const isFilled = ({ cells }: Row): boolean => cells.some(textOf);

export const HEADER_WITHIN_ROWS = 100;
