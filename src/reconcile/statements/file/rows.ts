import { looksLikeAmount } from "./amounts.ts";
import { folded, hasDigit, type Row, textOf } from "./cells.ts";
import { columnsOf, hasMoney } from "./headings.ts";
import { say } from "./messages.ts";
import { unreadable } from "./refusals.ts";
import { balanceLabelIn } from "./stated-balances.ts";
import type { Table } from "./table.ts";

const MAY_BE_SUMMARY = /total|saldo|balance|sum|van|vienen|pasan|p.g/i;
const SUMMARY =
  /^(sub ?|gran |grand )?(total|totales|totals|suma|sum|saldo|balance)\b|^(van|vienen|pasan)$|\b(pag|pagina|page) \d/;
/** With a date beside it, only these are no movement: "Total Energies" is one. */
const DATED_TOTAL = /^total(es)?( del?)?( (abonos|cargos|debitos|creditos|movimientos|dia|mes|general))?$/;

/** A row's words, so that a page's title is known again under another number or date. */
const wordsOf = ({ cells }: Row): string => folded(cells.map(textOf).join(" ").replace(/\d/g, ""));

function refuseIfMiscut(table: Table, row: Row): void {
  const { width } = table.layout;
  const isCut = (column: number) =>
    /^\d{3}(\.\d+)?$/.test(textOf(row.cells[column + 1])) && !/[.,]/.test(textOf(row.cells[column]));
  if (row.cells.some((cell) => typeof cell === "string" && /[\r\n]\d{1,4}[/-]\d\d?[/-]\d{1,4}[,;\t|]/.test(cell)))
    throw unreadable(say.quote_not_closed({ row: row.number }));
  if (row.cells.slice(width).some((cell) => textOf(cell) || table.moneyColumns.some(isCut)))
    throw unreadable(say.row_too_wide({ row: row.number, width }));
}

/** Tells the movements from titles, totals, balances, notes, and the header of each page. */
export function sortRows(table: Table, rows: readonly Row[]): { movements: Row[]; notes: Row[] } {
  const { header } = table.layout;
  const { moneyColumns, columns } = table;
  const titles = new Set(rows.filter(({ number }) => number <= header.number).map(wordsOf));
  const says = (pattern: RegExp, cells: Row["cells"]) =>
    cells.some((cell) => typeof cell === "string" && MAY_BE_SUMMARY.test(cell) && pattern.test(folded(cell)));

  function refuseIfOtherHeader(row: Row): void {
    const other = columnsOf(row, table.options);
    const isSame = (["date", "debit", "credit"] as const).every(
      (role) => !columns[role].length || other[role][0] === columns[role][0],
    );
    if (other.date.length && hasMoney(other) && !isSame)
      throw unreadable(say.second_table({ row: row.number, header: header.number }));
  }

  function isMovement(row: Row, above: Row | undefined): boolean {
    if (row.number <= header.number) return false;
    const date = table.cell(row, "date");
    const money = moneyColumns.map((column) => row.cells[column]);
    if (hasDigit(date) && table.day(date, "dmy", "mdy")) {
      const labels = [...columns.description, ...columns.reference].map((column) => row.cells[column] ?? "");
      if (balanceLabelIn(row) || says(DATED_TOTAL, money.some(textOf) ? labels : row.cells)) return false;
      return money.some(looksLikeAmount) || !wordsOf(row) || !titles.has(wordsOf(row));
    }
    if (!row.cells.some(hasDigit)) refuseIfOtherHeader(row);
    const isUnderLabels = above && !above.cells.some(hasDigit) && says(SUMMARY, above.cells);
    if (isUnderLabels || balanceLabelIn(row) || says(SUMMARY, row.cells) || (wordsOf(row) && titles.has(wordsOf(row))))
      return false;
    return /^\d+[/.-]\d+[/.-]\d+$/.test(textOf(date)) || money.some(hasDigit);
  }

  const sorted = { movements: [] as Row[], notes: [] as Row[] };
  for (const [index, row] of rows.entries()) sorted[isMovement(row, rows[index - 1]) ? "movements" : "notes"].push(row);
  for (const row of sorted.movements) refuseIfMiscut(table, row);
  return sorted;
}
