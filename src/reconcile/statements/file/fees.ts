import { looksLikeAmount } from "../../../sheets/read/amounts.ts";
import { type Row, textOf } from "../../../sheets/read/cells.ts";
import { columnsNamed, listed } from "../../../sheets/read/columns.ts";
import { say } from "./messages.ts";
import type { StatementTable } from "./reading.ts";

/**
 * Accounts for every column that may change an amount. Beside fees, a net column becomes the amount's. Any other such
 * column with a figure in it is a doubt, unless the person named the amount's column. Gives what to take off each row.
 */
export function accountForFees(table: StatementTable, rows: readonly Row[]): (row: Row) => bigint {
  const { columns, options, layout } = table;
  const taken = listed(options.fee_columns).flatMap((name) => columnsNamed(layout.header, name));
  const known = [...taken, ...table.moneyColumns, ...columns.balance, ...columns.reference, ...columns.date];
  const firstFigureIn = (column: number) =>
    rows.find(({ cells }) => looksLikeAmount(cells[column]) && /[1-9]/.test(textOf(cells[column])));
  const inUse = (found: number[]) => found.filter((column) => !known.includes(column) && firstFigureIn(column));
  const fees = inUse(columns.fee);
  const isNamed = Boolean(options.amount_column || options.debit_column || options.credit_column);

  const [net, otherNet] = taken.length ? [] : inUse(columns.net);
  if (!isNamed && fees.length && net !== undefined && otherNet === undefined) {
    columns.amount = [net];
    table.warnings.push(say.net_taken({ heading: table.heading(net) }));
  }
  const isNet = table.moneyColumns.every(
    (column) => columns.net.includes(column) || /\bneto?\b/.test(table.plainHeading(column)),
  );
  const differs = (column: number) =>
    rows.some(({ cells }) => textOf(cells[column]) !== textOf(cells[table.column("amount")]));
  const nets = net !== undefined && differs(net) ? [net] : [];
  for (const column of [...(isNet ? [] : [...fees, ...nets]), ...inUse(columns.refund)]) {
    if (isNamed) table.warnings.push(say.column_not_counted({ heading: table.heading(column) }));
    else table.doubt ??= table.refusal(firstFigureIn(column) as Row, column, say.changes_amount());
  }

  // Fees are written positive or negative, and one that is given back the other way.
  const signs = taken.map((column) => {
    const balance = rows.reduce((sum, row) => sum + Math.sign(Number(table.amount(row, column))), 0);
    return balance < 0 ? -1n : 1n;
  });
  return (row) => taken.reduce((sum, column, index) => sum + table.amount(row, column) * (signs[index] ?? 1n), 0n);
}
