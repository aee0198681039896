import { addDays, isDay, type Range } from "../../platform/values/calendar.ts";

/** Text, a whole number, money, or a time on the merchant's clocks. */
export type Cell = string | number | null | { amount: string; currency: string } | { wall_time: string };

/** A table that is read a batch of rows at a time, and can be written as CSV or XLSX. */
export interface Sheet {
  name: string;
  /** What the file's name says beside that, such as an account and a period. */
  about?: (string | undefined)[];
  headings: string[];
  /** The columns, from 0, in which a spreadsheet must keep what is typed as text. */
  text_columns?: number[];
  rows: AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
}

/** A period as a file's name says it, with its last day and not the one after. */
export const daysOf = ({ from, to }: Range): (string | undefined)[] => [
  from && `from ${from}`,
  to && (isDay(to) ? `through ${addDays(to, -1)}` : `before ${to}`),
];
