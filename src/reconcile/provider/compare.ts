import { storeHealing, storeOwnEvents } from "../../inbox/heal.ts";
import { readEvent } from "../../inbox/read.ts";
import { loadVoidedStates } from "../../ledger/resources/decisions.ts";
import { familyKey, loadResources, resourceKey } from "../../ledger/resources/load.ts";
import { conflictOf } from "../../lifecycle/advance.ts";
import { comparePositions } from "../../lifecycle/order.ts";
import { type Fact, isOpen, isSettled, type Resource, type Staged } from "../../lifecycle/resource.ts";
import type { Source } from "../../merchants/merchant.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { type Message, moneyOf } from "../../platform/values/message.ts";
import { untilProcessed } from "../../posting/queue.ts";
import { PROVIDERS } from "../../providers/all.ts";
import type { Connection, Held, Listing } from "../../providers/api.ts";
import { factsEvent } from "../../providers/own-events.ts";
import type { Difference, Differences } from "./differences.ts";
import { say } from "./messages.ts";

/** Longer than a weekend with a holiday. */
const STUCK_AFTER_DAYS = 4;
/** A webhook this recent may be newer than the page that was read. */
export const FRESH_MS = 120_000;

export interface Comparison extends Job {
  db: Db;
  source: Source;
  /** The provider's name in messages. */
  provider: string;
  connection: Connection;
  began_ms: number;
  differences: Differences;
  /** What kept the run from reading everything. */
  failures: Message[];
}

export interface Row {
  fact: Fact;
  /** As the provider listed it. */
  data: unknown;
  body: Buffer;
  /** The row says that there is more to ask for, as when it leaves out its refunds. */
  asks?: boolean;
}

/** Adds to a row what its webhook would have said, and it does not. */
export type Complete = (row: Row) => Promise<Row>;

export const describe = ({ state, amount, currency }: Pick<Fact, "state" | "amount" | "currency">): Message =>
  amount && currency ? say.state_for_amount({ state, amount: moneyOf(amount, currency) }) : say.state_alone({ state });

/** Rows as the events that their webhooks would have been, and their parts. One that cannot be read fails the run. */
export function readRows(
  { source, provider, failures }: Comparison,
  { kind, toEvent }: Listing,
  rows: readonly unknown[],
): Row[] {
  return rows.flatMap((row) => {
    const body = toEvent(row);
    const reading = readEvent({ ...source, ignore: [] }, body);
    const parts = (reading.parts ?? []).map((part) => ({ fact: part.facts[0], data: row, body: factsEvent(part) }));
    if (reading.outcome === "facts")
      return [{ fact: reading.facts[0], data: row, body, asks: Boolean(reading.fetch) }, ...parts];
    // A gateway also lists what is no sale.
    if (reading.outcome === "ignored" && PROVIDERS[source.provider].gateway && reading.mode === source.mode)
      return parts;
    if (failures.length < 10)
      failures.push(say.row_unreadable({ provider, kind, id: reading.apparent_id, reason: reading.reason }));
    return [];
  });
}

async function loadHeld(
  { db, merchant, source }: Comparison,
  rows: readonly Row[],
): Promise<(fact: Fact) => Resource | undefined> {
  const held = await loadResources(
    db,
    merchant,
    rows.map(({ fact }) => ({ source: source.name, resource: fact })),
  );
  return (fact) => held.get(resourceKey(source.name, fact));
}

/** Leaves out the rows that would bring back what a person has voided. */
async function withoutVoided({ db, merchant, source }: Comparison, rows: readonly Row[]): Promise<Row[]> {
  const located = (fact: Fact) => ({ source: source.name, resource: fact });
  const held = await loadResources(
    db,
    merchant,
    rows.map(({ fact }) => located(fact)),
  );
  const voided = await loadVoidedStates(
    db,
    [...held.values()].map(({ number }) => number),
  );
  return rows.filter(({ fact }) => {
    const ours = held.get(resourceKey(source.name, fact));
    if (ours?.is_voided || held.get(familyKey(located(fact)))?.is_voided) return false;
    return !ours || ours.state === fact.state || !voided.get(ours.number)?.includes(fact.state);
  });
}

/** A payer who walks away from a checkout leaves one of these, and that needs nobody. */
export const isAbandoned = ({ lifecycle, state }: Staged): boolean => state === lifecycle.abandoned;

export function stuckOpen({ began_ms }: Comparison, ours: Held): Pick<Difference, "kind" | "message"> | undefined {
  if (!isOpen(ours) || isAbandoned(ours) || ours.occurred_at >= instantAt(began_ms - STUCK_AFTER_DAYS * 86_400_000))
    return undefined;
  return {
    kind: "stuck_open",
    message: say.stuck_open({ kind: ours.kind, id: ours.id, state: describe(ours), since: ours.occurred_at }),
  };
}

function disagreement(
  comparison: Comparison,
  ours: Resource,
  theirs: Fact,
): Pick<Difference, "kind" | "message"> | undefined {
  const { provider } = comparison;
  const conflict = conflictOf(ours, theirs, provider);
  if (conflict) return { kind: "amount_mismatch", message: conflict };
  if (
    ours.state !== theirs.state &&
    isSettled(ours) !== isSettled(theirs) &&
    ours.occurred_at < instantAt(comparison.began_ms - FRESH_MS)
  ) {
    return {
      kind: "state_mismatch",
      message: say.state_mismatch({
        kind: ours.kind,
        id: ours.id,
        ours: describe(ours),
        theirs: describe(theirs),
        provider,
      }),
    };
  }
  return stuckOpen(comparison, ours);
}

/** Heals what the books lack or hold in an older state, then reports what still differs. */
export async function compareRows(comparison: Comparison, all: readonly Row[], complete?: Complete): Promise<void> {
  const { db, merchant, source } = comparison;
  const taken = source.ignore.length ? all.filter(({ body }) => readEvent(source, body).outcome === "facts") : all;
  const rows = await withoutVoided(comparison, taken);
  const before = await loadHeld(comparison, rows);
  const isAhead = (fact: Fact, held: Resource | undefined) =>
    !held || (comparePositions(fact.lifecycle, fact, held) > 0 && !conflictOf(held, fact));
  const healing = rows.filter(({ fact }) => isAhead(fact, before(fact)));
  const asking = rows.filter(({ fact, asks }) => asks && !isAhead(fact, before(fact)));
  await storeOwnEvents(
    db,
    merchant,
    asking.map(({ body }) => ({ source, body })),
    { is_from_reconciliation: true },
  );
  if (healing.length) {
    const bodies: Buffer[] = [];
    for (const row of healing) {
      const needsLink = isSettled(row.fact) && !before(row.fact)?.parent_id;
      bodies.push((complete && needsLink ? await complete(row) : row).body);
    }
    await storeHealing(db, merchant, source, bodies);
    await untilProcessed(db, merchant, comparison.signal);
  }
  const after = healing.length ? await loadHeld(comparison, rows) : before;

  const found = rows.flatMap(({ fact: theirs }): Difference[] => {
    const was = before(theirs);
    const ours = after(theirs);
    const about = { subject: resourceKey(source.name, theirs), source: source.name, theirs };
    const differences: Difference[] = [];
    // What only a list can bring is no difference.
    if (isAhead(theirs, was) && was?.state !== theirs.state && !(theirs.legs && ours)) {
      const found = { kind: theirs.kind, id: theirs.id, theirs: describe(theirs), provider: comparison.provider };
      const message = was ? say.older_state({ ...found, ours: describe(was) }) : say.missing_in_books(found);
      differences.push({
        ...about,
        kind: was ? "older_state" : "missing_in_books",
        message,
        ours: was,
        healed: !isAhead(theirs, ours),
      });
    }
    const other = ours && !isAhead(theirs, ours) && disagreement(comparison, ours, theirs);
    return other ? [...differences, { ...about, ...other, ours }] : differences;
  });
  await comparison.differences.add(
    found,
    rows.map(({ fact }) => resourceKey(source.name, fact)),
  );
}
