import { unzipSync, zipSync } from "fflate";
import readXlsx from "read-excel-file/node";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";
import { type Cell, type Grid, isFilled, MAX_CELLS, MAX_ROWS } from "./cells.ts";
import { tooLarge, unreadable } from "./refusals.ts";

const MAX_UNPACKED_BYTES = 96 * 2 ** 20;

/** A cell or a row that has only a style. The library would fill in every one before it. */
const EMPTY_CELL = /<(?:\w+:)?c\b[^<>]*?(?:\/>|>\s*<\/(?:\w+:)?c>)/g;
const EMPTY_ROW = /<(?:\w+:)?row\b[^<>]*?(?:\/>|>\s*<\/(?:\w+:)?row>)/g;
const DIMENSION = /<(?:\w+:)?dimension\b[^<>]*\/>/;

/** Unzipping stops at each part's declared size, so the declared sizes limit the total. */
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

/** How many digits a format shows at least, where it has only digits, dashes and spaces, as `000\-000000\-00` does. */
function paddingOf(code = ""): number {
  const digits = code.replace(/\\[-. ]|&quot;[-. ]+&quot;|[- ]/g, "");
  return /^#*0[#0]{1,39}$/.test(digits) ? digits.length - digits.indexOf("0") : 0;
}

/** The same for each style. */
function paddingsOf(styles: string): number[] {
  const formats = [...styles.matchAll(/<numFmt\b[^<>]*>/g)].map(([tag]) => ({
    id: /numFmtId="(\d+)"/.exec(tag)?.[1],
    digits: paddingOf(/formatCode="([^"]*)"/.exec(tag)?.[1]),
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
    /<c ([^<>]*)>(?:<f\b[^<>]*(?:\/>|>[^<]*<\/f>))?<v>(\d{1,15})<\/v><\/c>/g,
    (cell, attributes: string, digits: string) => {
      const width = !/\bt="(?!n")/.test(attributes) && paddings[Number(/\bs="(\d+)"/.exec(attributes)?.[1])];
      const at = /\br="\w+"/.exec(attributes)?.[0] ?? "";
      return width ? `<c ${at} t="inlineStr"><is><t>${digits.padStart(width, "0")}</t></is></c>` : cell;
    },
  );
}

const attributeOf = (tag: string, name: string): string =>
  new RegExp(`[\\s:]${name}=["']([^"']*)`).exec(tag)?.[1] ?? "";
const tagsIn = (xml: string, name: string): string[] =>
  xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<>]*>`, "g")) ?? [];

function hiddenRowsOf(xml: string): Set<number> {
  const isHidden = (tag: string) => /\shidden=["'](1|true)|\sht=["']0["']/.test(tag);
  return new Set(
    tagsIn(xml, "row").flatMap((tag, index) => (isHidden(tag) ? Number(attributeOf(tag, "r") || index + 1) : [])),
  );
}

/** The workbook without what is empty, and each sheet's hidden rows. Refuses sheets that together are too large. */
function trimmed(bytes: Uint8Array): { workbook: Buffer; hidden: (Set<number> | undefined)[] } {
  const parts = unpack(bytes);
  if (!Object.keys(parts).length) throw unreadable(say.archive());
  const textIn = (name: string) => Buffer.from(parts[`xl/${name}`] ?? []).toString();
  const paddings = paddingsOf(textIn("styles.xml"));
  // The library knows only one of the two ways to write this.
  const listing = textIn("workbook.xml").replace(/date1904=["']true["']/, 'date1904="1"');
  parts["xl/workbook.xml"] = Buffer.from(listing);
  const hidden = new Map<string, Set<number>>();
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
    hidden.set(name, hiddenRowsOf(kept));
  }
  const links = tagsIn(textIn("_rels/workbook.xml.rels"), "Relationship");
  const partOf = new Map(
    links.map((tag) => [attributeOf(tag, "Id"), attributeOf(tag, "Target").replace(/^(\/?xl\/)?/, "xl/")]),
  );
  return {
    workbook: Buffer.from(zipSync(parts, { level: 0 }).buffer),
    hidden: tagsIn(listing, "sheet").map((tag) => hidden.get(partOf.get(attributeOf(tag, "id")) ?? "")),
  };
}

const toCell = (cell: unknown): Cell =>
  typeof cell === "object" && cell !== null ? (cell as Cell) : String(cell ?? "");

export async function readWorkbook(bytes: Uint8Array): Promise<Grid[]> {
  try {
    const { workbook, hidden } = trimmed(bytes);
    const sheets = await readXlsx(workbook, { parseNumber: (digits) => ({ digits }) });
    return sheets.map(({ sheet, data }, place) => {
      const rows = data
        .map((cells, index) => ({
          number: index + 1,
          cells: cells.map(toCell),
          is_hidden: hidden[place]?.has(index + 1) ?? false,
        }))
        .filter(isFilled);
      return { sheet, read: (limit) => rows.slice(0, limit) };
    });
  } catch (error) {
    throw error instanceof Refusal ? error : unreadable(say.xlsx_broken());
  }
}
