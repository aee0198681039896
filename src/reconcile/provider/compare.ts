import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Source } from "../../config/config.ts";
import { storeHealing } from "../../inbox/heal.ts";
import { readEvent } from "../../inbox/read.ts";
import { loadResources, resourceKey } from "../../ledger/resources/load.ts";
import { advance } from "../../lifecycle/advance.ts";
import { comparePositions } from "../../lifecycle/order.ts";
import { type Fact, isOpen, isSettled, type Resource } from "../../lifecycle/resource.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Job } from "../../platform/runs/runner.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { formatMoney } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { asWebhook, type ListedKind } from "../../providers/mono/lists.ts";
import type { Difference, Differences } from "./differences.ts";

/** Longer than a weekend with a holiday. */
const STUCK_AFTER_DAYS = 4;
/** A webhook this recent may be newer than the page that was read. */
export const FRESH_MS = 120_000;
const PROCESSED_WITHIN_MS = 120_000;

export interface Comparison extends Job {
  db: Db;
  source: Source;
  began_ms: number;
  differences: Differences;
  /** What kept the run from reading everything. */
  failures: string[];
}

export interface Row {
  fact: Fact;
  /** As Mono listed it. */
  data: unknown;
  body: Buffer;
}

/** Adds to a row what its webhook would have said, and it does not. */
export type Complete = (row: Row) => Promise<Row>;

export const describe = ({ state, amount, currency }: Pick<Fact, "state" | "amount" | "currency">): string =>
  `${state}${amount && currency ? ` for ${formatMoney(amount, currency)}` : ""}`;

/** Mono's rows as the events that their webhooks would have been. One that cannot be read fails the run. */
export function readRows({ source, failures }: Comparison, kind: ListedKind, rows: readonly unknown[]): Row[] {
  return rows.flatMap((row) => {
    const body = asWebhook(kind, row);
    const reading = readEvent({ ...source, ignore: [] }, body);
    if (reading.outcome === "facts") return [{ fact: reading.facts[0], data: row, body }];
    if (failures.length < 10) failures.push(`Mono's ${kind} ${reading.apparent_id} cannot be read: ${reading.reason}`);
    return [];
  });
}

/** Waits for the events that are stored now, and not for those that keep arriving. */
export async function untilProcessed({ db, merchant, signal }: Comparison): Promise<void> {
  const live = sql`from inbox_queue where merchant = ${merchant.id} and lane = 0`;
  const [{ last = null } = {}] = await db.execute(sql`select max(id) as last ${live}`);
  for (
    const began_ms = performance.now();
    last && (await db.execute(sql`select ${live} and id <= ${last} limit 1`)).length;
  ) {
    if (performance.now() - began_ms > PROCESSED_WITHIN_MS)
      throw new Refusal(503, "inbox_behind", "The inbox is too far behind to compare with Mono.");
    await sleep(50, undefined, { signal });
  }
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

/** A payer who walks away from a checkout leaves one of these, and that needs nobody. */
export const isAbandoned = ({ kind, state }: Pick<Fact, "kind" | "state">): boolean =>
  state === "created" && kind.startsWith("collection");

export function stuckOpen(
  { began_ms }: Comparison,
  ours: Pick<Fact, "kind" | "id" | "state" | "amount" | "currency" | "occurred_at">,
): Pick<Difference, "kind" | "message"> | undefined {
  if (!isOpen(ours) || isAbandoned(ours) || ours.occurred_at >= instantAt(began_ms - STUCK_AFTER_DAYS * 86_400_000))
    return undefined;
  return {
    kind: "stuck_open",
    message: `${ours.kind} ${ours.id} has been ${describe(ours)} since ${ours.occurred_at}`,
  };
}

function disagreement(
  comparison: Comparison,
  ours: Resource,
  theirs: Fact,
): Pick<Difference, "kind" | "message"> | undefined {
  const name = `${theirs.kind} ${theirs.id}`;
  const step = advance(ours, theirs, 0, null);
  if (step.outcome === "conflict")
    return { kind: "amount_mismatch", message: step.reason.replace("this event", "Mono") };
  if (
    ours.state !== theirs.state &&
    isSettled(ours) !== isSettled(theirs) &&
    ours.occurred_at < instantAt(comparison.began_ms - FRESH_MS)
  ) {
    return {
      kind: "state_mismatch",
      message: `${name} is ${describe(ours)} in the books, and ${describe(theirs)} at Mono`,
    };
  }
  return stuckOpen(comparison, ours);
}

/** Heals what the books lack or hold in an older state, then reports what still differs. */
export async function compareRows(comparison: Comparison, all: readonly Row[], complete?: Complete): Promise<void> {
  const { db, merchant, source } = comparison;
  const rows = source.ignore.length ? all.filter(({ body }) => readEvent(source, body).outcome === "facts") : all;
  const before = await loadHeld(comparison, rows);
  const isAhead = (fact: Fact, held: Resource | undefined) =>
    !held || (comparePositions(fact.kind, fact, held) > 0 && advance(held, fact, 0, null).outcome !== "conflict");
  const healing = rows.filter(({ fact }) => isAhead(fact, before(fact)));
  if (healing.length) {
    const bodies: Buffer[] = [];
    for (const row of healing) {
      const needsLink = isSettled(row.fact) && !before(row.fact)?.parent_id;
      bodies.push((complete && needsLink ? await complete(row) : row).body);
    }
    await storeHealing(db, merchant, source, bodies);
    await untilProcessed(comparison);
  }
  const after = healing.length ? await loadHeld(comparison, rows) : before;

  const found = rows.flatMap(({ fact: theirs }): Difference[] => {
    const [was, ours] = [before(theirs), after(theirs)];
    const about = { subject: resourceKey(source.name, theirs), source: source.name, theirs };
    const differences: Difference[] = [];
    if (isAhead(theirs, was) && was?.state !== theirs.state) {
      const message = `${theirs.kind} ${theirs.id} is ${describe(theirs)} at Mono, and was ${was ? describe(was) : "not"} in the books`;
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
