import { likelyCauses } from "../../commands/likely-causes.ts";
import { resourceKey } from "../../ledger/resources/load.ts";
import { pathOf, scopeOf } from "../../lifecycle/resource.ts";
import type { Held, Listing, ListReader } from "../../providers/api.ts";
import { type Comparison, type Complete, compareRows, isAbandoned, readRows, stuckOpen } from "./compare.ts";

/** Checkouts that were never started pile up for ever, so a run asks about the newest few only. */
const MAX_ABANDONED = 200;

/**
 * Compares one of the provider's lists with the books. Leaves in `unseen` only the resources that the provider was asked
 * for and does not have. What is older than the range is asked for by itself, so that the run need not read all since.
 */
export async function readListing(
  comparison: Comparison,
  listing: Listing,
  range: ListReader["range"],
  unseenByKind: ReadonlyMap<string, Map<string, Held>>,
): Promise<number> {
  const unseen = unseenByKind.get(listing.kind) ?? new Map<string, Held>();
  const { db, merchant, source, signal } = comparison;
  const compared = new Set<string>();
  const reader: ListReader = {
    range,
    signal,
    isUnseen: (id) => unseen.has(id),
    likelyCauses: (fact) => likelyCauses(db, merchant, source, fact),
    async take(page) {
      const rows = readRows(comparison, listing, page).filter(
        ({ fact }) => !compared.has(pathOf(fact)) && compared.add(pathOf(fact)),
      );
      for (const { fact } of rows) {
        for (const held of [unseen, unseenByKind.get(fact.kind)]) held?.delete(fact.id);
        if (fact.kind === "capture") unseenByKind.get("payment")?.delete(scopeOf(fact));
        if (fact.kind === "payment") unseenByKind.get("capture")?.delete(fact.id);
      }
      await compareRows(comparison, rows, complete);
      comparison.report(`${listing.kind}: ${compared.size} compared`);
    },
  };
  const completeRow = listing.completer?.(reader);
  const complete: Complete | undefined =
    completeRow && (async (row) => readRows(comparison, listing, [await completeRow(row.data, row.fact)])[0] ?? row);

  if (await listing.readRange(reader)) return compared.size;

  let abandoned = 0;
  for (const held of [...unseen.values()].sort((a, b) => Date.parse(b.occurred_at) - Date.parse(a.occurred_at))) {
    // An earlier answer may have brought it along.
    if (!unseen.has(held.id)) continue;
    const isWorthAsking = !isAbandoned(held) || ++abandoned <= MAX_ABANDONED;
    if (isWorthAsking && (await listing.readOne(held, reader))) continue;
    if (Date.parse(held.occurred_at) >= Date.parse(range.from) || !unseen.delete(held.id)) continue;
    const stuck = stuckOpen(comparison, held);
    if (stuck)
      await comparison.differences.add([
        { ...stuck, subject: resourceKey(source.name, held), source: source.name, ours: held },
      ]);
  }
  for (const held of unseen.values()) if (!listing.covers(held)) unseen.delete(held.id);
  return compared.size;
}
