import { Refusal } from "../../../platform/values/refusal.ts";
import { folded } from "../../../platform/values/text.ts";
import { type Grid, hasDigit, type Row, textOf } from "../../../sheets/read/cells.ts";
import { readDays } from "../../../sheets/read/days.ts";
import { gridsOf } from "../../../sheets/read/grid.ts";
import type { Sample } from "../../../sheets/read/isolated.ts";
import { refuseIfMiscut } from "../../../sheets/read/miscut.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { SAMPLE, sampleOf } from "../../../sheets/read/sample.ts";
import { withoutUnpaid } from "../../../sheets/read/statuses.ts";
import { Table } from "../../../sheets/read/table.ts";
import { ofOneAccount } from "./accounts.ts";
import { accountForFees } from "./fees.ts";
import { checkLayout, findLayout } from "./header.ts";
import { ROLES } from "./headings.ts";
import { say } from "./messages.ts";
import { type Movement, prove } from "./proof.ts";
import type { Layout, Reading, ReadOptions, StatementTable } from "./reading.ts";
import { refuseRivalDates, sortRows } from "./rows.ts";
import { fits, shapeOf } from "./shape.ts";
import { readMoney } from "./signs.ts";
import { balanceLabelIn, statedBalances } from "./stated-balances.ts";

const rolesIn = (layout: Layout | undefined): [string, number[]][] =>
  (["description", ...ROLES] as const).map((role) => [role, layout?.columns[role] ?? []]);

function refuseOtherCurrency(table: StatementTable, rows: readonly Row[]): void {
  const { currency } = table.options;
  const other = rows.find((row) => {
    const text = folded(textOf(table.cell(row, "currency")));
    const code = /^(dolar|dollar|us$)/.test(text) ? "USD" : text.startsWith("euro") ? "EUR" : text.toUpperCase();
    return /^[A-Z]{3}$/.test(code) && code !== currency;
  });
  if (other) throw table.refusal(other, table.column("currency"), say.other_currency({ currency }));
}

function readTable(table: StatementTable, all: readonly Row[], delimiter: string | undefined): Omit<Reading, "shape"> {
  const { movements: listed, notes, dated_summaries } = sortRows(table, all);
  for (const row of listed) refuseIfMiscut(row, table.layout.width, delimiter, table.moneyColumns);
  const rows = withoutUnpaid(table, ofOneAccount(table, listed, notes));
  if (!rows.length) throw unreadable(say.no_movements({ row: table.layout.header.number }));
  refuseOtherCurrency(table, rows);
  table.decimal = table.findDecimal(rows);
  const isDatedBalance = (row: Row) =>
    row.number > table.layout.header.number &&
    balanceLabelIn(row) &&
    hasDigit(table.cell(row, "date")) &&
    table.day(table.cell(row, "date"), "dmy", "mdy");
  const dated = [...rows, ...notes.filter(isDatedBalance)].sort((a, b) => a.number - b.number);
  refuseRivalDates(table, dated);
  const days = readDays(table, dated, notes);
  const feeOf = accountForFees(table, rows);
  const { amounts, question } = readMoney(table, rows);
  const movements = rows.map(
    (row, index): Movement => ({
      amount: (amounts[index] ?? 0n) - feeOf(row),
      has_sign: !question,
      row,
      day: days.get(row) ?? "",
    }),
  );
  const stated = statedBalances(table, table.options.bank_account ? [] : notes, days);
  // Without a balance before them, nothing proves the sign of the first lines.
  if (question && !stated.opening) throw table.doubt ?? question;
  if (!table.columns.balance.length) table.doubt ??= question;
  const proof = prove(table, movements, stated);
  const doubt = table.doubt ?? question;
  if (doubt && !proof.proved) throw doubt;
  if (dated_summaries[0] && !proof.proved)
    table.warnings.push(say.taken_as_summaries({ count: dated_summaries.length, row: dated_summaries[0].number }));

  const lines = movements
    .filter(({ amount }) => amount)
    .map(({ row, day, amount }) => ({
      row: row.number,
      day,
      amount,
      references: table.texts(row, "reference"),
      description: table.texts(row, "description").join(" "),
    }));
  if (!lines.length) throw unreadable(say.no_movements({ row: table.layout.header.number }));
  return { lines, ...proof, closing_day: stated.closing?.day ?? null, warnings: table.warnings };
}

/** The options of the first saved layout that fits the file, or else those that were given. */
async function chooseOptions(
  given: ReadOptions,
  gridsFor: (options: ReadOptions) => Promise<Grid[]>,
): Promise<ReadOptions> {
  const isNamed = Boolean(given.layout);
  for (const saved of given.saved ?? []) {
    try {
      const { grid, layout } = findLayout(await gridsFor(saved.options), saved.options);
      if (fits(saved, checkLayout(layout, saved.options), grid.read(), isNamed)) return saved.options;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isNamed) return saved.options;
    }
    if (isNamed) throw unreadable(say.layout_does_not_fit({ name: given.layout }));
  }
  return given;
}

/**
 * The movements of a bank's file. What cannot be read for certain is refused, with its row, column and remedy. `show` is
 * given the top of the file either way.
 */
export async function readStatement(
  bytes: Uint8Array,
  given: ReadOptions,
  show: (sample: Sample) => void = () => {},
): Promise<Reading> {
  const opened = new Map<string, Promise<Grid[]>>();
  function gridsFor(options: ReadOptions): Promise<Grid[]> {
    const key = `${options.encoding} ${options.delimiter}`;
    return opened.get(key) ?? (opened.set(key, gridsOf(bytes, options)).get(key) as Promise<Grid[]>);
  }
  const options = await chooseOptions(given, gridsFor);
  const grids = await gridsFor(options);
  const widthOf = (grid: Grid) => grid.read(SAMPLE.rows).reduce((sum, { cells }) => sum + cells.length, 0);
  let grid = grids.map((each) => ({ each, width: widthOf(each) })).sort((a, b) => b.width - a.width)[0]?.each;
  let layout: Layout | undefined;
  try {
    ({ grid, layout } = findLayout(grids, options));
    layout = checkLayout(layout, options);
    const rows = grid.read();
    const shape = shapeOf(layout, rows, options);
    return { ...readTable(new Table(layout, options), rows, grid.delimiter), shape };
  } finally {
    show({ ...sampleOf(grid, layout, rolesIn(layout)), layout: options.layout });
  }
}
