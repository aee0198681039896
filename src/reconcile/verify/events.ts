import { sql } from "drizzle-orm";
import { readEvent } from "../../inbox/read.ts";
import { sourceOf } from "../../merchants/merchant.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { objectionToFacts } from "../../posting/screen.ts";
import { withBodies } from "./bodies.ts";
import type { Findings } from "./findings.ts";
import { say } from "./messages.ts";
import type { Scope } from "./scope.ts";

const PAGE = 2000;

type Row = {
  seq: number;
  size: number;
  source: string;
  event_id: string;
  status: string | null;
  is_accounted_for: boolean;
};

/** Every event has come to something: it is queued, or has its resource, or was set aside for a reason that still holds. */
export async function verifyEvents(db: Db, { merchant, report }: Job, findings: Findings, scope: Scope): Promise<void> {
  const [end] = await db.execute(
    sql`select coalesce(max(seq), 0) as seq from inbox_events where merchant = ${merchant.id}`,
  );
  const hasResource = sql`coalesce((
    select r.scope = '' or (
      select true from resources p where (p.merchant, p.id, p.source, p.kind, p.scope) = (r.merchant, r.scope, r.source, 'payment', ''))
    from resources r where r.number = o.resource), false)`;
  for (let after = scope.after.event; ; ) {
    report(`events: ${findings.checked.events}`);
    const rows = await inSnapshot(db, (tx) =>
      tx.execute<Row>(sql`
        select e.seq::float8, octet_length(e.body) as size, e.source, event_id_of(e.event_key) as event_id, o.status, case
          when o.status is null then e.seq in (select event_seq from inbox_queue where merchant = ${merchant.id})
          when o.status in ('applied', 'stale', 'waiting') then ${hasResource}
          else true end as is_accounted_for
        from (select * from inbox_events where merchant = ${merchant.id} and seq > ${after} and seq <= ${end?.seq} order by seq limit ${PAGE}) e
          left join lateral (select * from event_outcomes where merchant = e.merchant and event_seq = e.seq limit 1) o on true
        order by e.seq`),
    );
    for (const { source, event_id, status } of rows.filter((row) => !row.is_accounted_for)) {
      findings.add(
        "event",
        `${source}/${event_id}`,
        status ? say.event_without_resource({ status }) : say.event_forgotten(),
      );
    }
    const setAside = rows.filter(({ status }) => status === "ignored" || status === "invalid" || status === "dead");
    for await (const { source, event_id, received_at, body } of withBodies(db, merchant, setAside)) {
      const reading = readEvent(sourceOf(merchant, source), body);
      if (reading.outcome === "facts" && !objectionToFacts(reading.facts, received_at, () => undefined))
        findings.needsReplay(source, event_id);
    }
    findings.checked.events += rows.length;
    if (rows.length < PAGE) return;
    after = rows.at(-1)?.seq ?? 0;
  }
}
