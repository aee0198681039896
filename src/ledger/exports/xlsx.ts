import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Row, Worksheet } from "exceljs";
import { decimalsOf, formatAmount } from "../../platform/values/currency.ts";
import type { Cell, Sheet } from "./sheet.ts";

/** Excel's own limit is 1,048,576. */
const ROWS_PER_SHEET = 1_000_000;
/** A spreadsheet's number keeps no more digits. A longer amount is written as text, never rounded. */
const EXACT_DIGITS = 15;
const ROWS_PER_TURN = 100;

const styles = new Map<string, { numFmt: string }>();

/** The library recognises a style by its identity, and otherwise serialises it again for every cell. */
function styleOf(numFmt: string): { numFmt: string } {
  if (!styles.has(numFmt)) styles.set(numFmt, { numFmt });
  return styles.get(numFmt) as { numFmt: string };
}

/** XML cannot hold some characters, so a spreadsheet writes them as _xFFFE_. Text that looks so is escaped the same way. */
const escaped = (text: string): string =>
  text.replace(
    /_(?=x[\da-f]{4}_)|[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/giu,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );

function fill(row: Row, column: number, cell: Cell): void {
  if (cell === null) return;
  const target = row.getCell(column);
  if (typeof cell !== "object") {
    target.value = typeof cell === "string" ? escaped(cell) : cell;
    target.style = styleOf(typeof cell === "string" ? "@" : "0");
  } else if ("wall_time" in cell) {
    const isDay = cell.wall_time.length === 10;
    target.value = new Date(isDay ? cell.wall_time : `${cell.wall_time}Z`);
    target.style = styleOf(isDay ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss");
  } else {
    const [text, decimals] = [formatAmount(cell.amount, cell.currency), decimalsOf(cell.currency)];
    target.value = cell.amount.replace("-", "").length > EXACT_DIGITS ? text : Number(text);
    target.style = styleOf(decimals ? `#,##0.${"0".repeat(decimals)}` : "#,##0");
  }
}

async function produce(
  { name, headings, rows }: Sheet,
  output: PassThrough,
  stopped: AbortSignal,
  rowsPerSheet: number,
): Promise<void> {
  // Loaded on demand: most servers never write one.
  const { default: ExcelJS } = await import("exceljs");
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({
    stream: output,
    useStyles: true,
    zip: { zlib: { level: 1 } },
  });
  const addSheet = (number: number): Worksheet => {
    const added = workbook.addWorksheet(number > 1 ? `${name} ${number}` : name, {
      views: [{ state: "frozen", ySplit: 1 }],
    });
    added.columns = headings.map((header) => ({
      header,
      width: /account$|description|name|_id|key/.test(header) ? 32 : 19,
    }));
    added.getRow(1).font = { bold: true };
    return added;
  };
  let [sheet, written] = [addSheet(1), 0];
  for await (const batch of rows) {
    for (const cells of batch) {
      if (written && written % rowsPerSheet === 0) {
        sheet.commit();
        sheet = addSheet(written / rowsPerSheet + 1);
      }
      const row = sheet.getRow((written % rowsPerSheet) + 2);
      for (const [index, cell] of cells.entries()) fill(row, index + 1, cell);
      row.commit();
      if (++written % ROWS_PER_TURN === 0) await nextTurn();
    }
    // The library takes no notice of a slow reader, so the rows wait for it here.
    if (output.writableNeedDrain) await once(output, "drain", { signal: stopped });
    stopped.throwIfAborted();
  }
  sheet.commit();
  await workbook.commit();
}

export async function* writeXlsx(sheet: Sheet, rowsPerSheet = ROWS_PER_SHEET): AsyncGenerator<Uint8Array> {
  const [output, stopper] = [new PassThrough(), new AbortController()];
  produce(sheet, output, stopper.signal, rowsPerSheet).catch((error: Error) => output.destroy(error));
  try {
    yield* output;
  } finally {
    stopper.abort();
  }
}
