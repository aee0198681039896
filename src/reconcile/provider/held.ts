import { sql } from "drizzle-orm";
import { loadNumbered, toLocated } from "../../ledger/resources/load.ts";
import { resources } from "../../ledger/resources/schema.ts";
import { decodeRow } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { MAX_AHEAD_MS } from "../../posting/screen.ts";
import type { Held } from "../../providers/api.ts";
import type { Comparison } from "./compare.ts";

const PAGE = 5000;

async function* pendingResources({ db, merchant, source }: Comparison): AsyncGenerator<Held[]> {
  for (let after = ["", ""]; ; ) {
    const rows = await inSnapshot(db, (tx) =>
      tx.execute(sql`
        select * from resources where merchant = ${merchant.id} and is_pending and scope = '' and source = ${source.name}
          and id >= ${after[0]} and (id, kind) > (${after[0]}, ${after[1]}) order by id, kind limit ${PAGE}`),
    );
    const page = rows.map((row) => toLocated(decodeRow(resources, row)).resource);
    yield page;
    const last = page[PAGE - 1];
    if (!last) return;
    after = [last.id, last.kind];
  }
}

/** By their events, none of which arrives long before its own time. So nothing older than the range is read. */
async function* changedResources(
  { db, merchant, source }: Comparison,
  from: Instant,
  to: Instant,
): AsyncGenerator<Held[]> {
  for (let after = { received_at: instantAt(Math.max(0, Date.parse(from) - MAX_AHEAD_MS)), seq: "0" }; ; ) {
    const events = await inSnapshot(db, (tx) =>
      tx.execute<typeof after & { resource: number | null }>(sql`
        select received_at, seq, case when source = ${source.name} then (
          select resource::float8 from event_outcomes
          where merchant = e.merchant and event_seq = e.seq and occurred_at >= ${from} and occurred_at < ${to}) end as resource
        from inbox_events e where merchant = ${merchant.id} and (received_at, seq) > (${after.received_at}, ${after.seq})
        order by received_at, seq limit ${PAGE}`),
    );
    const found = await loadNumbered(
      db,
      events.flatMap(({ resource }) => resource ?? []),
    );
    yield found.flatMap((each) =>
      !each.resource.is_voided && each.resource.occurred_at >= from && each.resource.occurred_at < to
        ? each.resource
        : [],
    );
    const last = events[PAGE - 1];
    if (!last) return;
    after = last;
  }
}

/** What the provider ought to have, by kind and id: the resources that changed in the range, and all that are still open. */
export async function heldIn(
  comparison: Comparison,
  kinds: readonly string[],
  from: Instant,
  to: Instant,
): Promise<Map<string, Map<string, Held>>> {
  const held = new Map(kinds.map((kind) => [kind, new Map<string, Held>()]));
  for (const pages of [pendingResources(comparison), changedResources(comparison, from, to)]) {
    for await (const page of pages) {
      comparison.report("reading the books");
      for (const { lifecycle, kind, id, parent_id, state, occurred_at, amount, currency, account_id } of page)
        held.get(kind)?.set(id, { lifecycle, kind, id, parent_id, state, occurred_at, amount, currency, account_id });
    }
  }
  return held;
}
