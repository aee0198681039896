import { setImmediate as nextTurn } from "node:timers/promises";
import { parse } from "csv-parse";
import { Unzip, UnzipInflate } from "fflate";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "./messages.ts";
import { type StatementOptions, unreadable } from "./options.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_UNPACKED_BYTES = 64 * 2 ** 20;
const MAX_ROWS = 200_000;
const MAX_CELLS = 4_000_000;
const DELIMITERS = { comma: ",", semicolon: ";", tab: "\t", pipe: "|" };

/** Text, or from a spreadsheet the digits of a number or a date. */
export type Cell = string | { digits: string } | Date;

export interface Row {
  /** As the person's editor numbers it. */
  number: number;
  cells: Cell[];
}

/** One way to see the file: a sheet, or the text cut at one delimiter. `read` may stop after `limit` rows. */
export interface Grid {
  sheet?: string;
  read(limit?: number): Promise<Row[]>;
}

const tooLarge = (what: Message) => new Refusal(413, "statement_too_large", say.statement_too_large({ what }));

async function readCsv(text: string, delimiter: string, limit: number | undefined): Promise<Row[]> {
  const rows: Row[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    max_record_size: 100_000,
  });
  parser.on("data", (cells: string[]) => rows.push({ number: rows.length + 1, cells })).on("error", () => {});
  // A piece at a time, so that webhooks are answered in between.
  for (let at = 0; at < text.length && !parser.errored && rows.length < (limit ?? Number.POSITIVE_INFINITY); ) {
    const end = text.indexOf("\n", at + (limit ? 2 ** 12 : 2 ** 16)) + 1 || text.length;
    parser[end < text.length ? "write" : "end"](text.slice(at, end));
    at = end;
    await nextTurn();
    if (rows.length > MAX_ROWS) throw tooLarge(say.too_many_rows({ rows: MAX_ROWS }));
  }
  if (parser.errored && !limit) throw unreadable(say.csv_invalid({ row: rows.length + 1 }));
  return rows;
}

/** Counts what really comes out, since an archive can lie about its sizes, and one far cell can ask for a huge sheet. */
async function refuseIfHuge(bytes: Uint8Array): Promise<void> {
  let size = 0;
  let rows = 0;
  let columns = 0;
  const unzip = new Unzip((file) => {
    let tail = "";
    file.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      if (!file.name.includes("worksheets/")) return;
      const text = tail + Buffer.from(chunk).toString("latin1");
      tail = text.slice(-32);
      for (const [, letters = "", row] of text.matchAll(/ r=["']([A-Z]*)(\d+)["']/g)) {
        rows = Math.max(rows, Number(row));
        columns = Math.max(
          columns,
          [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
        );
      }
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += 2 ** 13) {
    unzip.push(bytes.subarray(at, at + 2 ** 13), at + 2 ** 13 >= bytes.length);
    if (size > MAX_UNPACKED_BYTES) throw tooLarge(say.unpacks_too_large({ mebibytes: MAX_UNPACKED_BYTES / 2 ** 20 }));
    if (rows > MAX_ROWS || rows * columns > MAX_CELLS)
      throw tooLarge(say.too_many_cells({ rows: MAX_ROWS, cells: MAX_CELLS }));
    await nextTurn();
  }
}

async function readSheets(bytes: Uint8Array): Promise<Grid[]> {
  try {
    await refuseIfHuge(bytes);
    const { default: readXlsx } = await import("read-excel-file/node");
    const sheets = await readXlsx(Buffer.from(bytes), { parseNumber: (digits) => ({ digits }) });
    const toCell = (cell: unknown): Cell =>
      typeof cell === "object" && cell !== null ? (cell as Cell) : String(cell ?? "");
    return sheets.map(({ sheet, data }) => ({
      sheet,
      read: async (limit) =>
        data.slice(0, limit).map((cells, index) => ({ number: index + 1, cells: cells.map(toCell) })),
    }));
  } catch (error) {
    throw error instanceof Refusal ? error : unreadable(say.xlsx_broken());
  }
}

export async function gridsOf(bytes: Uint8Array, { encoding, delimiter }: StatementOptions): Promise<Grid[]> {
  const start = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (start === "504b0304") return readSheets(bytes);
  if (start === "d0cf11e0") throw unreadable(say.xls_or_password());
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unreadable(say.other_encoding({ encoding }));
  }
  return (delimiter ? [DELIMITERS[delimiter]] : Object.values(DELIMITERS)).map((mark) => ({
    read: (limit) => readCsv(text, mark, limit),
  }));
}
