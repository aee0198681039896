import { folded } from "../../../platform/values/text.ts";
import { say as sayOfSheets } from "../../../sheets/messages.ts";
import { type Grid, HEADER_WITHIN_ROWS, hasDigit, type Row } from "../../../sheets/read/cells.ts";
import { columnsNamed, headingOf, isColumnNumber, listed } from "../../../sheets/read/columns.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { findWithoutHeader, layoutByNumbers } from "./headerless.ts";
import { columnsOf, hasMoney, NAMED_ROLES } from "./headings.ts";
import { say } from "./messages.ts";
import type { Found, Layout, ReadOptions } from "./reading.ts";

const scoreOf = ({ columns }: Layout): number =>
  [...NAMED_ROLES, "currency" as const].filter((role) => role !== "account" && columns[role].length).length;
const byScore = (a: Layout, b: Layout): number => scoreOf(b) - scoreOf(a);

/** Refuses a column that is named and not there, and two that could have one role. */
export function checkLayout(layout: Layout, options: ReadOptions): Layout {
  const { header, columns, width } = layout;
  const named = [
    ...NAMED_ROLES.map((role) => ({ option: `${role}_column`, names: [options[`${role}_column`] ?? []].flat() })),
    { option: "fee_columns", names: listed(options.fee_columns) },
    { option: "ignore_columns", names: listed(options.ignore_columns) },
  ];
  for (const { option, names } of named) {
    const heading = names.find((name) => !columnsNamed(header, name).some((column) => column < width));
    if (heading) throw unreadable(say.heading_not_found({ option, row: header.number || 1, heading }));
  }
  for (const role of ["date", "amount", "debit", "credit"] as const) {
    if (columns[role].length < 2) continue;
    const names = columns[role].map((column) => `"${headingOf(layout, column)}"`).join(", ");
    throw unreadable(sayOfSheets.columns_ambiguous({ row: header.number, names, role }));
  }
  // Two columns say which way the money went, and an amount beside them may have no sign.
  if (columns.debit.length && columns.credit.length) return { ...layout, columns: { ...columns, amount: [], net: [] } };
  const fee = [...columns.fee, ...columns.debit, ...columns.credit];
  return { ...layout, columns: { ...columns, debit: [], credit: [], fee } };
}

/** A summary at the top may look like a header too. The true one has the most rows under it, and on a tie comes later. */
function headerAmong(rows: readonly Layout[]): Layout | undefined {
  const blocks = new Map<string, { layout: Layout; count: number }>();
  let block: { layout: Layout; count: number } | undefined;
  for (const layout of rows) {
    if (layout.columns.date.length && hasMoney(layout.columns)) {
      block = blocks.get(JSON.stringify(layout.columns)) ?? { layout, count: 0 };
      blocks.set(JSON.stringify(layout.columns), block);
    } else if (block && hasDigit(layout.header.cells[block.layout.columns.date[0] ?? 0])) block.count++;
  }
  return [...blocks.values()].sort((a, b) => a.count - b.count).at(-1)?.layout;
}

/** The one that was found, unless another sheet has movements too. */
function alone([best, other]: readonly Found[]): Found | undefined {
  if (best?.grid.sheet && other)
    throw unreadable(sayOfSheets.sheets_ambiguous({ first: best.grid.sheet, second: other.grid.sheet }));
  return best;
}

function byNumbers(grids: readonly Grid[], options: ReadOptions): Found {
  const found = alone(grids.flatMap((grid) => layoutByNumbers(grid, options) ?? []));
  if (found) return found;
  const amount = options.amount_column ?? options.credit_column;
  throw unreadable(say.no_row_fits({ rows: HEADER_WITHIN_ROWS, date: options.date_column, amount }));
}

/** Finds the grid that has the movements, and their columns. A title may stand above the header, and there may be none. */
export function findLayout(grids: readonly Grid[], options: ReadOptions): Found {
  const wanted = grids.filter(({ sheet }) => !options.sheet || !sheet || folded(sheet) === folded(options.sheet));
  if (!wanted.length) throw unreadable(sayOfSheets.sheet_not_found({ sheet: options.sheet }));
  const money = options.amount_column ? [options.amount_column] : [options.debit_column, options.credit_column];
  if ([options.date_column, ...money].every(isColumnNumber)) return byNumbers(wanted, options);

  const asHeader = (header: Row): Layout => ({
    header,
    columns: columnsOf(header, options),
    width: header.cells.length,
  });
  const seen = wanted.map((grid) => ({ grid, layouts: grid.read(HEADER_WITHIN_ROWS).map(asHeader) }));
  const headed = seen.flatMap(({ grid, layouts }) =>
    [headerAmong(layouts) ?? []].flat().map((layout) => ({ grid, layout })),
  );
  const found = alone(headed.sort((a, b) => byScore(a.layout, b.layout)));
  if (found) return found;
  if (options.headerless) return byNumbers(wanted, { ...options.headerless, ...options });

  const guessed = options.date_column || money.some(Boolean) ? undefined : alone(findWithoutHeader(wanted, options));
  if (guessed) return guessed;
  const [nearest] = seen.flatMap(({ layouts }) => layouts).sort(byScore);
  if (!nearest || !scoreOf(nearest)) throw unreadable(say.header_not_found({ rows: HEADER_WITHIN_ROWS }));
  checkLayout(nearest, options);
  const lack = hasMoney(nearest.columns) ? say.lacks_date_column() : say.lacks_amount_column();
  throw unreadable(say.header_incomplete({ row: nearest.header.number, lack }));
}
