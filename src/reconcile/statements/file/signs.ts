// A sign comes from the amount itself, from debit and credit columns, from a column headed as a direction all of whose
// values are understood, or from an option. Otherwise only balances can give it.

import type { Refusal } from "../../../platform/values/refusal.ts";
import { folded } from "../../../platform/values/text.ts";
import { isMarkedAsCredit } from "../../../sheets/read/amounts.ts";
import { type Cell, type Row, textOf } from "../../../sheets/read/cells.ts";
import { listed } from "../../../sheets/read/columns.ts";
import { say } from "./messages.ts";
import type { StatementTable } from "./reading.ts";

export interface Signed {
  amount: bigint;
  has_sign: boolean;
}

/** Whole values only: "Retiro reversado" is no withdrawal. */
const WAYS = {
  out: /^(n?d|db|dr|deb|dbt|dbit|debe|out|(notas? |n )?(debito|debit|cargo|egreso|gasto|salida|retiro|withdrawal|expense|enviad[oa])s?)$/,
  in: /^(n?c|cr|cred|cdt|crdt|h|haber|in|income|deposito especial|consignacion(es)?|(notas? |n )?(credito|credit|abono|ingreso|entrada|deposito|deposit|recibid[oa])s?)$/,
};

/** Reads a direction. What the person says of a value comes first. */
function wayReader({ options }: StatementTable): (cell: Cell | undefined) => "in" | "out" | undefined {
  const given = { out: listed(options.out_values).map(folded), in: listed(options.in_values).map(folded) };
  const ways = ["out", "in"] as const;
  return (cell) => {
    const text = textOf(cell);
    const words = text === "-" ? "d" : text === "+" ? "c" : folded(text.slice(0, 100));
    return ways.find((way) => given[way].includes(words)) ?? ways.find((way) => WAYS[way].test(words));
  };
}

/** Money in less money out. In its own column money out is written positive or negative, and a reversal the other way. */
function fromTwoColumns(table: StatementTable, rows: readonly Row[]): bigint[] {
  const debitOf = (row: Row) => table.amount(row, table.column("debit"));
  const { debit_sign } = table.options;
  const negative = rows.filter((row) => debitOf(row) < 0n);
  const positive = negative.length && rows.filter((row) => debitOf(row) > 0n).length;
  if (!debit_sign && negative[0] && positive && negative.length >= positive)
    throw table.refusal(negative[0], table.column("debit"), say.debit_sign_ambiguous());
  const isSigned = debit_sign ? debit_sign === "negative" : negative.length > positive;
  return rows.map((row) => table.amount(row, table.column("credit")) + debitOf(row) * (isSigned ? 1n : -1n));
}

/** Beside a column about cards, a "type" of débito or crédito may be the card's. */
const mayBeOfCards = (table: StatementTable, column: number): boolean =>
  !table.options.direction_column &&
  /^(tipo|type|clase)$/.test(table.plainHeading(column)) &&
  table.layout.header.cells.some((_, each) => /card|tarjeta|franquicia/.test(table.plainHeading(each)));

/** The amounts with their signs, or as they are written with the question that a person must answer. */
function fromOneColumn(table: StatementTable, rows: readonly Row[]): [bigint[], question?: Refusal] {
  const { columns, options } = table;
  const amounts = rows.map((row) => table.amount(row, table.column("amount")));
  const wayOf = wayReader(table);
  const unknownIn = (column: number) => rows.find(({ cells }) => !wayOf(cells[column]));
  const column = columns.direction.find((each) => !unknownIn(each) && !mayBeOfCards(table, each));
  const isOut = (index: number) => wayOf(rows[index]?.cells[column ?? -1]) === "out";

  if (options.amount_sign && !options.direction_column) {
    if (column !== undefined) table.warnings.push(say.direction_not_counted({ heading: table.heading(column) }));
    return [amounts.map((amount) => (options.amount_sign === "money_out" ? -amount : amount))];
  }
  const negative = rows.find((_, index) => (amounts[index] ?? 0n) < 0n);
  if (negative && column !== undefined && amounts.some((amount, index) => amount > 0n && isOut(index)))
    throw table.refusal(negative, table.column("amount"), say.sign_given_twice({ heading: table.heading(column) }));
  if (negative) return [amounts];
  if (column !== undefined) return [amounts.map((amount, index) => (isOut(index) ? -amount : amount))];
  if (rows.every((row) => isMarkedAsCredit(table.cell(row, "amount")))) return [amounts];

  const [first] = rows as [Row];
  const headed = columns.direction.find((each) => options.direction_column || !columns.description.includes(each));
  if (headed === undefined) return [amounts, table.refusal(first, table.column("amount"), say.sign_unknown())];
  return [amounts, table.refusal(unknownIn(headed) ?? first, headed, say.direction_unknown())];
}

/** `question` is the file's refusal unless its balances give the signs. */
export function readMoney(
  table: StatementTable,
  rows: readonly Row[],
): { amounts: bigint[]; question: Refusal | undefined } {
  const { moneyColumns } = table;
  const empty = rows.find(({ cells }) => moneyColumns.every((column) => !textOf(cells[column])));
  if (empty) throw table.refusal(empty, moneyColumns[0] ?? 0, say.amount_empty());
  const [amounts, question] = table.columns.amount.length ? fromOneColumn(table, rows) : [fromTwoColumns(table, rows)];
  return { amounts, question };
}
