/** Text, a whole number, money, or a time on the merchant's clocks. */
export type Cell = string | number | null | { amount: string; currency: string } | { wall_time: string };

/** A table that is read a batch of rows at a time, and can be written as CSV or XLSX. */
export interface Sheet {
  name: string;
  headings: string[];
  rows: AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
}
