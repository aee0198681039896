import { isCurrency } from "../../platform/values/currency.ts";
import { folded, storable } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import { type Grid, HEADER_WITHIN_ROWS, type Row, textOf } from "./cells.ts";
import { columnsNamed, listed } from "./columns.ts";
import { refuseIfMiscut } from "./miscut.ts";
import { unreadable } from "./refusals.ts";
import { TABLE_ROLES, Table, type TableLayout, type TableOptions } from "./table.ts";

/** A file with a header, whose columns have roles. */
export interface Headed<Role extends string> {
  grid: Grid;
  header: Row;
  columns: Record<Role, number[]>;
  /** The needed roles that no column has. */
  lacking: Role[];
}

/** The header that names the most roles, in any sheet and under any title. `named` are the columns that a person chose. */
export function findHeaded<Role extends string>(
  grids: readonly Grid[],
  {
    headings,
    needed,
    named,
    ignored,
    sheet,
  }: {
    headings: Record<Role, RegExp>;
    needed: readonly NoInfer<Role>[];
    named: (role: NoInfer<Role>) => string | undefined;
    /** Headings or numbers, separated by commas. */
    ignored?: string | undefined;
    sheet: string | undefined;
  },
): Headed<Role> | undefined {
  const wanted = grids.filter((grid) => !sheet || !grid.sheet || folded(grid.sheet) === folded(sheet));
  if (!wanted.length) throw unreadable(say.sheet_not_found({ sheet }));
  const roles = Object.keys(headings) as Role[];

  function asHeader(grid: Grid, header: Row) {
    const texts = header.cells.map((cell) =>
      folded(textOf(cell).replace(/\(.*\)|\$|%|\*|\bCOP\b/g, (unit) => (unit.includes("%") ? " rate " : " "))),
    );
    const chosen = new Map(roles.map((role) => [role, columnsNamed(header, named(role) ?? "\0")]));
    const taken = [...chosen.values(), ...listed(ignored).map((name) => columnsNamed(header, name))].flat();
    const found = roles.map((role) => [
      role,
      named(role)
        ? chosen.get(role)
        : [...texts.keys()].filter((column) => headings[role].test(texts[column] ?? "") && !taken.includes(column)),
    ]);
    const columns = Object.fromEntries(found) as Record<Role, number[]>;
    const lacking = roles.filter((role) => !columns[role].length && (needed.includes(role) || named(role)));
    return { grid, header, columns, lacking, score: roles.filter((role) => columns[role].length).length };
  }

  const best = wanted
    .flatMap((grid) =>
      grid
        .read(HEADER_WITHIN_ROWS)
        .map((row) => asHeader(grid, row))
        .sort((a, b) => b.score - a.score)
        .slice(0, 1),
    )
    .sort((a, b) => b.score - a.score);
  const [first, second] = best;
  if (first?.grid.sheet && second && !second.lacking.length)
    throw unreadable(say.sheets_ambiguous({ first: first.grid.sheet, second: second.grid.sheet }));
  return first;
}

/** The rows under the header, without its repeats on later pages. `amount` is the column that a comma may have cut. */
export function rowsUnder({ grid, header }: Headed<string>, amount: readonly number[]): Row[] {
  const asText = ({ cells }: Row) => cells.map(textOf).filter(Boolean).join();
  const headings = asText(header);
  const rows = grid.read().filter((row) => row.number > header.number && asText(row) !== headings);
  for (const row of grid.delimiter ? rows : []) refuseIfMiscut(row, header.cells.length, grid.delimiter, amount);
  return rows;
}

/** Refuses a column of money whose heading says that it is in cents, in thousands or in another currency. */
export function refuseOtherUnits(header: Row, columns: readonly number[], currency: string): void {
  for (const heading of columns.map((column) => textOf(header.cells[column]))) {
    const code = /\(\W*([a-z]{3})\W*\)/i.exec(heading)?.[1]?.toUpperCase() ?? currency;
    const isScaled = /\b(cents?|centavos|centimos|miles|millones|thousands|millions)\b/.test(folded(heading));
    if (isScaled || (code !== currency && isCurrency(code)))
      throw unreadable(say.heading_in_other_unit({ heading: storable(heading), currency }));
  }
}

/** Refuses a file in which two columns could each have one of these roles. */
export function refuseRivals<Role extends string>(
  { header, columns }: Headed<Role>,
  roles: readonly NoInfer<Role>[],
): void {
  for (const role of roles) {
    const names = columns[role].map((column) => `"${textOf(header.cells[column])}"`);
    if (names.length > 1)
      throw unreadable(say.columns_ambiguous({ row: header.number, names: names.join(", "), role }));
  }
}

/** A reader of cells for these of the file's columns. It finds the decimal mark and the order of dates. */
export function tableOf(
  { header }: Headed<string>,
  own: Partial<TableLayout["columns"]>,
  options: TableOptions,
): Table {
  const none = Object.fromEntries(TABLE_ROLES.map((role) => [role, [] as number[]])) as TableLayout["columns"];
  return new Table({ header, width: header.cells.length, columns: { ...none, ...own } }, options);
}
