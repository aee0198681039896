import type { z } from "zod";
import type { Day } from "../../platform/values/calendar.ts";
import { Message } from "../../platform/values/message.ts";
import type { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import { type Decimal, isBlank, mayHaveLostDigits, possibleMarks, readAmount } from "./amounts.ts";
import { type Cell, type Row, textOf } from "./cells.ts";
import { headingOf, plainHeading } from "./columns.ts";
import { type DateOrder, offsetIn, readDay, type Zones } from "./dates.ts";
import type { textOptions } from "./options.ts";
import { unreadable } from "./refusals.ts";

/** The columns that the reading of dates, amounts and statuses depends on. */
export const TABLE_ROLES = [
  "date",
  "time",
  "zone",
  "amount",
  "debit",
  "credit",
  "balance",
  "net",
  "fee",
  "status",
] as const;
export type TableRole = (typeof TABLE_ROLES)[number];

export interface TableOptions extends Pick<z.infer<typeof textOptions>, "decimal" | "date_order"> {
  currency: string;
  time_zone: string;
  /** The zone of times that name none. */
  zone?: string | undefined;
  /** The period, or the oldest line's year, for dates without a year. */
  from?: Day | undefined;
  to?: Day | undefined;
  year?: number | undefined;
}

export interface TableLayout<Role extends string = never> {
  /** Numbered 0 where there is none. */
  header: Row;
  columns: Record<TableRole | Role, number[]>;
  width: number;
}

/** Reads the cells of a file whose columns are known, and collects the warnings about it. */
export class Table<Role extends string = never, Options extends TableOptions = TableOptions> {
  readonly columns: TableLayout<Role>["columns"];
  readonly warnings: Message[] = [];
  /** The first thing that may have been misread. It is the file's refusal, unless the balances prove the reading. */
  doubt: Refusal | undefined;
  decimal: Decimal = "point";
  readonly #zones: Zones;
  readonly #days = new Map<string, Day | undefined>();

  constructor(
    readonly layout: TableLayout<Role>,
    readonly options: Options,
  ) {
    this.columns = layout.columns;
    this.#zones = { time_zone: options.time_zone, offset_minutes: this.offset_minutes };
  }

  column = (role: TableRole | Role): number => this.columns[role][0] ?? -1;
  heading = (column: number): string => headingOf(this.layout, column);
  plainHeading = (column: number): string =>
    plainHeading(textOf(this.layout.header.cells[column]), this.options.currency);
  cell = ({ cells }: Row, role: TableRole | Role): Cell => cells[this.column(role)] ?? "";
  texts = ({ cells }: Row, role: TableRole | Role): string[] =>
    this.columns[role].map((column) => storable(textOf(cells[column]))).filter(Boolean);

  /** The zone that the heading of the date, or of the time, names. */
  get offset_minutes(): number | undefined {
    return (
      offsetIn(this.heading(this.column("date"))) ??
      offsetIn(this.heading(this.column("time"))) ??
      offsetIn(this.options.zone ?? "")
    );
  }

  get moneyColumns(): number[] {
    return [...this.columns.amount, ...this.columns.debit, ...this.columns.credit];
  }

  refusal(row: Row, column: number, problem: Message): Refusal {
    const text = storable(textOf(row.cells[column]), 40);
    return unreadable(say.in_cell({ row: row.number, heading: storable(this.heading(column)), text, problem }));
  }

  day(cell: Cell, ...orders: DateOrder[]): Day | undefined {
    const text = textOf(cell);
    // A date that starts with its year is the same in any order.
    const key = /^\d{4}/.test(text) ? text : `${orders} ${text}`;
    if (!this.#days.has(key))
      this.#days.set(key, orders.map((order) => readDay(cell, order, this.#zones)).find(Boolean));
    return this.#days.get(key);
  }

  /** Zero for a blank. */
  amount(row: Row, column: number): bigint {
    const cell = row.cells[column] ?? "";
    const amount = isBlank(cell) ? 0n : readAmount(cell, this.options.currency, this.decimal);
    if (amount instanceof Message) throw this.refusal(row, column, amount);
    if (mayHaveLostDigits(cell, this.options.currency)) this.doubt ??= this.refusal(row, column, say.digits_lost());
    return amount;
  }

  /** Takes the decimal mark from the first amount that can have only one. */
  findDecimal(rows: readonly Row[]): Decimal {
    let doubt: [Row, number] | undefined;
    const money = this.moneyColumns;
    const columns = [...money, ...this.columns.balance, ...this.columns.net, ...this.columns.fee];
    for (const row of this.options.decimal ? [] : rows) {
      for (const column of columns) {
        const [mark, other] = possibleMarks(row.cells[column] ?? "", this.options.currency);
        if (mark && !other) return mark;
        if (other && money.includes(column)) doubt ??= [row, column];
      }
    }
    if (doubt) throw this.refusal(...doubt, say.decimal_ambiguous());
    return this.options.decimal ?? "point";
  }
}
