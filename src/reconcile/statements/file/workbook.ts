import { unzipSync, zipSync } from "fflate";
import readXlsx from "read-excel-file/node";
import { Refusal } from "../../../platform/values/refusal.ts";
import { type Cell, type Grid, isFilled, MAX_CELLS, MAX_ROWS } from "./cells.ts";
import { say } from "./messages.ts";
import { tooLarge, unreadable } from "./refusals.ts";

const MAX_UNPACKED_BYTES = 96 * 2 ** 20;

/** A cell or a row that has only a style. The library would fill in every one before it. */
const EMPTY_CELL = /<(?:\w+:)?c\b[^<>]*?(?:\/>|>\s*<\/(?:\w+:)?c>)/g;
const EMPTY_ROW = /<(?:\w+:)?row\b[^<>]*?(?:\/>|>\s*<\/(?:\w+:)?row>)/g;
const DIMENSION = /<(?:\w+:)?dimension\b[^<>]*\/>/;

/** No more comes out of a part than it declares, so the declared sizes bound the whole. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let size = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (name === "content.xml") throw unreadable(say.other_workbook({ format: "OpenDocument (ODS)" }));
      if (name === "xl/workbook.bin") throw unreadable(say.other_workbook({ format: "XLSB" }));
      if (!/^xl\/.*\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_UNPACKED_BYTES) throw tooLarge(say.unpacks_too_large({ mebibytes: MAX_UNPACKED_BYTES / 2 ** 20 }));
      return true;
    },
  });
}

/** How many rows and columns a sheet reaches over. One far cell makes it huge. */
function extentOf(xml: string): { rows: number; columns: number } {
  const extent = { rows: 0, columns: 1 };
  for (const [, letters = "", row] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)["']/g)) {
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    extent.rows = Math.max(extent.rows, Number(row));
    extent.columns = Math.max(extent.columns, column);
  }
  return extent;
}

/** How many digits each style shows at least, where its format is all zeros. */
function paddingsOf(styles: string): number[] {
  const formats = [...styles.matchAll(/<numFmt\b[^<>]*>/g)].map(([tag]) => ({
    id: /numFmtId="(\d+)"/.exec(tag)?.[1],
    digits: /formatCode="(0{2,40})"/.exec(tag)?.[1]?.length ?? 0,
  }));
  const used = /<cellXfs\b.*?<\/cellXfs>/s.exec(styles)?.[0] ?? "";
  return [...used.matchAll(/<xf\b[^<>]*>/g)].map(
    ([tag]) => formats.find(({ id }) => tag.includes(`numFmtId="${id}"`))?.digits ?? 0,
  );
}

/** A number that its format shows with zeros in front becomes that text. The library gives only the value. */
function withZeros(xml: string, paddings: readonly number[]): string {
  if (!paddings.some(Boolean)) return xml;
  return xml.replace(
    /<c (r="\w+") s="(\d+)"(?: t="n")?><v>(\d{1,15})<\/v><\/c>/g,
    (cell, at: string, style: string, digits: string) => {
      const width = paddings[Number(style)];
      return width ? `<c ${at} t="inlineStr"><is><t>${digits.padStart(width, "0")}</t></is></c>` : cell;
    },
  );
}

/** The workbook without what is empty, or a refusal if its sheets together are too large. */
function trimmed(bytes: Uint8Array): Buffer {
  const parts = unpack(bytes);
  if (!Object.keys(parts).length) throw unreadable(say.archive());
  const paddings = paddingsOf(Buffer.from(parts["xl/styles.xml"] ?? []).toString());
  let cells = 0;
  for (const [name, content] of Object.entries(parts).filter(([name]) => name.includes("worksheets/"))) {
    const xml = Buffer.from(content.buffer, content.byteOffset, content.length).toString("latin1");
    // Without addresses, an empty cell holds the place of those after it.
    const hasAddresses = !/<(?:\w+:)?(?:c|row)(?=[\s/>])(?![^<>]*\sr=)/.test(xml);
    const kept = (hasAddresses ? xml.replace(EMPTY_CELL, "").replace(EMPTY_ROW, "") : xml).replace(DIMENSION, "");
    const { rows, columns } = extentOf(kept);
    cells += rows * columns;
    if (rows > MAX_ROWS || cells > MAX_CELLS) throw tooLarge(say.too_many_cells({ rows: MAX_ROWS, cells: MAX_CELLS }));
    parts[name] = Buffer.from(withZeros(kept, paddings), "latin1");
  }
  return Buffer.from(zipSync(parts, { level: 0 }).buffer);
}

const toCell = (cell: unknown): Cell =>
  typeof cell === "object" && cell !== null ? (cell as Cell) : String(cell ?? "");

export async function readWorkbook(bytes: Uint8Array): Promise<Grid[]> {
  try {
    const sheets = await readXlsx(trimmed(bytes), { parseNumber: (digits) => ({ digits }) });
    return sheets.map(({ sheet, data }) => {
      const rows = data.map((cells, index) => ({ number: index + 1, cells: cells.map(toCell) })).filter(isFilled);
      return { sheet, read: (limit) => rows.slice(0, limit) };
    });
  } catch (error) {
    throw error instanceof Refusal ? error : unreadable(say.xlsx_broken());
  }
}
