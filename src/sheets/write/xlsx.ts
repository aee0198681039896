import { setImmediate as nextTurn } from "node:timers/promises";
import { Zip, ZipDeflate } from "fflate";
import { decimalsOf, formatAmount } from "../../platform/values/currency.ts";
import type { Cell, Sheet } from "./sheet.ts";
import { escaped, packageParts, SHEET_TAIL, STYLES, sheetHead } from "./xlsx-parts.ts";

/** Excel's own limit is 1,048,576. */
const ROWS_PER_SHEET = 1_000_000;
/** A spreadsheet's number keeps no more digits. A longer amount is written as text, never rounded. */
const EXACT_DIGITS = 15;
const ROWS_PER_TURN = 200;
const DAY_MS = 86_400_000;
/** A spreadsheet's number for 1 January 1970. */
const EPOCH_DAY = 25_569;

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

const textCell = (at: string, text: string, style = STYLES.text): string =>
  `<c r="${at}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;

const numberCell = (at: string, value: string | number, style: number): string =>
  `<c r="${at}" s="${style}"><v>${value}</v></c>`;

function toXml(cell: Cell, at: string): string {
  if (cell === null) return "";
  if (typeof cell === "string") return textCell(at, cell);
  if (typeof cell === "number") return numberCell(at, cell, STYLES.whole);
  if ("wall_time" in cell) {
    const isDay = cell.wall_time.length === 10;
    const days = Date.parse(isDay ? cell.wall_time : `${cell.wall_time}Z`) / DAY_MS + EPOCH_DAY;
    return numberCell(at, days, isDay ? STYLES.day : STYLES.time);
  }
  const text = formatAmount(cell.amount, cell.currency);
  if (cell.amount.replace("-", "").length > EXACT_DIGITS) return textCell(at, text);
  return numberCell(at, text, STYLES.money + decimalsOf(cell.currency));
}

/** A workbook, made a few rows at a time. Text is never a formula. */
export async function* writeXlsx(
  { name, headings, rows, text_columns = [] }: Sheet,
  rowsPerSheet = ROWS_PER_SHEET,
): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    output.push(chunk);
  });
  function open(path: string): ZipDeflate {
    const file = new ZipDeflate(path, { level: 1 });
    zip.add(file);
    return file;
  }
  const columns = headings.map((_, index) => columnName(index));
  const names: string[] = [];
  function openSheet(): ZipDeflate {
    names.push(names.length ? `${name} ${names.length + 1}` : name);
    const file = open(`xl/worksheets/sheet${names.length}.xml`);
    const widths = headings.map((heading) =>
      /account$|description|name|_id|key|^cuenta$|^descripci|^nombre|^tercero$/i.test(heading) ? 32 : 19,
    );
    const first = headings.map((heading, index) => textCell(`${columns[index]}1`, heading, STYLES.heading));
    file.push(Buffer.from(`${sheetHead(widths, text_columns)}<row r="1">${first.join("")}</row>`));
    return file;
  }

  let sheet = openSheet();
  let written = 0;
  let xml = "";
  for await (const batch of rows) {
    for (const cells of batch) {
      if (written && written % rowsPerSheet === 0) {
        sheet.push(Buffer.from(xml + SHEET_TAIL), true);
        sheet = openSheet();
        xml = "";
      }
      const number = (written % rowsPerSheet) + 2;
      xml += `<row r="${number}">${cells.map((cell, index) => toXml(cell, `${columns[index]}${number}`)).join("")}</row>`;
      if (++written % ROWS_PER_TURN) continue;
      sheet.push(Buffer.from(xml));
      xml = "";
      yield* output.splice(0);
      await nextTurn();
    }
  }
  sheet.push(Buffer.from(xml + SHEET_TAIL), true);
  for (const [path, content] of Object.entries(packageParts(names))) open(path).push(Buffer.from(content), true);
  zip.end();
  yield* output;
}
