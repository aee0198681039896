import { sql } from "drizzle-orm";
import type { Saved } from "../ledger/resources/load.ts";
import { RECLASSIFIED } from "../ledger/schema.ts";
import { bearsOnMoney, type Entry, type History, type Report } from "../lifecycle/entries.ts";
import type { Resource } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { toInstant } from "../platform/values/instant.ts";

/** A report has a state, and a journal an ordinal. */
type Row = { resource: number; at: string; event_seq: number; state: string | null; ordinal: number | null };

function toHistory({ lifecycle }: Resource, rows: readonly Row[]): History {
  const reports: Report[] = [];
  const entries: Entry[] = [];
  const unreversed = new Set<number>();
  for (const { at, event_seq, state, ordinal } of rows) {
    if (state && bearsOnMoney({ lifecycle, state }))
      reports.push({ state, occurred_at: toInstant(at), is_correction: false, event_seq });
    if (!ordinal) continue;
    entries.push({ at: toInstant(at), is_reversal: ordinal < 0, event_seq });
    unreversed[ordinal < 0 ? "delete" : "add"](Math.abs(ordinal));
  }
  return { reports, entries, standing: [...unreversed][0] ?? null };
}

/** What the events that were taken have reported of these resources, and their journals. By resource number. */
export async function loadHistories({ tx }: Books, wanted: readonly Saved[]): Promise<Map<number, History>> {
  if (!wanted.length) return new Map();
  const found = new Map(wanted.map((resource) => [resource.number, { resource, rows: [] as Row[] }]));
  const numbers = arrayOf([...found.keys()], "bigint");
  const rows = await tx.execute<Row>(sql`
    select resource::float8, occurred_at as at, event_seq::float8, state, null as ordinal, 0 as number
    from event_outcomes where resource = any(${numbers}) and status in ('applied', 'stale', 'waiting')
    union all
    select resource::float8, coalesce(original_at, effective_at), event_seq::float8, null, ordinal, number
    from journal_rows where resource = any(${numbers}) and ordinal < ${RECLASSIFIED}
    order by number`);
  for (const row of rows) found.get(row.resource)?.rows.push(row);
  return new Map([...found].map(([number, each]) => [number, toHistory(each.resource, each.rows)]));
}
