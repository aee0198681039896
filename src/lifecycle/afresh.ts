// Once events are voided, a family is decided again from the others. These two steps lead from what is stored to that.

import {
  alarms,
  book,
  type Calendar,
  type Decision,
  type Family,
  historyOf,
  type Work,
  wantedEntries,
} from "./decide.ts";
import { NO_HISTORY, type Tracked } from "./entries.ts";
import { isWaiting } from "./resource.ts";
import { readTerms } from "./terms.ts";

type Step = Pick<Decision, "family" | "effects">;

/** It keeps the amount that it was posted for, and counts for nothing. */
const asVoided = (held: Tracked): Tracked => ({
  ...held,
  ...(held.settled_terms && readTerms(held.settled_terms)),
  parent_id: held.parent_id,
  is_voided: true,
  seen_states: held.state,
  settled_terms: null,
  before_start: null,
  repeats: null,
  totals: held.kind === "payment" ? [] : null,
});

/** Takes out of the books, on every day, each resource that is gone or that has settled on other terms. */
export function takeOut(before: Family, wanted: Family, calendar: Calendar): Step {
  const work: Work = { before, family: new Map(before), effects: [], calendar };
  for (const [path, held] of before) {
    const remaining = wanted.get(path);
    if (held.is_voided || (remaining && remaining.settled_terms === held.settled_terms)) continue;
    const emptied = book(work, held, [], held.times_posted || null);
    if (!remaining) work.family.set(path, asVoided(emptied));
  }
  for (const [path, held] of work.family) if (held.is_voided) work.family.set(path, asVoided(held));
  return { family: work.family, effects: work.effects };
}

/** Gives the other resources their wanted states and journals, with every alarm that holds for them. */
export function putInPlace(before: Family, wanted: Family, calendar: Calendar): Step {
  const work: Work = { before, family: new Map(before), effects: [], calendar };
  const family = new Map(before);
  for (const [path, remaining] of wanted) {
    const held = before.get(path) ?? { ...remaining, times_posted: 0, is_posted: false, history: NO_HISTORY };
    const { first_seq, times_posted, is_posted } = held;
    const history = { ...historyOf(held), reports: remaining.history?.reports ?? [] };
    const resource = { ...remaining, first_seq, times_posted, is_posted, history };
    const entries = isWaiting(remaining) ? [] : wantedEntries(work, resource);
    family.set(path, book(work, resource, entries, is_posted ? times_posted : null));
  }
  const raised = [...wanted.values()].flatMap((resource) => alarms(undefined, resource, wanted));
  return { family, effects: [...work.effects, ...raised] };
}
