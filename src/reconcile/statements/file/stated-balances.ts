import type { Day } from "../../../platform/values/calendar.ts";
import { Message } from "../../../platform/values/message.ts";
import { folded } from "../../../platform/values/text.ts";
import { looksLikeAmount, possibleMarks, readAmount } from "../../../sheets/read/amounts.ts";
import { type Cell, type Row, textOf } from "../../../sheets/read/cells.ts";
import type { StatementTable } from "./reading.ts";

const LABELS = {
  opening:
    "saldo(?: del?)?(?: mes| periodo)? (?:inicial|anterior)|(?:opening|beginning|starting|previous|initial(?: available)?) balance|balance brought forward",
  closing:
    "saldo(?: del?)? (?:final|actual|al corte|cierre)|nuevo saldo|(?:closing|ending|final(?: available)?) balance",
  daily: "saldo(?: del?)? (?:dia|diario)|daily balance",
};
type Label = keyof typeof LABELS;
const PATTERNS = Object.entries(LABELS).map(
  ([label, words]) =>
    [label as Label, new RegExp(`^(?:${words})(?: del? (?:mes|periodo))?(?: cop| usd| al? \\d.*)?$`)] as const,
);

/** A balance that the file, or the person, gives beside the lines. */
interface StatedBalance {
  amount: bigint;
  /** Null where it is the person's. */
  row: number | null;
  day: Day | undefined;
}

export interface StatedBalances {
  opening: StatedBalance | undefined;
  closing: StatedBalance | undefined;
  /** Each at the end of its day. */
  daily: StatedBalance[];
}

function labelOf(cell: Cell): Label | undefined {
  if (typeof cell !== "string" || !/saldo|balance/i.test(cell)) return undefined;
  return PATTERNS.find(([, pattern]) => pattern.test(folded(cell.split(":")[0] ?? "")))?.[0];
}

export const balanceLabelIn = ({ cells }: Row): boolean => cells.some(labelOf);

/** The figure that belongs to a label: after its colon, in the row's own columns, to its right or below it. */
function amountFor(table: StatementTable, row: Row, column: number, below: Row | undefined): bigint | undefined {
  const { currency } = table.options;
  const isAmongLines = row.number > table.layout.header.number && row.cells.filter(labelOf).length === 1;
  const own = isAmongLines ? [...table.columns.balance, ...table.columns.credit, ...table.moneyColumns] : [];
  const cell = [
    textOf(row.cells[column]).split(":")[1],
    ...own.map((each) => row.cells[each]),
    row.cells.slice(column + 1).find(textOf),
    below?.number === row.number + 1 ? below.cells[column] : undefined,
  ].find(looksLikeAmount);
  if (cell === undefined) return undefined;
  const [mark = table.decimal, other] = possibleMarks(cell, currency);
  const amount = readAmount(cell, currency, other ? table.decimal : mark);
  return amount instanceof Message ? undefined : amount;
}

/** Where each page or day has its own, the oldest opening and the newest closing count. */
export function statedBalances(
  table: StatementTable,
  notes: readonly Row[],
  days: ReadonlyMap<Row, Day>,
): StatedBalances {
  const found: Record<Label, StatedBalance[]> = { opening: [], closing: [], daily: [] };
  for (const [index, row] of notes.entries()) {
    for (const [column, cell] of row === table.layout.header ? [] : row.cells.entries()) {
      const label = labelOf(cell);
      const amount = label && amountFor(table, row, column, notes[index + 1]);
      if (label && amount !== undefined) found[label].push({ amount, row: row.number, day: days.get(row) });
    }
  }
  for (const list of Object.values(found)) list.sort((a, b) => (a.day && b.day ? a.day.localeCompare(b.day) : 0));
  const given = (amount: bigint | undefined) =>
    amount === undefined ? undefined : { amount, row: null, day: undefined };
  // Alone above a list of movements, a "current balance" is that of the day of the download.
  const closing = found.closing.findLast(({ row }) => found.opening.length || (row ?? 0) > table.layout.header.number);
  return {
    opening: given(table.options.opening_balance) ?? found.opening[0],
    closing: given(table.options.closing_balance) ?? closing,
    daily: found.daily.filter(({ day }) => day),
  };
}
