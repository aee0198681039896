import { sql } from "drizzle-orm";
import { factsWithCommand, findCommands } from "../../commands/link.ts";
import { readTakenEvent } from "../../inbox/read.ts";
import { reallocate } from "../../ledger/allocation/plan.ts";
import { openDayOf } from "../../ledger/closing.ts";
import {
  familyKey,
  type Located,
  loadHeads,
  loadNumbered,
  loadParts,
  resourceKey,
  type Saved,
} from "../../ledger/resources/load.ts";
import { putInPlace, takeOut } from "../../lifecycle/afresh.ts";
import { type Calendar, decide, decideRefund, type Effect, type Family } from "../../lifecycle/decide.ts";
import type { Tracked } from "../../lifecycle/entries.ts";
import { isWaiting, pathOf, scopeOf } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import { sourceOf } from "../../merchants/merchant.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { applyDecisions } from "../apply.ts";
import type { Decided } from "../decided.ts";
import { loadHistories } from "../histories.ts";
import { type EventOutcome, isTaken, releaseOutcomes, savingOutcomes } from "../outcomes.ts";
import { toOutcome } from "../process.ts";
import { WorkingSet } from "../working-set.ts";
import { loadStored, type StoredEvent } from "./stored.ts";

export interface Derived {
  /** The families' resources, as they were before. */
  stored: Located<Saved>[];
  /** The keys of those that have no event left. */
  gone: Set<string>;
  /** Their events that are not voided. */
  remaining: StoredEvent[];
  /** What holds of them now. */
  effects: (Effect & { source: string })[];
}

async function loadFamilies({ tx, merchant }: Books, numbers: readonly number[]): Promise<Located<Saved>[]> {
  const touched = await loadNumbered(tx, numbers);
  const keys = new Set(touched.map(familyKey));
  const ids = touched.map(({ resource }) => scopeOf(resource) || resource.id);
  const found = [...(await loadHeads(tx, merchant, ids)), ...(await loadParts(tx, merchant, ids))];
  return found.filter((each) => keys.has(familyKey(each)));
}

/** The refunds that a person has had posted though their payments do not cover them. */
async function loadForced({ tx, merchant }: Books, keys: readonly string[]): Promise<Set<string>> {
  const rows = await tx.execute<{ subject: string }>(sql`
    select subject from exceptions
    where merchant = ${merchant.id} and subject = any(${arrayOf(keys, "text")}) and kind = 'refund_waiting' and action = 'post'`);
  return new Set(rows.map(({ subject }) => subject));
}

/** Decides the events in their order as if there had been no others, with what people have decided of their resources. */
async function decideAlone(
  books: Books,
  events: readonly StoredEvent[],
  stored: ReadonlyMap<string, Located<Saved>>,
  calendar: Calendar,
): Promise<{ wanted: WorkingSet; outcomes: EventOutcome[]; effects: Effect[] }> {
  const { tx, merchant } = books;
  const read = events.flatMap((event) => {
    const reading = readTakenEvent(sourceOf(merchant, event.source), event.body);
    return reading.outcome === "facts" ? { event, reading, source: event.source, resource: reading.facts[0] } : [];
  });
  const storedAs = ({ source, resource }: Located) => stored.get(resourceKey(source, resource))?.resource;
  const commandOf = await findCommands(tx, merchant, read, storedAs);
  const wanted = WorkingSet.empty(calendar);
  const effects: Effect[] = [];
  const outcomes = read.map((each) => {
    const { event, reading, resource: fact } = each;
    const [command, held] = [commandOf(each), storedAs(each)];
    const facts = factsWithCommand(reading.facts, command, wanted.get(each));
    const decided = { repeats: held?.repeats ?? undefined, is_rejected: held?.is_rejected ?? false };
    const decision = decide(wanted.familyFor(each), { seq: event.seq, facts, ...decided }, calendar);
    wanted.update(event.source, decision.family);
    effects.push(...decision.effects);
    const result = { status: decision.outcome, reason: decision.reason, fact, resource: held?.number ?? 0 };
    return toOutcome(event, result, reading);
  });
  for (const key of await loadForced(books, [...stored.keys()])) {
    const located = stored.get(key) as Located<Saved>;
    const refund = wanted.get(located);
    if (!refund || !isWaiting(refund)) continue;
    const decision = decideRefund(wanted.familyFor(located), refund, "post", calendar);
    wanted.update(located.source, decision.family);
    effects.push(...decision.effects);
  }
  return { wanted, outcomes, effects };
}

/** Makes the families of these resources what their events that are not voided give, and posts the difference. */
export async function deriveAgain(books: Books, numbers: readonly number[]): Promise<Derived> {
  const { tx, merchant } = books;
  const stored = await loadFamilies(books, numbers);
  const byKey = new Map(stored.map((each) => [resourceKey(each.source, each.resource), each]));
  const all = stored.map(({ resource }) => resource);
  const remaining = await loadStored(
    books,
    sql`select event_seq from event_outcomes where resource = any(${arrayOf(
      all.map(({ number }) => number),
      "bigint",
    )}) and status <> 'voided'`,
  );
  const calendar = { books_start: merchant.books_start, dayOf: await openDayOf(tx, merchant) };
  const taken = remaining.filter(({ status }) => isTaken(status));
  const { wanted, outcomes, effects } = await decideAlone(books, taken, byKey, calendar);

  const histories = await loadHistories(books, all);
  const families = new Map<string, { source: string; held: Map<string, Tracked>; wanted: Map<string, Tracked> }>();
  for (const each of stored) {
    const family = families.get(familyKey(each)) ?? { source: each.source, held: new Map(), wanted: new Map() };
    families.set(familyKey(each), family);
    family.held.set(pathOf(each.resource), { ...each.resource, history: histories.get(each.resource.number) });
    if (wanted.get(each)) family.wanted.set(pathOf(each.resource), wanted.get(each));
  }

  const numberOf = (key: string) => byKey.get(key)?.resource.number ?? 0;
  async function apply(step: typeof takeOut): Promise<Decided[]> {
    const decisions = [...families.values()].map((each) => {
      const before: Family = each.held;
      const decision = step(before, each.wanted, calendar);
      each.held = new Map(decision.family);
      return { source: each.source, before, ...decision };
    });
    await applyDecisions(books, numberOf, decisions);
    return decisions;
  }
  await apply(takeOut);
  const placed = await apply(putInPlace);
  await reallocate(
    books,
    all.map(({ number }) => number),
  );
  if (outcomes.length) await tx.execute(savingOutcomes(books, outcomes));
  await releaseOutcomes(books, effects);
  return {
    stored,
    gone: new Set([...byKey].flatMap(([key, each]) => (wanted.get(each) ? [] : key))),
    remaining,
    effects: placed.flatMap(({ source, effects }) => effects.map((effect) => ({ ...effect, source }))),
  };
}
