import { sha256 } from "../../../platform/values/json.ts";
import { folded } from "../../../platform/values/text.ts";
import { hasDigit, type Row, textOf } from "../../../sheets/read/cells.ts";
import { isColumnNumber } from "../../../sheets/read/columns.ts";
import { columnsOf, hasMoney, NAMED_ROLES } from "./headings.ts";
import type { Layout, ReadOptions, SavedReading, Shape } from "./reading.ts";

const MAX_KINDS = 100;

export function shapeOf({ header, columns, width }: Layout, rows: readonly Row[], options: ReadOptions): Shape {
  const headings = header.cells
    .map((cell) => folded(textOf(cell)))
    .join("|")
    .replace(/\|+$/, "");
  const below = options.amount_sign
    ? rows.filter(({ number, cells }) => number > header.number && hasDigit(cells[columns.date[0] ?? 0]))
    : [];
  const typed = columns.direction.filter((column) => !columns.description.includes(column));
  const kinds = new Set(
    below.flatMap(({ cells }) => typed.map((column) => folded(textOf(cells[column]).slice(0, 40)))),
  );
  return { columns: sha256(headings || String(width)), kinds: [...kinds].slice(0, MAX_KINDS).map(sha256) };
}

/** Whether a layout's numbered columns are those that the file's own headings give, where they give any. */
function agreesWithHeadings({ header, columns }: Layout, { account, currency, days, time_zone }: ReadOptions): boolean {
  const own = columnsOf(header, { account, currency, days, time_zone });
  const money = [...own.amount, ...own.net, ...own.debit, ...own.credit];
  const isSame = [...columns.amount, ...columns.debit, ...columns.credit].every((column) => money.includes(column));
  return !own.date.length || !hasMoney(own) || (isSame && own.date.includes(columns.date[0] ?? 0));
}

/** A layout that a person names may be for other headings, so long as it does not go by the columns' numbers. */
export function fits({ shape, options }: SavedReading, found: Layout, rows: readonly Row[], isNamed: boolean): boolean {
  const own = shapeOf(found, rows, options);
  const goesByNumber = NAMED_ROLES.some((role) => isColumnNumber(options[`${role}_column`]));
  if (!shape) return !goesByNumber || agreesWithHeadings(found, options);
  if (isNamed) return shape.columns === own.columns || !goesByNumber;
  return shape.columns === own.columns && own.kinds.every((kind) => shape.kinds.includes(kind));
}
