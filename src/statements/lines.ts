import { setImmediate as nextTurn } from "node:timers/promises";
import type { Day } from "../values/calendar.ts";
import type { Refusal } from "../values/refusal.ts";
import { storable } from "../values/text.ts";
import { type Decimal, isBlank, possibleMarks, readAmount } from "./amounts.ts";
import { type DateOrder, readDay } from "./dates.ts";
import { type Cell, gridsOf, type Row } from "./grid.ts";
import { findHeader, folded, headingOf, type Layout, type Role, textOf } from "./header.ts";
import { type StatementOptions, unreadable } from "./options.ts";

export interface Line {
  row: number;
  day: Day;
  /** Minor units. Money in is positive. */
  amount: bigint;
  references: string[];
  description: string;
}

const SUMMARY =
  /^(sub ?|gran |grand )?(total|totales|totals|suma|sum|saldo|balance)\b|^(opening|closing|nuevo) (balance|saldo)/;
/** With a date beside it, only these are no movement: "Total Energies" is one. */
const DATED_SUMMARY = /^(total(es)?|saldo (inicial|anterior|final|actual)|(opening|closing) balance)$/;
const WAYS = {
  out: /^(d|db|dr|deb|debito|debit|cargo|egreso|salida|retiro|out)$/,
  in: /^(c|cr|cred|credito|credit|abono|ingreso|entrada|in)$/,
};

/** Reads the rows below one header. What the file leaves open is decided once, from all of its rows. */
class Reader {
  constructor(
    private readonly layout: Layout,
    private readonly options: StatementOptions,
    private readonly timeZone: string,
  ) {}

  cell = ({ cells }: Row, role: Role): Cell => cells[this.layout.columns[role][0] ?? -1] ?? "";
  texts = ({ cells }: Row, role: Role): string[] =>
    this.layout.columns[role].map((column) => storable(textOf(cells[column]))).filter(Boolean);

  refuse(row: Row, role: Role, problem: string): Refusal {
    const heading = headingOf(this.layout, this.layout.columns[role][0] ?? 0);
    return unreadable(
      `Row ${row.number}, column "${heading}": "${storable(textOf(this.cell(row, role)), 40)}" ${problem}.`,
    );
  }

  get moneyRoles(): Role[] {
    return this.layout.columns.amount.length ? ["amount"] : ["debit", "credit"];
  }

  /** False for empty rows, notes, totals, balances brought forward and a repeated header. */
  isMovement(row: Row): boolean {
    const date = this.cell(row, "date");
    if (textOf(date) === textOf(this.cell(this.layout.header, "date"))) return false;
    const says = (pattern: RegExp) =>
      row.cells.some(
        (cell) => typeof cell === "string" && /total|saldo|balance|sum/i.test(cell) && pattern.test(folded(cell)),
      );
    if (/\d/.test(textOf(date)) && this.day(date, "dmy", "mdy")) return !says(DATED_SUMMARY);
    const looksDated = /^\d+[/.-]\d+[/.-]\d+$/.test(textOf(date));
    return !says(SUMMARY) && (looksDated || this.moneyRoles.some((role) => /\d/.test(textOf(this.cell(row, role)))));
  }

  readonly #days = new Map<string, Day | undefined>();

  day(cell: Cell, ...orders: DateOrder[]): Day | undefined {
    const key = `${orders} ${typeof cell} ${textOf(cell)}`;
    if (!this.#days.has(key))
      this.#days.set(key, orders.map((order) => readDay(cell, order, this.timeZone)).find(Boolean));
    return this.#days.get(key);
  }

  decimalOf(rows: readonly Row[]): Decimal {
    let doubt: [Row, Role] | undefined;
    for (const row of this.options.decimal ? [] : rows) {
      for (const role of [...this.moneyRoles, "balance" as const]) {
        const [mark, other] = possibleMarks(this.cell(row, role), this.options.currency);
        if (mark && !other) return mark;
        if (other && role !== "balance") doubt ??= [row, role];
      }
    }
    if (doubt)
      throw this.refuse(
        ...doubt,
        "may hold thousands or decimals. Give the option decimal: comma for 1.234,50 or point for 1,234.50",
      );
    return this.options.decimal ?? "point";
  }

  /** Day first, as in Colombia, unless a date says otherwise. A file in English with decimal points may be either. */
  orderOf(rows: readonly Row[], decimal: Decimal): DateOrder {
    if (this.options.date_order) return this.options.date_order;
    let doubt: Row | undefined;
    for (const row of rows) {
      const [dayFirst, monthFirst] = [this.day(this.cell(row, "date"), "dmy"), this.day(this.cell(row, "date"), "mdy")];
      if (!dayFirst !== !monthFirst) return dayFirst ? "dmy" : "mdy";
      if (dayFirst !== monthFirst) doubt ??= row;
    }
    const isEnglish = /date/i.test(textOf(this.cell(this.layout.header, "date")));
    if (doubt && isEnglish && decimal === "point")
      throw this.refuse(doubt, "date", "may have the day or the month first. Give the option date_order: dmy or mdy");
    return "dmy";
  }

  amount(row: Row, role: Role, decimal: Decimal): bigint {
    const amount = isBlank(this.cell(row, role))
      ? 0n
      : readAmount(this.cell(row, role), this.options.currency, decimal);
    if (typeof amount === "string") throw this.refuse(row, role, amount);
    return amount;
  }

  /** How to get each row's signed amount: from two columns, from one and a column that says the way, or from its sign. */
  signer(rows: readonly Row[], decimal: Decimal): (row: Row) => bigint {
    if (!this.layout.columns.amount.length) {
      const areDebitsSigned = rows.every((row) => this.amount(row, "debit", decimal) <= 0n);
      return (row) =>
        this.amount(row, "credit", decimal) + this.amount(row, "debit", decimal) * (areDebitsSigned ? 1n : -1n);
    }
    const wayOf = (row: Row) =>
      this.texts(row, "direction").map((text) => (text === "-" ? "d" : text === "+" ? "c" : folded(text)));
    const says = (row: Row, way: "in" | "out") => wayOf(row).some((word) => WAYS[way].test(word));
    const hasWays =
      rows.some((row) => says(row, "out")) && !rows.some((row) => this.amount(row, "amount", decimal) < 0n);
    return (row) => {
      if (hasWays && !says(row, "in") && !says(row, "out"))
        throw this.refuse(row, "direction", "does not say whether the money came in or went out");
      return this.amount(row, "amount", decimal) * (hasWays && says(row, "out") ? -1n : 1n);
    };
  }

  line(row: Row, order: DateOrder, signed: (row: Row) => bigint): Line {
    const width = this.layout.header.cells.length;
    if (row.cells.slice(width).some((cell) => textOf(cell))) {
      throw unreadable(
        `Row ${row.number} has more cells than the header's ${width}. An amount or a text that holds the delimiter needs quotes.`,
      );
    }
    const day = this.day(this.cell(row, "date"), order);
    if (!day)
      throw this.refuse(row, "date", `is not a date with its year, in the order ${order}; see the option date_order`);
    const [role = "amount"] = this.moneyRoles;
    if (this.moneyRoles.every((each) => !textOf(this.cell(row, each))))
      throw this.refuse(row, role, "is empty, so the row has no amount");
    const [currency] = this.texts(row, "currency");
    if (currency && /^[A-Z]{3}$/i.test(currency) && currency.toUpperCase() !== this.options.currency)
      throw this.refuse(row, "currency", `is not ${this.options.currency}; see the option currency`);
    return {
      row: row.number,
      day,
      amount: signed(row),
      references: this.texts(row, "reference"),
      description: this.texts(row, "description").join(" "),
    };
  }
}

/** The movements of a CSV or XLSX file. What cannot be read for certain is refused, with its row, column and remedy. */
export async function readLines(bytes: Uint8Array, options: StatementOptions, timeZone: string): Promise<Line[]> {
  const { grid, layout } = await findHeader(await gridsOf(bytes, options), options);
  const reader = new Reader(layout, options, timeZone);
  const rows = (await grid.read()).filter((row) => row.number > layout.header.number && reader.isMovement(row));
  await nextTurn();
  const decimal = reader.decimalOf(rows);
  const [order, signed] = [reader.orderOf(rows, decimal), reader.signer(rows, decimal)];
  const lines: Line[] = [];
  for (const row of rows) {
    const line = reader.line(row, order, signed);
    if (line.amount && lines.push(line) % 5000 === 0) await nextTurn();
  }
  if (!lines.length) throw unreadable(`There are no movements below the header in row ${layout.header.number}.`);
  return lines;
}
