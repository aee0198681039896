import type { Message } from "../platform/values/message.ts";
import type { Refusal } from "../platform/values/refusal.ts";
import { inner, label } from "./fields.ts";
import { say } from "./messages.ts";

/** A body's ids come as numbers or as text. */
export const idIn = (holder: unknown, name: string): string | null =>
  label(holder, name) ?? label(inner(holder, name), "$digits");

interface Position {
  /** From 1. */
  number: number;
  /** How many rows have come, with those that came twice. */
  offset: number;
  last_id: string | undefined;
}

interface ListPage {
  rows: unknown[];
  /** By default, whether fewer than `total` different rows have come. */
  has_more?: boolean | undefined;
  total?: number | undefined;
}

/** Every page of a provider's list. It fails when more is promised and a page brings nothing new, so that no list is endless or cut short. */
export async function* everyPage(
  fail: (cause: Message) => Refusal,
  read: (position: Position) => Promise<ListPage>,
): AsyncGenerator<unknown[]> {
  const seen = new Set<string>();
  for (let position: Position = { number: 1, offset: 0, last_id: undefined }; ; ) {
    const { rows, total, has_more } = await read(position);
    const known = seen.size;
    const ids = rows.map((row) => idIn(row, "id") ?? JSON.stringify(row));
    for (const id of ids) seen.add(id);
    yield rows;
    if (!(has_more ?? seen.size < (total ?? 0))) return;
    if (seen.size === known) throw fail(total ? say.list_ends_early({ count: known, total }) : say.list_repeats());
    position = { number: position.number + 1, offset: position.offset + rows.length, last_id: ids.at(-1) };
  }
}
