import { z } from "zod";
import { say } from "../messages.ts";
import { parseJson } from "../values/json.ts";
import { coded } from "../values/message.ts";
import { Refusal } from "../values/refusal.ts";

export const pageInput = z.object({
  limit: z.coerce
    .number({ error: coded(say.limit_invalid()) })
    .int()
    .min(1)
    .max(1000)
    .default(100),
  cursor: z.string().max(4000).optional().describe("The `next_cursor` of the page before."),
});
export type PageInput = z.infer<typeof pageInput>;

/** For a list that is short, and so comes whole unless a limit is given. */
export const shortPageInput = pageInput.extend({ limit: pageInput.shape.limit.unwrap().default(1000) });

export interface Page<T> {
  data: T[];
  next_cursor: string | null;
}

export const pageOf = <T extends z.ZodType>(item: T) =>
  z.object({ data: z.array(item), next_cursor: z.string().nullable() });

export function readCursor<T>(cursor: string | undefined, shape: z.ZodType<T>): T | undefined {
  if (!cursor) return undefined;
  const position = shape.safeParse(parseJson(Buffer.from(cursor, "base64url")));
  if (position.success) return position.data;
  throw Refusal.field(400, "invalid_field", "cursor", say.cursor_invalid());
}

export const writeCursor = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString("base64url");

/** Cuts rows that were read with `limit + 1` into a page. */
export function toPage<T>(rows: T[], limit: number, positionOf: (row: T) => unknown): Page<T> {
  const data = rows.slice(0, limit);
  const last = data.at(-1);
  return { data, next_cursor: rows.length > limit && last ? writeCursor(positionOf(last)) : null };
}

/** Walks a list to its end, holding one page at a time. */
export async function* everyPage<T>(read: (page: PageInput) => Promise<Page<T>>, limit = 1000): AsyncGenerator<T[]> {
  let cursor: string | undefined;
  do {
    const page = await read({ limit, cursor });
    yield page.data;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
