import { Parser } from "htmlparser2";
import { say } from "../messages.ts";
import { looksLikeAmount } from "./amounts.ts";
import { type Grid, isFilled, MAX_ROWS, type Row } from "./cells.ts";
import { tooLarge } from "./refusals.ts";

const MAX_SPAN = 50;

/** The rows of a page's tables, which is what several banks give as an `.xls` file. */
export function readHtml(html: string): Grid {
  const rows: Row[] = [];
  let cell: { text: string; columns: number; rows: number } | undefined;
  /** By column: a cell that reaches into the rows below, and the last of them. Its text holds for those too, unless it is an amount. */
  const reaching: { text: string; through: number }[] = [];
  const spanOf = (given: string | undefined) => Math.min(Number(given) || 1, MAX_SPAN);
  function add({ text, columns, rows: height }: NonNullable<typeof cell>, { number, cells }: Row): void {
    for (let above = reaching[cells.length]; above && above.through >= number; above = reaching[cells.length])
      cells.push(above.text);
    for (let column = 0; column < columns; column++) {
      const own = column ? "" : text.replace(/\s+/g, " ");
      reaching[cells.length] = { text: looksLikeAmount(own) ? "" : own, through: number + height - 1 };
      cells.push(own);
    }
  }
  const parser = new Parser({
    onopentag(name, { colspan, rowspan }) {
      if (name === "tr" && rows.push({ number: rows.length + 1, cells: [] }) > MAX_ROWS)
        throw tooLarge(say.too_many_rows({ rows: MAX_ROWS }));
      if (name === "td" || name === "th") cell = { text: "", columns: spanOf(colspan), rows: spanOf(rowspan) };
      if ((name === "br" || name === "sup") && cell) cell.text += " ";
    },
    ontext(text) {
      if (cell) cell.text += text;
    },
    onclosetag(name) {
      const row = rows.at(-1);
      if (!cell || !row || (name !== "td" && name !== "th")) return;
      add(cell, row);
      cell = undefined;
    },
  });
  parser.end(html);
  return { read: (limit) => rows.filter(isFilled).slice(0, limit) };
}
