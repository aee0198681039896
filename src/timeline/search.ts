import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { type CommandView, commandsOfRequest, listCommands } from "../commands/view.ts";
import { listEvents } from "../inbox/events.ts";
import { expectedPayments } from "../ledger/allocation/schema.ts";
import { journalsByNumber } from "../ledger/journals.ts";
import { findResources } from "../ledger/resources/find.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, writeCursor } from "../platform/db/page.ts";
import { searchInput } from "../platform/values/text.ts";
import { commandMatch, eventMatch, journalMatch, type Match, matchView, orderMatch, withoutRepeats } from "./match.ts";
import { findAccounts, findBatches, findUnread } from "./named.ts";
import { healedWithoutReference, MAX_MATCHES, scanFor, scanPosition } from "./scan.ts";
import { patternsOf, withoutLabel } from "./typed.ts";

export const searchQuery = z.object({
  q: searchInput.describe(
    "An id, a journal's number, all or part of a reference or of a batch's name, an account, an amount as people type it, or a person's name or document.",
  ),
  cursor: pageInput.shape.cursor,
});

export const searchView = z.object({
  data: z.array(matchView),
  is_exact: z.boolean().describe("Each match has this very id or reference."),
  unreferenced: z
    .array(matchView)
    .optional()
    .describe("Where nothing matches: the newest sales that a reconciliation found without their reference."),
  next_cursor: z
    .string()
    .nullable()
    .describe("Set while older records have not been searched, even after an empty page."),
});

export type SearchView = z.infer<typeof searchView>;

/** In the lists of resources and of commands, where null is the end; or else in a scan. */
const position = z.union([
  z.object({ resources: z.string().nullable(), commands: z.string().nullable() }),
  scanPosition,
]);

const NO_MORE = { data: [], next_cursor: null };

/** What has this very id or reference. */
async function findExactly(
  db: Db,
  merchant: Merchant,
  text: string,
  after?: { resources: string | null; commands: string | null },
): Promise<Page<Match>> {
  const page = (cursor?: string) => ({ search: text, limit: MAX_MATCHES, cursor });
  const resources = after?.resources === null ? NO_MORE : await findResources(db, merchant, page(after?.resources));
  const commands = after?.commands === null ? NO_MORE : await listCommands(db, merchant, page(after?.commands));
  // A payment's story has the commands that refund it.
  const isOwn = ({ refund_of }: CommandView): boolean => refund_of !== text || !resources.data.length;
  const data = withoutRepeats(resources.data, commands.data.filter(isOwn));
  if (!after) {
    // An event that could not be read has no resource, and may be the very one that is being looked for.
    for (const filter of [{ event_id: text }, ...(data.length ? [] : [{ resource_id: text }])])
      data.push(...(await listEvents(db, merchant, { ...filter, limit: MAX_MATCHES })).data.map(eventMatch));
    const isOrder = and(eq(expectedPayments.merchant, merchant.id), eq(expectedPayments.reference, text));
    if (!data.length) data.push(...(await db.select().from(expectedPayments).where(isOrder)).map(orderMatch));
    if (!data.length) data.push(...(await commandsOfRequest(db, merchant, text)).map(commandMatch));
    data.push(...(await findBatches(db, merchant, text)));
    if (!data.length) data.push(...(await findAccounts(db, merchant, text)));
    const number = /^#?(\d{1,15})$/.exec(text)?.[1];
    if (number) data.push(...(await journalsByNumber(db, merchant, [Number(number)])).map(journalMatch));
  }
  const next = { resources: resources.next_cursor, commands: commands.next_cursor };
  return { data, next_cursor: next.resources || next.commands ? writeCursor(next) : null };
}

/** Finds by an id or a reference, and failing that by anything else that a customer may know. */
export async function search(db: Db, token: Token, { q, cursor }: z.infer<typeof searchQuery>): Promise<SearchView> {
  const { merchant } = token;
  const after = readCursor(cursor, position);
  const isScanning = Array.isArray(after);
  const bare = withoutLabel(q);
  let exact: Page<Match> = NO_MORE;
  for (const text of isScanning ? [] : new Set([q, bare])) {
    exact = await findExactly(db, merchant, text, isScanning ? undefined : after);
    // A short number may be a journal's or a reference, and also an amount or the end of another reference.
    if (exact.data.length && (exact.next_cursor || !/^\d{1,9}$/.test(text))) return { ...exact, is_exact: true };
  }
  if (after && !isScanning) return { ...exact, is_exact: true };
  const { matches, next } = await scanFor(db, token, bare, after);
  if (!after && patternsOf(bare).length)
    matches.push(...(await findBatches(db, merchant, bare, true)), ...(await findUnread(db, merchant, bare)));
  const others = matches.filter(({ type, id }) => !exact.data.some((each) => each.type === type && each.id === id));
  const data = [...exact.data, ...others];
  const found = { data, is_exact: false, next_cursor: next ? writeCursor(next) : null };
  return data.length || after ? found : { ...found, unreferenced: await healedWithoutReference(db, merchant) };
}
