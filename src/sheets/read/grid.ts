import { CsvError, parse } from "csv-parse/sync";
import type { Message } from "../../platform/values/message.ts";
import { say } from "../messages.ts";
import { type Grid, isFilled, MAX_CELLS, MAX_ROWS, type Row } from "./cells.ts";
import { tooLarge, unreadable } from "./refusals.ts";

const DELIMITERS = { comma: ",", semicolon: ";", tab: "\t", pipe: "|" };

export interface TextOptions {
  encoding?: string | undefined;
  delimiter?: keyof typeof DELIMITERS | undefined;
}

/** What banks offer beside CSV and XLSX, by how a file starts. */
const OTHER_FORMATS: [start: RegExp, refusal: Message][] = [
  [/^\xd0\xcf.\xe0/, say.other_workbook({ format: say.old_xls() })],
  [/^.{0,200}urn:schemas-microsoft-com:office:spreadsheet/s, say.other_workbook({ format: "XML Spreadsheet 2003" })],
  [/^MIME-Version:/i, say.other_workbook({ format: "MHTML" })],
  [/^.{0,8}%PDF-/s, say.other_format({ format: "PDF" })],
  [/OFXHEADER|<OFX>/i, say.other_format({ format: "OFX" })],
  [/xmlns[^>]*camt\.05|<(\w+:)?BkToCstmr/, say.other_format({ format: "CAMT" })],
  [/^:20:.*^:(25|60F):/ms, say.other_format({ format: "MT940" })],
  [/^.{0,3}!Type:/, say.other_format({ format: "QIF" })],
  [/^(\x89PNG|\xff\xd8\xff)/, say.other_format({ format: say.an_image() })],
  [/^(.\x8b|Rar!|7z\xbc\xaf)/, say.archive()],
];
const HTML = /^[^<]{0,8}<(?=.*<(html|table|body|meta|div|style)\b)|^[^<]{0,8}<(html|table|!doctype html)\b/is;

function readCsv(text: string, delimiter: string, limit: number | undefined): Row[] {
  const rows: Row[] = [];
  let number = 0;
  let cell_count = 0;
  const on_record = (cells: string[]) => {
    const row = { number: ++number, cells };
    if (!isFilled(row)) return null;
    cell_count += cells.length;
    if (rows.push(row) > MAX_ROWS) throw tooLarge(say.too_many_rows({ rows: MAX_ROWS }));
    if (cell_count > MAX_CELLS) throw tooLarge(say.too_many_cells({ rows: MAX_ROWS, cells: MAX_CELLS }));
    return null;
  };
  try {
    parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      max_record_size: 100_000,
      to_line: limit ? 4 * limit : -1,
      on_record,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Cut at the wrong delimiter, a good file may be no CSV.
    if (!limit) throw unreadable(say.csv_invalid({ row: number + 1 }));
  }
  return rows.slice(0, limit);
}

/** The ways in which a file can be seen as a table. A format that is not read is refused by its name. */
export async function gridsOf(bytes: Uint8Array, { encoding = "utf-8", delimiter }: TextOptions): Promise<Grid[]> {
  const start = Buffer.from(bytes.subarray(0, 2048)).toString("latin1");
  if (start.startsWith("PK\x03\x04")) return (await import("./workbook.ts")).readWorkbook(bytes);
  const [, refusal] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (refusal) throw unreadable(refusal);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unreadable(say.other_encoding({ encoding }));
  }
  if (HTML.test(text.trimStart().slice(0, 4096))) return [(await import("./html.ts")).readHtml(text)];
  return (delimiter ? [DELIMITERS[delimiter]] : Object.values(DELIMITERS)).map((mark) => ({
    delimiter: mark,
    read: (limit) => readCsv(text, mark, limit),
  }));
}
