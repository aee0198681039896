import { sql } from "drizzle-orm";
import { isKeyedBy } from "../ledger/journals.ts";
import { type Located, resourceKey } from "../ledger/resources/load.ts";
import { bearsOnMoney, type Entry, type History, type Report } from "../lifecycle/entries.ts";
import { type Resource, scopeOf } from "../lifecycle/resource.ts";
import type { Books } from "../platform/books/write.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { toInstant } from "../platform/values/instant.ts";

/** A report has a state, and a journal a key. */
type Row = { key: string; at: string; event_seq: number; state: string | null; source_key: string | null };

function toHistory({ lifecycle }: Resource, rows: readonly Row[]): History {
  const reports: Report[] = [];
  const entries: Entry[] = [];
  const unreversed = new Set<number>();
  for (const { at, event_seq, state, source_key } of rows) {
    if (state && bearsOnMoney({ lifecycle, state }))
      reports.push({ state, occurred_at: toInstant(at), is_correction: false, event_seq });
    const [, number, reversal] = /#(\d+)(\/reversal)?$/.exec(source_key ?? "") ?? [];
    if (!number) continue;
    entries.push({ at: toInstant(at), is_reversal: Boolean(reversal), event_seq });
    unreversed[reversal ? "delete" : "add"](Number(number));
  }
  return { reports, entries, standing: [...unreversed][0] ?? null };
}

/** What the events that were taken have reported of these resources, and their journals. By `resourceKey`. */
export async function loadHistories(
  { tx, merchant }: Books,
  wanted: readonly Located<Resource>[],
): Promise<Map<string, History>> {
  if (!wanted.length) return new Map();
  // A batch may want one resource twice, and its journals must not then count twice.
  const byKey = new Map(
    wanted.map((each) => [resourceKey(each.source, each.resource), { ...each, rows: [] as Row[] }]),
  );
  const column = (read: (each: Located<Resource>) => string) => arrayOf([...byKey.values()].map(read), "text");
  const rows = await tx.execute<Row>(sql`
    select r.key, found.* from unnest(
      ${column(({ source, resource }) => resourceKey(source, resource))}, ${column(({ source }) => source)},
      ${column(({ resource }) => resource.kind)}, ${column(({ resource }) => resource.id)}, ${column(({ resource }) => scopeOf(resource))}
    ) as r (key, source, kind, id, scope), lateral (
      select o.occurred_at as at, o.event_seq::float8, o.state, null as source_key, 0 as number
      from (select * from event_outcomes where merchant = ${merchant.id} and resource_id = r.id offset 0) o
      where o.resource_kind = r.kind and coalesce(o.payment_id, '') = r.scope and o.status in ('applied', 'stale', 'waiting')
        and (select source from inbox_events where merchant = o.merchant and seq = o.event_seq) = r.source
      union all
      select coalesce(original_at, effective_at), event_seq::float8, null, source_key, number
      from journals where merchant = ${merchant.id} and ${isKeyedBy(sql`source_key`, sql`r.key`)}
      offset 0
    ) found order by found.number`);
  for (const row of rows) byKey.get(row.key)?.rows.push(row);
  return new Map([...byKey].map(([key, each]) => [key, toHistory(each.resource, each.rows)]));
}
