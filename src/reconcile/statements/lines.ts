import { setImmediate as nextTurn } from "node:timers/promises";
import type { Day } from "../../platform/values/calendar.ts";
import { Message } from "../../platform/values/message.ts";
import type { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import { type Decimal, isBlank, possibleMarks, readAmount } from "./amounts.ts";
import { type DateOrder, readDay } from "./dates.ts";
import { type Cell, gridsOf, type Row } from "./grid.ts";
import { findHeader, folded, headingOf, type Layout, type Role, textOf } from "./header.ts";
import { say } from "./messages.ts";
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
const DATED_SUMMARY =
  /^total(es)?( del?)?( (abonos|cargos|debitos|creditos|movimientos|dia|mes|general))?$|^saldo( del?)? (inicial|anterior|final|actual|dia|diario)$|^(opening|closing|daily) balance$/;
const WAYS = {
  out: /^(nota )?(n?d|db|dr|deb|debitos?|debits?|cargos?|egresos?|salidas?|retiros?|out)$/,
  in: /^(nota )?(n?c|cr|cred|creditos?|credits?|abonos?|ingresos?|entradas?|depositos?|in)$/,
};

function wayOf(cell: Cell | undefined): "in" | "out" | undefined {
  const text = textOf(cell);
  const word = text === "-" ? "d" : text === "+" ? "c" : text.length > 16 ? "" : folded(text);
  return WAYS.out.test(word) ? "out" : WAYS.in.test(word) ? "in" : undefined;
}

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

  refuse(row: Row, role: Role, problem: Message): Refusal {
    const heading = headingOf(this.layout, this.layout.columns[role][0] ?? 0);
    return unreadable(
      say.in_cell({ row: row.number, heading, text: storable(textOf(this.cell(row, role)), 40), problem }),
    );
  }

  get moneyRoles(): Role[] {
    return this.layout.columns.amount.length ? ["amount"] : ["debit", "credit"];
  }

  /** False for empty rows, notes, totals, balances brought forward and a repeated header. */
  isMovement(row: Row): boolean {
    const date = this.cell(row, "date");
    if (textOf(date) === textOf(this.cell(this.layout.header, "date"))) return false;
    const says = (pattern: RegExp, cells = row.cells) =>
      cells.some(
        (cell) => typeof cell === "string" && /total|saldo|balance|sum/i.test(cell) && pattern.test(folded(cell)),
      );
    if (/\d/.test(textOf(date)) && this.day(date, "dmy", "mdy")) {
      const { description, reference } = this.layout.columns;
      const labels = [...description, ...reference].map((column) => row.cells[column] ?? "");
      return !says(DATED_SUMMARY, this.moneyRoles.some((role) => textOf(this.cell(row, role))) ? labels : row.cells);
    }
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
    if (doubt) throw this.refuse(...doubt, say.decimal_ambiguous());
    return this.options.decimal ?? "point";
  }

  /** Day first, as in Colombia, unless a date says otherwise. A file in English with decimal points may be either. */
  orderOf(rows: readonly Row[], decimal: Decimal): DateOrder {
    if (this.options.date_order) return this.options.date_order;
    const under = (order: DateOrder) => (row: Row) => this.day(this.cell(row, "date"), order);
    const dayFirst = under("dmy");
    const monthFirst = under("mdy");
    if (rows.some((row) => dayFirst(row) && !monthFirst(row))) return "dmy";
    const doubt = rows.find((row) => dayFirst(row) && dayFirst(row) !== monthFirst(row));
    const isMonthFirst = rows.some((row) => monthFirst(row) && !dayFirst(row));
    const isEnglish = /date/i.test(textOf(this.cell(this.layout.header, "date")));
    if (doubt && (isMonthFirst ? !isEnglish : isEnglish && decimal === "point")) {
      throw this.refuse(doubt, "date", say.date_order_ambiguous());
    }
    return isMonthFirst ? "mdy" : "dmy";
  }

  amount(row: Row, role: Role, decimal: Decimal): bigint {
    const amount = isBlank(this.cell(row, role))
      ? 0n
      : readAmount(this.cell(row, role), this.options.currency, decimal);
    if (amount instanceof Message) throw this.refuse(row, role, amount);
    return amount;
  }

  /** Money in less money out. In its own column money out is written positive or negative, and a reversal the other way. */
  fromTwoColumns(rows: readonly Row[], decimal: Decimal): (row: Row) => bigint {
    const negative = rows.filter((row) => this.amount(row, "debit", decimal) < 0n);
    const positive = negative.length && rows.filter((row) => this.amount(row, "debit", decimal) > 0n).length;
    if (!this.options.debit_sign && negative[0] && positive && negative.length >= positive) {
      throw this.refuse(negative[0], "debit", say.debit_sign_ambiguous());
    }
    const isSigned = this.options.debit_sign ? this.options.debit_sign === "negative" : negative.length > positive;
    return (row) => this.amount(row, "credit", decimal) + this.amount(row, "debit", decimal) * (isSigned ? 1n : -1n);
  }

  /** The amount with its own sign, or with that of a column whose words say which way the money went. */
  fromOneColumn(rows: readonly Row[], decimal: Decimal): (row: Row) => bigint {
    const { header, columns } = this.layout;
    const amountOf = (row: Row) => this.amount(row, "amount", decimal);
    const isAllWays = (column: number) =>
      rows.every(({ cells }) => /\p{L}/u.test(textOf(cells[column])) && wayOf(cells[column]));
    const candidates = [...columns.direction, ...[...header.cells.keys()].filter(isAllWays)];
    const column = candidates.find((each) => rows.some(({ cells }) => wayOf(cells[each]) === "out"));
    if (column === undefined) return amountOf;
    columns.direction = [column];
    const isOut = (row: Row) => wayOf(row.cells[column]) === "out";
    const negative = rows.find((row) => amountOf(row) < 0n);
    if (negative && !rows.some((row) => isOut(row) && amountOf(row) > 0n)) return amountOf;
    if (negative)
      throw this.refuse(negative, "amount", say.sign_given_twice({ heading: headingOf(this.layout, column) }));
    return (row) => {
      if (!wayOf(row.cells[column])) throw this.refuse(row, "direction", say.direction_unknown());
      return isOut(row) ? -amountOf(row) : amountOf(row);
    };
  }

  line(row: Row, order: DateOrder, signed: (row: Row) => bigint): Line {
    const width = this.layout.header.cells.length;
    const isCut = (role: Role) =>
      /^\d{3}(\.\d+)?$/.test(textOf(row.cells[(this.layout.columns[role][0] ?? 0) + 1])) &&
      !/[.,]/.test(textOf(this.cell(row, role)));
    if (row.cells.some((cell) => typeof cell === "string" && /[\r\n]\d{1,4}[/-]\d\d?[/-]\d{1,4}[,;\t|]/.test(cell))) {
      throw unreadable(say.quote_not_closed({ row: row.number }));
    }
    if (row.cells.slice(width).some((cell) => textOf(cell) || this.moneyRoles.some(isCut))) {
      throw unreadable(say.row_too_wide({ row: row.number, width }));
    }
    const day = this.day(this.cell(row, "date"), order);
    if (!day) throw this.refuse(row, "date", say.not_a_date({ order }));
    const [role = "amount"] = this.moneyRoles;
    if (this.moneyRoles.every((each) => !textOf(this.cell(row, each))))
      throw this.refuse(row, role, say.amount_empty());
    const [currency] = this.texts(row, "currency");
    if (currency && /^[A-Z]{3}$/i.test(currency) && currency.toUpperCase() !== this.options.currency)
      throw this.refuse(row, "currency", say.other_currency({ currency: this.options.currency }));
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
  const order = reader.orderOf(rows, decimal);
  const signed = layout.columns.amount.length
    ? reader.fromOneColumn(rows, decimal)
    : reader.fromTwoColumns(rows, decimal);
  const lines: Line[] = [];
  for (const row of rows) {
    const line = reader.line(row, order, signed);
    if (line.amount && lines.push(line) % 5000 === 0) await nextTurn();
  }
  if (!lines.length) throw unreadable(say.no_movements({ row: layout.header.number }));
  return lines;
}
