import { resourceKey } from "../../ledger/resources/load.ts";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { isRecord } from "../../platform/values/json.ts";
import { label } from "../../providers/fields.ts";
import type { MonoClient, MonoRequest } from "../../providers/mono/client.ts";
import type { Listing } from "../../providers/mono/lists.ts";
import { type Comparison, compareRows, isAbandoned, readRows, stuckOpen } from "./compare.ts";
import type { Held } from "./held.ts";
import { linkFinder } from "./links.ts";

const DAY_MS = 86_400_000;
/** Checkouts that were never started pile up for ever, so a run asks about the newest few only. */
const MAX_ABANDONED = 200;

/** Watches a list that should come newest first, and says when it has passed a moment. Out of order, it never has. */
function passing(moment_ms: number): (page: readonly unknown[]) => boolean {
  let oldest_ms = Number.POSITIVE_INFINITY;
  let isInOrder = true;
  return (page) => {
    const times = page.map((row) => Date.parse(label(row, "inserted_at") ?? ""));
    // Rows shift between pages, so only the order within one tells. A page of one moment shows no order at all.
    isInOrder &&= times.every((time, index) => time <= (times[index - 1] ?? time));
    oldest_ms = times.at(-1) ?? oldest_ms;
    return isInOrder && oldest_ms < moment_ms && (times[0] ?? 0) > oldest_ms;
  };
}

/**
 * Compares one of Mono's lists with the books. Leaves in `unseen` only the resources that Mono was asked for and does not
 * have. What is older than the range is asked for by itself, so that it does not make the run read all that came since.
 */
export async function readListing(
  comparison: Comparison,
  client: MonoClient,
  listing: Listing,
  range: { from: Instant; to: Instant },
  unseen: Map<string, Held>,
): Promise<number> {
  const { kind, array, byId, near } = listing;
  // Mono filters by when a resource was made, and we know when it last changed. With no lookup by id, reach back a day.
  const from_ms = Math.max(0, Date.parse(range.from) - (byId ? 0 : DAY_MS));
  const isInRange = (time: string | null) =>
    Date.parse(time ?? "") >= Date.parse(range.from) && Date.parse(time ?? "") < Date.parse(range.to);
  const isWanted = (row: unknown) =>
    byId ||
    unseen.has(label(row, "id") ?? "") ||
    ["inserted_at", "updated_at", "transaction_at"].some((field) => isInRange(label(row, field)));
  const complete = kind === "collection_intent" ? linkFinder(comparison, client) : undefined;

  const compared = new Set<string>();
  async function take(page: readonly unknown[]): Promise<void> {
    const rows = readRows(comparison, kind, page.filter(isWanted)).filter(
      ({ fact }) => !compared.has(fact.id) && compared.add(fact.id),
    );
    for (const { fact } of rows) unseen.delete(fact.id);
    await compareRows(comparison, rows, complete);
    comparison.report(`${kind}: ${compared.size} compared`);
  }

  /** True when it has read the list to its end. */
  async function read(request: MonoRequest, isEnough: (page: readonly unknown[]) => boolean): Promise<boolean> {
    for await (const page of client.pages(request, array, comparison.signal)) {
      await take(page);
      if (isEnough(page)) return false;
    }
    return true;
  }

  let isWhole = Boolean(listing.isUnbounded);
  for (const request of listing.requests(instantAt(from_ms), range.to))
    if (!(await read(request, listing.isUnbounded ? passing(from_ms) : () => false))) isWhole = false;
  if (isWhole) return compared.size;

  let abandoned = 0;
  for (const held of [...unseen.values()].sort((a, b) => Date.parse(b.occurred_at) - Date.parse(a.occurred_at))) {
    const { id } = held;
    if (byId) {
      const request = byId(id);
      const json = await client.read({ ...request, mayLack: !request.query }, comparison.signal);
      const rows: unknown[] = isRecord(json) && Array.isArray(json[array]) ? json[array] : [json];
      await take(rows.filter((row) => label(row, "id") === id));
      continue;
    }
    const requests = isAbandoned(held) && ++abandoned > MAX_ABANDONED ? [] : (near?.(held) ?? []);
    for (const request of requests) if (unseen.has(id)) await read(request, () => !unseen.has(id));
    if (requests.length || Date.parse(held.occurred_at) >= Date.parse(range.from) || !unseen.delete(id)) continue;
    const stuck = stuckOpen(comparison, held);
    if (stuck)
      await comparison.differences.add([
        { ...stuck, subject: resourceKey(comparison.source.name, held), source: comparison.source.name, ours: held },
      ]);
  }
  return compared.size;
}
