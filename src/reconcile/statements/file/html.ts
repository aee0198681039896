import { Parser } from "htmlparser2";
import { type Grid, isFilled, MAX_ROWS, type Row } from "./cells.ts";
import { say } from "./messages.ts";
import { tooLarge } from "./refusals.ts";

const MAX_SPAN = 50;

/** The rows of a page's tables, which is what several banks give as an `.xls` file. */
export function readHtml(html: string): Grid {
  const rows: Row[] = [];
  let cell: { text: string; span: number } | undefined;
  const parser = new Parser({
    onopentag(name, { colspan }) {
      if (name === "tr" && rows.push({ number: rows.length + 1, cells: [] }) > MAX_ROWS)
        throw tooLarge(say.too_many_rows({ rows: MAX_ROWS }));
      if (name === "td" || name === "th") cell = { text: "", span: Math.min(Number(colspan) || 1, MAX_SPAN) };
      if (name === "br" && cell) cell.text += " ";
    },
    ontext(text) {
      if (cell) cell.text += text;
    },
    onclosetag(name) {
      if (!cell || (name !== "td" && name !== "th")) return;
      rows.at(-1)?.cells.push(cell.text.replace(/\s+/g, " "), ...Array.from({ length: cell.span - 1 }, () => ""));
      cell = undefined;
    },
  });
  parser.end(html);
  return { read: (limit) => rows.filter(isFilled).slice(0, limit) };
}
