import { say } from "../messages.ts";
import { type Row, textOf } from "./cells.ts";
import { unreadable } from "./refusals.ts";

/** A stray quote, such as a ditto mark, makes one cell of all up to the next quote. */
function holdsRows(text: string, width: number, delimiter: string): boolean {
  if (!/[\r\n]/.test(text)) return false;
  const count = text.split(delimiter).length - 1;
  return (
    count >= Math.max(2, Math.min(width - 1, Math.max(3, width / 2))) ||
    /[\r\n]\d{1,4}[/-]\d\d?[/-]\d{1,4}[,;\t|]/.test(text)
  );
}

/** Refuses a row that its delimiter has cut in the wrong places. `money` are the columns of its amounts. */
export function refuseIfMiscut(
  { number, cells }: Row,
  width: number,
  delimiter: string | undefined,
  money: readonly number[],
): void {
  if (delimiter && cells.some((cell) => holdsRows(String(cell), width, delimiter)))
    throw unreadable(say.quote_not_closed({ row: number }));
  const isCut = (column: number) =>
    /^\d{3}(\.\d+)?$/.test(textOf(cells[column + 1])) && !/[.,]/.test(textOf(cells[column]));
  const isInBoth = money.length === 2 && money.every((column) => /[1-9]/.test(textOf(cells[column])));
  if (cells.slice(width).some((cell) => textOf(cell) || isInBoth || money.some(isCut)))
    throw unreadable(say.row_too_wide({ row: number, width }));
}
