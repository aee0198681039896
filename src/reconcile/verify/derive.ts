import { sql } from "drizzle-orm";
import { identify, open, type Reading, readTakenEvent } from "../../inbox/read.ts";
import { resourceKey } from "../../ledger/resources/load.ts";
import { advance } from "../../lifecycle/advance.ts";
import { impliedBy, superseded } from "../../lifecycle/payment.ts";
import { familyOf, type Resource } from "../../lifecycle/resource.ts";
import { type Merchant, type Source, sourceOf } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Opened } from "../../providers/provider.ts";
import { withBodies } from "./bodies.ts";
import type { Findings } from "./findings.ts";
import { say } from "./messages.ts";

/** A fault in reading is a finding, and does not end the run. */
function readAsApplied(source: Source, body: Uint8Array, opened: Opened): Reading | undefined {
  try {
    return readTakenEvent(source, body, opened);
  } catch {
    return undefined;
  }
}

/**
 * The resources with these numbers, as the raw bytes of their events make them. Stale
 * events count too, since a repeat moves the clock that a later flip is measured against.
 */
export async function deriveResources(
  tx: Db,
  merchant: Merchant,
  numbers: readonly number[],
  findings: Findings,
): Promise<Map<string, Resource>> {
  const events = await tx.execute<{ seq: number; size: number }>(sql`
    select o.event_seq::float8 as seq, (select octet_length(body) from inbox_events where merchant = o.merchant and seq = o.event_seq) as size
    from event_outcomes o where resource = any(${arrayOf(numbers, "bigint")}) and o.status in ('applied', 'stale', 'waiting') order by 1`);

  const derived = new Map<string, Resource>();
  for await (const { seq, source, event_id, content_hash, erased_hash, body } of withBodies(tx, merchant, events)) {
    const from = sourceOf(merchant, source);
    const opened = open(from, body);
    const identity = identify(from, body, undefined, opened);
    const isIntact = erased_hash
      ? sha256(body) === erased_hash
      : (identity.content_hash ?? identity.event_id) === (content_hash ?? event_id);
    if (!isIntact) findings.add("event", `${source}/${event_id}`, say.bytes_changed());
    const reading = readAsApplied(from, body, opened);
    if (reading?.outcome !== "facts") {
      findings.add("event", `${source}/${event_id}`, say.applied_but_unreadable({ reason: reading?.reason }));
      continue;
    }
    for (const fact of reading.facts) {
      const step = advance(derived.get(resourceKey(source, fact)), fact, seq, merchant.books_start);
      if (step.outcome === "conflict")
        findings.add("event", `${source}/${event_id}`, say.applied_despite({ reason: step.reason }));
      else derived.set(resourceKey(source, fact), step.resource);
    }
  }
  for (const [key, part] of derived) {
    const implied = impliedBy(derived.get(`${key.slice(0, key.indexOf("/"))}/${familyOf(part)}`), part);
    const step = implied && advance(part, implied, part.event_seq, merchant.books_start);
    if (step && step.outcome !== "conflict") derived.set(key, step.resource);
  }
  const captures = new Map<string, Resource[]>();
  for (const [key, part] of derived) {
    const family = `${key.slice(0, key.indexOf("/"))}/${familyOf(part)}`;
    if (part.kind === "capture") captures.get(family)?.push(part) ?? captures.set(family, [part]);
  }
  for (const [family, parts] of captures)
    for (const total of superseded(parts)) derived.set(resourceKey(family.slice(0, family.indexOf("/")), total), total);
  return derived;
}
