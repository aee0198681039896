import { folded } from "../../../platform/values/text.ts";
import { say as sayOfSheets } from "../../../sheets/messages.ts";
import { looksLikeAmount } from "../../../sheets/read/amounts.ts";
import { hasDigit, type Row, textOf } from "../../../sheets/read/cells.ts";
import { orderOf } from "../../../sheets/read/days.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { columnsOf, hasMoney, isVagueDate } from "./headings.ts";
import { say } from "./messages.ts";
import type { StatementTable } from "./reading.ts";
import { balanceLabelIn } from "./stated-balances.ts";

const MAY_BE_SUMMARY = /total|saldo|balance|sum|van|vienen|pasan|p.g/i;
const SUMMARY =
  /^(sub ?|gran |grand )?(total|totales|totals|suma|sum|saldo|balance)\b|^(van|vienen|pasan)$|\b(pag|pagina|page) \d/;
/** With a date beside it, only these are no movement: "Total Energies" is one. */
const DATED_TOTAL =
  /^(sub ?)?total(es)?( (del?|abonos|cargos|debitos|creditos|movimientos|dia|mes|periodo|general))*$|^saldo( (disponible|total|extracto|anterior|en canje|al? \d.*))*$/;
const FOREIGN = /\ben (dolares|euros)\b/;

/** A row's words, so that a page's title is known again under another number or date. */
const wordsOf = ({ cells }: Row): string => folded(cells.map(textOf).join(" ").replace(/\d/g, ""));

/** Tells the movements from titles, totals, balances, notes, and the header of each page. `dated_summaries` are the notes that have a date and an amount. */
export function sortRows(
  table: StatementTable,
  rows: readonly Row[],
): Record<"movements" | "notes" | "dated_summaries", Row[]> {
  const sorted = { movements: [] as Row[], notes: [] as Row[], dated_summaries: [] as Row[] };
  const { header } = table.layout;
  const { moneyColumns, columns } = table;
  const titles = new Set(rows.filter(({ number }) => number <= header.number).map(wordsOf));
  const says = (pattern: RegExp, cells: Row["cells"]) =>
    cells.some((cell) => typeof cell === "string" && MAY_BE_SUMMARY.test(cell) && pattern.test(folded(cell)));

  const own = columnsOf(header, table.options);
  /** Above the header, a date and amounts with no description are a summary. */
  function refuseIfOtherTable(row: Row): void {
    if (row.number > header.number && table.options.currency === "COP" && FOREIGN.test(wordsOf(row)))
      throw unreadable(say.section_in_other_currency({ row: row.number }));
    const other = columnsOf(row, table.options);
    const isSame = (["date", "amount", "debit", "credit"] as const).every((role) => other[role][0] === own[role][0]);
    if (isSame || !other.date.length || !hasMoney(other) || (row.number < header.number && !other.description.length))
      return;
    const [first, second] = [row.number, header.number].sort((a, b) => a - b);
    throw unreadable(say.second_table({ row: second, header: first }));
  }

  /** A payer may write "Total" or "Saldo final" as their reference, and a line that moves the balance is a movement. */
  function isDatedSummary(row: Row): boolean {
    const texts = (some: number[]) => some.map((column) => row.cells[column] ?? "");
    const isDescribed = texts(columns.description).some(textOf);
    const labels = row.cells.filter((_, column) => !isDescribed || !columns.reference.includes(column));
    const figures = new Set(
      texts([...moneyColumns, ...columns.balance])
        .map(textOf)
        .filter((text) => /[1-9]/.test(text)),
    );
    if (columns.amount.length && figures.size > 1) return false;
    const totals = figures.size ? texts(isDescribed ? columns.description : columns.reference) : row.cells;
    return balanceLabelIn({ ...row, cells: labels }) || says(DATED_TOTAL, totals);
  }

  function isMovement(row: Row, above: Row | undefined): boolean {
    if (!row.cells.some(hasDigit)) refuseIfOtherTable(row);
    if (row.number <= header.number) return false;
    const date = table.cell(row, "date");
    const money = moneyColumns.map((column) => row.cells[column]);
    if (hasDigit(date) && table.day(date, "dmy", "mdy")) {
      const hasAmount = money.some(looksLikeAmount);
      if (!row.cells.some((cell) => typeof cell === "string" && MAY_BE_SUMMARY.test(cell)) || !isDatedSummary(row))
        return hasAmount || !wordsOf(row) || !titles.has(wordsOf(row));
      if (hasAmount) sorted.dated_summaries.push(row);
      return false;
    }
    const isUnderLabels = above && !above.cells.some(hasDigit) && says(SUMMARY, above.cells);
    if (isUnderLabels || balanceLabelIn(row) || says(SUMMARY, row.cells) || (wordsOf(row) && titles.has(wordsOf(row))))
      return false;
    return /^\d+[/.-]\d+[/.-]\d+$/.test(textOf(date)) || money.some(hasDigit);
  }

  for (const [index, row] of rows.entries()) sorted[isMovement(row, rows[index - 1]) ? "movements" : "notes"].push(row);

  return sorted;
}

/** A heading such as "Transfer date" is not trusted while another column gives other dates. */
export function refuseRivalDates(table: StatementTable, rows: readonly Row[]): void {
  const order = orderOf(table, rows);
  const own = table.column("date");
  if (table.options.date_column || !table.layout.header.number || !isVagueDate(table.plainHeading(own))) return;
  const dayIn = ({ cells }: Row, column: number) => table.day(cells[column] ?? "", order);
  const rival = [...table.layout.header.cells.keys()].find(
    (column) =>
      rows.every((row) => /\d[/-]\d+[/-]\d|GMT/.test(String(row.cells[column])) && dayIn(row, column)) &&
      rows.some((row) => dayIn(row, column) !== dayIn(row, own)),
  );
  if (rival === undefined) return;
  const names = `"${table.heading(own)}", "${table.heading(rival)}"`;
  throw unreadable(sayOfSheets.columns_ambiguous({ row: table.layout.header.number, names, role: "date" }));
}
