import { z } from "zod";
import { storable } from "../../platform/values/text.ts";
import type { Grid, Row } from "./cells.ts";
import { HEADER_WITHIN_ROWS, textOf } from "./cells.ts";

export const SAMPLE = { rows: 10, columns: 40, characters: 60 };

/** The top of a file as it stands, for a person who chooses its columns. */
export const sampleView = z.object({
  columns: z.array(z.object({ number: z.int(), heading: z.string(), role: z.string().nullable() })),
  rows: z.array(z.object({ row: z.int(), cells: z.array(z.string()) })),
});

/** `roles` are the columns that each role has, the most telling first. */
export function sampleOf(
  grid: Grid | undefined,
  layout: { header: Row; width: number } | undefined,
  roles: readonly [string, readonly number[]][],
): z.infer<typeof sampleView> {
  const rows =
    grid?.read(HEADER_WITHIN_ROWS + SAMPLE.rows).filter(({ number }) => number > (layout?.header.number ?? 0)) ?? [];
  const shown = rows.slice(0, SAMPLE.rows);
  const width = Math.min(SAMPLE.columns, Math.max(layout?.width ?? 0, ...shown.map(({ cells }) => cells.length)));
  const textsOf = (row: Row | undefined) =>
    Array.from({ length: width }, (_, column) =>
      storable(textOf(row?.cells[column]).replace("T00:00:00.000Z", ""), SAMPLE.characters),
    );
  const roleOf = (column: number) => roles.find(([, columns]) => columns.includes(column))?.[0] ?? null;
  return {
    columns: textsOf(layout?.header).map((heading, column) => ({ number: column + 1, heading, role: roleOf(column) })),
    rows: shown.map((row) => ({ row: row.number, cells: textsOf(row) })),
  };
}
