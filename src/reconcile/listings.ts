import { label } from "../providers/fields.ts";
import type { MonoClient } from "../providers/mono/client.ts";
import type { Listing } from "../providers/mono/lists.ts";
import { instantAt } from "../values/clock.ts";
import type { Instant } from "../values/instant.ts";
import { isRecord } from "../values/json.ts";
import { compareRows, type Pass, readRows } from "./compare.ts";
import type { Held } from "./held.ts";

const DAY_MS = 86_400_000;

/** Compares one of Mono's lists with the books. Takes out of `unseen` each resource that Mono turns out to have. */
export async function readListing(
  pass: Pass,
  client: MonoClient,
  listing: Listing,
  range: { from: Instant; to: Instant },
  unseen: Map<string, Held>,
): Promise<number> {
  const { kind, array, byId } = listing;
  // Mono filters by when a resource was made, and we know when it last changed. With no lookup by id, reach back further.
  const earliest_ms = [...unseen.values()].reduce(
    (least, { occurred_at }) => Math.min(least, Date.parse(occurred_at)),
    Date.parse(range.from),
  );
  const from = byId ? range.from : instantAt(earliest_ms - DAY_MS);
  const isInRange = (time: string | null) =>
    Date.parse(time ?? "") >= Date.parse(range.from) && Date.parse(time ?? "") < Date.parse(range.to);
  const isWanted = (row: unknown) =>
    byId ||
    unseen.has(label(row, "id") ?? "") ||
    ["inserted_at", "updated_at", "transaction_at"].some((field) => isInRange(label(row, field)));

  const compared = new Set<string>();
  async function take(page: readonly unknown[]): Promise<void> {
    const rows = readRows(pass, kind, page.filter(isWanted)).filter(
      ({ fact }) => !compared.has(fact.id) && compared.add(fact.id),
    );
    for (const { fact } of rows) unseen.delete(fact.id);
    await compareRows(pass, rows);
    pass.report(`${kind}: ${compared.size} compared`);
  }

  for (const request of listing.requests(from, range.to)) {
    for await (const page of client.pages(request, array, pass.signal)) await take(page);
  }
  if (!byId) return compared.size;
  for (const id of [...unseen.keys()]) {
    const request = byId(id);
    const json = await client.read({ ...request, mayLack: !request.query }, pass.signal);
    const rows: unknown[] = isRecord(json) && Array.isArray(json[array]) ? json[array] : [json];
    await take(rows.filter((row) => label(row, "id") === id));
  }
  return compared.size;
}
