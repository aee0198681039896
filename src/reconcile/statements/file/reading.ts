import type { Day } from "../../../platform/values/calendar.ts";
import type { Message } from "../../../platform/values/message.ts";
import type { Grid } from "../../../sheets/read/cells.ts";
import type { Table, TableLayout } from "../../../sheets/read/table.ts";
import type { LayoutOptions, StatementOptions } from "../options.ts";
import type { Role } from "./headings.ts";

export type ReadOptions = StatementOptions & {
  time_zone: string;
  /** The columns of the bank's files that have no header. */
  headerless?: LayoutOptions | undefined;

  /** The options again under each saved layout that may be meant, latest first. The first that fits the file is used. */
  saved?: SavedReading[] | undefined;
};

/** What the files of one layout have in common. */
export interface Shape {
  /** The headings, or without any the number of columns. */
  columns: string;
  /** The values that its columns of directions held, where a person said what the amounts' sign is in spite of them. */
  kinds: string[];
}

export interface SavedReading {
  options: ReadOptions;
  /** Undefined for a layout of version 0.2. */
  shape: Shape | undefined;
}

export type Layout = TableLayout<Role>;
export type StatementTable = Table<Role, ReadOptions>;

export interface Found {
  grid: Grid;
  layout: Layout;
}

export interface Line {
  row: number;
  day: Day;
  /** Minor units. Money in is positive. */
  amount: bigint;
  references: string[];
  description: string;
}

/** What a file says. */
export interface Reading {
  lines: Line[];
  /** The lines add up to the file's own balances. */
  proved: boolean;
  opening_balance: bigint | null;
  closing_balance: bigint | null;
  /** The date of its closing balance, where it gives one. */
  closing_day: Day | null;
  warnings: Message[];
  shape: Shape;
}
