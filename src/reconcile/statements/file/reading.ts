import type { Day } from "../../../platform/values/calendar.ts";
import type { Message } from "../../../platform/values/message.ts";
import type { LayoutOptions, StatementOptions } from "../options.ts";
import type { Grid, Row } from "./cells.ts";
import type { Columns, Role } from "./headings.ts";

export type ReadOptions = StatementOptions & {
  time_zone: string;
  /** The columns of the bank's files that have no header. */
  headerless?: LayoutOptions | undefined;
  /** Of the times that name none. */
  zone?: string | undefined;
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

export interface Layout {
  /** Numbered 0 where there is none. */
  header: Row;
  columns: Columns;
  width: number;
}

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

/** The top of a file as it stands, for a person who chooses its columns. */
export interface Sample {
  /** The name of the layout that it was read with. */
  layout?: string | undefined;
  columns: { number: number; heading: string; role: Role | null }[];
  rows: { row: number; cells: string[] }[];
}
