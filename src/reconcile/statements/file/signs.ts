import { folded } from "../../../platform/values/text.ts";
import { isMarkedAsCredit } from "./amounts.ts";
import { type Cell, type Row, textOf } from "./cells.ts";
import { columnsNamed, listed } from "./headings.ts";
import { say } from "./messages.ts";
import { unreadable } from "./refusals.ts";
import type { Table } from "./table.ts";

type Way = "in" | "out";

/** A row's money. Where the file does not give its sign, a balance may, or else the first word of its description. */
export interface Signed {
  amount: bigint;
  has_sign: boolean;
  hint?: Way | undefined;
}

const CODES = { out: /^(n?d|db|dr|deb|dbt|dbit|debe|out)$/, in: /^(n?c|cr|cred|cdt|crdt|h|haber|in)$/ };
const WORDS = {
  out: /^(nota |n )?(debitos?|debits?|cargos?|egresos?|salidas?|retiros?|withdrawals?|enviad[oa]s?)\b/,
  in: /^(nota |n )?(creditos?|credits?|abonos?|ingresos?|entradas?|depositos?|deposits?|consignacion(es)?|recibid[oa]s?)\b/,
};
const COSTS =
  /^(gmf|gravamen|4 ?x ?1000|impto|comision|cuota (de )?manejo|cobro|compra|envio a|(pago|transferencia|traslado) a|pago en)\b/;
/** Beside these, "débito" and "crédito" are kinds of card or of account. */
const CARD = /\b(card|tarjeta|franquicia|funding|medio|metodo|method|producto|pago|payment)\b|^tipo cuenta$/;

function wayOf(cell: Cell | undefined): Way | undefined {
  const text = textOf(cell);
  const words = text === "-" ? "d" : text === "+" ? "c" : folded(text.slice(0, 40));
  return (["out", "in"] as const).find((way) => CODES[way].test(words) || WORDS[way].test(words));
}

/** Money in less money out. In its own column money out is written positive or negative, and a reversal the other way. */
function fromTwoColumns(table: Table, rows: readonly Row[]): Signed[] {
  const debitOf = (row: Row) => table.amount(row, table.column("debit"));
  const { debit_sign } = table.options;
  const negative = rows.filter((row) => debitOf(row) < 0n);
  const positive = negative.length && rows.filter((row) => debitOf(row) > 0n).length;
  if (!debit_sign && negative[0] && positive && negative.length >= positive)
    throw table.refusal(negative[0], table.column("debit"), say.debit_sign_ambiguous());
  const isSigned = debit_sign ? debit_sign === "negative" : negative.length > positive;
  return rows.map((row) => ({
    amount: table.amount(row, table.column("credit")) + debitOf(row) * (isSigned ? 1n : -1n),
    has_sign: true,
  }));
}

/** The column that says which way each row's money went: by its heading, or because most of what it holds says so. */
function directionColumn(table: Table, rows: readonly Row[]): number | undefined {
  const { columns, layout, options } = table;
  if (options.direction_column) return columns.direction[0];
  const ignored = listed(options.ignore_columns).flatMap((name) => columnsNamed(layout.header, name));
  function holdsWays(column: number): boolean {
    if (ignored.includes(column) || CARD.test(table.plainHeading(column))) return false;
    if (!rows.some(({ cells }) => wayOf(cells[column]) && textOf(cells[column]) !== "-")) return false;
    // A description may begin with such a word by chance.
    const needed = columns.description.includes(column) ? rows.length : rows.length / 2;
    return rows.filter(({ cells }) => wayOf(cells[column])).length >= needed;
  }
  const candidates = [
    ...columns.direction,
    ...Array.from({ length: layout.width }, (_, column) => column).filter(holdsWays),
  ];
  return candidates.find((column) => rows.some(({ cells }) => wayOf(cells[column]) === "out"));
}

function fromDirection(table: Table, rows: readonly Row[], amounts: readonly bigint[], column: number): Signed[] {
  const isBesideCards = table.layout.header.cells.some((_, each) =>
    /card|tarjeta|franquicia/.test(table.plainHeading(each)),
  );
  const [first] = rows;
  if (
    first &&
    isBesideCards &&
    !table.options.direction_column &&
    /^(tipo|type|clase)$/.test(table.plainHeading(column))
  )
    table.doubt ??= table.refusal(first, column, say.direction_doubtful());
  return rows.map((row, index) => {
    const way = wayOf(row.cells[column]);
    if (!way) table.doubt ??= table.refusal(row, column, say.direction_unknown());
    const amount = amounts[index] ?? 0n;
    return { amount: way === "out" ? -amount : amount, has_sign: way !== undefined };
  });
}

/** No amount has a sign, and no column is understood to give one. All are money in, unless something speaks against that. */
function withoutSigns(table: Table, rows: readonly Row[], amounts: readonly bigint[]): Signed[] {
  const marked = rows.find((row) => isMarkedAsCredit(table.cell(row, "amount")));
  if (marked && rows.some((row) => !isMarkedAsCredit(table.cell(row, "amount"))))
    table.doubt ??= table.refusal(marked, table.column("amount"), say.only_some_marked());
  for (const column of table.columns.direction) {
    const unknown = rows.filter(({ cells }) => textOf(cells[column]) && !wayOf(cells[column]));
    const isSale = ({ cells }: Row) => /^(venta|recaudo|sale)s?\b/.test(folded(textOf(cells[column])));
    const doubtful = unknown.find((row) => !isSale(row));
    if (doubtful) table.doubt ??= table.refusal(doubtful, column, say.direction_doubtful());
  }
  const column = table.column("description");
  return rows.map((row, index) => {
    const words = folded(textOf(row.cells[column]).slice(0, 40));
    const hint = WORDS.out.test(words) || COSTS.test(words) ? "out" : WORDS.in.test(words) ? "in" : undefined;
    if (hint === "out") table.doubt ??= table.refusal(row, column, say.direction_doubtful());
    return { amount: amounts[index] ?? 0n, has_sign: false, hint };
  });
}

function fromOneColumn(table: Table, rows: readonly Row[]): Signed[] {
  const amounts = rows.map((row) => table.amount(row, table.column("amount")));
  const { amount_sign } = table.options;
  const asWritten = () =>
    amounts.map((amount) => ({ amount: amount_sign === "money_out" ? -amount : amount, has_sign: true }));
  const column = directionColumn(table, rows);
  if (amount_sign && !table.options.direction_column) {
    if (column !== undefined) table.warnings.push(say.direction_not_counted({ heading: table.heading(column) }));
    return asWritten();
  }
  const negative = rows.find((_, index) => (amounts[index] ?? 0n) < 0n);
  if (column === undefined) return negative ? asWritten() : withoutSigns(table, rows, amounts);
  table.columns.direction = [column];
  if (!negative) return fromDirection(table, rows, amounts, column);
  // "Retiro reversado" is rightly positive, and a bare "Débito" is not.
  const isBareOut = (cell: Cell | undefined) => wayOf(cell) === "out" && /^(nota )?\S*$/.test(folded(textOf(cell)));
  if (rows.some(({ cells }, index) => (amounts[index] ?? 0n) > 0n && isBareOut(cells[column])))
    throw table.refusal(negative, table.column("amount"), say.sign_given_twice({ heading: table.heading(column) }));
  return asWritten();
}

export function readMoney(table: Table, rows: readonly Row[]): Signed[] {
  const { moneyColumns } = table;
  const empty = rows.find(({ cells }) => moneyColumns.every((column) => !textOf(cells[column])));
  if (empty) throw table.refusal(empty, moneyColumns[0] ?? 0, say.amount_empty());
  return table.columns.amount.length ? fromOneColumn(table, rows) : fromTwoColumns(table, rows);
}

/** Amounts without signs, under titles such as "Abonos" and "Cargos", cannot be read as all money in. */
export function doubtSections(table: Table, notes: readonly Row[]): void {
  const title = notes.find(
    ({ cells }) => cells.filter(textOf).length === 1 && WORDS.out.test(folded(cells.map(textOf).join(""))),
  );
  if (title) table.doubt ??= unreadable(say.section_of_debits({ row: title.number }));
}
