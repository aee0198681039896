// A file whose rows are plain records, such as parties or a chart of accounts.

import type { z } from "zod";
import type { Message } from "../../platform/values/message.ts";
import { storable } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import type { Cell } from "./cells.ts";
import { HEADER_WITHIN_ROWS, textOf } from "./cells.ts";
import { gridsOf } from "./grid.ts";
import type { Headed } from "./headed.ts";
import { findHeaded, refuseRivals, rowsUnder } from "./headed.ts";
import { textOptions } from "./options.ts";
import { unreadable } from "./refusals.ts";

/** A workbook keeps 15 digits of a number, and writes a longer one as if it were whole. */
export function textIn(cell: Cell | undefined): string {
  const text = textOf(cell).replace(/^'|^="(.*)"$/, "$1");
  if (typeof cell !== "object" || cell instanceof Date) return text;
  return Number(text) >= 1e15
    ? Number(text).toExponential(5).toUpperCase()
    : /E/i.test(text)
      ? String(Number(text))
      : text;
}

export const recordOptions = textOptions.pick({ encoding: true, delimiter: true, sheet: true, ignore_columns: true });

export interface RecordsOptions extends z.infer<typeof recordOptions> {
  /** The folded headings that give each column its role. */
  headings: Record<string, RegExp>;
  needed: string[];
  max_rows: number;
}

export interface RecordLine<Role extends string = string> {
  row: number;
  texts: Partial<Record<Role, string>>;
}

/** The header of a file that must have the `needed` columns, each once. */
export async function headedFile<Role extends string>(
  bytes: Uint8Array,
  options: z.infer<typeof recordOptions> & { headings: Record<Role, RegExp>; needed: readonly NoInfer<Role>[] },
): Promise<Headed<Role>> {
  const { headings, needed, sheet, ignore_columns: ignored } = options;
  const headed = findHeaded(await gridsOf(bytes, options), {
    headings,
    needed,
    named: () => undefined,
    ignored,
    sheet,
  });
  if (!headed || headed.lacking.length)
    throw unreadable(
      say.records_header_missing({
        rows: HEADER_WITHIN_ROWS,
        row: headed?.header.number ?? 1,
        lacking: headed?.lacking[0] ?? needed[0],
      }),
    );
  refuseRivals(headed, Object.keys(headings) as Role[]);
  return headed;
}

/** Names the columns that nothing reads. */
export function unreadColumns({ header, columns }: Headed<string>): Message[] {
  const read = Object.values(columns).flat();
  const unread = header.cells.flatMap((cell, column) =>
    read.includes(column) || !textOf(cell) ? [] : storable(textOf(cell), 40),
  );
  return unread.length ? [say.columns_unread({ names: unread.slice(0, 20).join(", ") })] : [];
}

export async function readRecords(
  bytes: Uint8Array,
  options: RecordsOptions,
): Promise<{ lines: RecordLine[]; warnings: Message[] }> {
  const headed = await headedFile(bytes, options);
  const lines = rowsUnder(headed, []).map(({ number: row, cells }) => ({
    row,
    texts: Object.fromEntries(
      Object.entries(headed.columns).flatMap(([role, [column = -1]]) =>
        textIn(cells[column]) ? [[role, textIn(cells[column])]] : [],
      ),
    ),
  }));
  if (!lines.length) throw unreadable(say.records_none({ row: headed.header.number }));
  if (lines.length > options.max_rows) throw unreadable(say.records_too_many({ limit: options.max_rows }));
  return { lines, warnings: unreadColumns(headed) };
}
