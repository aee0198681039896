import { type Instant, later } from "../platform/values/instant.ts";
import { comparePositions, compareText } from "./order.ts";
import { isDatedByLatest, isSettled, type Position, type Resource, type Staged } from "./resource.ts";

/** One fact's place in a resource's history. */
export interface Report extends Position {
  event_seq: number;
}

/** A journal or a reversal, as far as its date goes. */
export interface Entry {
  at: Instant;
  is_reversal: boolean;
  event_seq: number;
}

/** What has been reported of a resource, and what the books hold of it. */
export interface History {
  reports: readonly Report[];
  entries: readonly Entry[];
  /** Which of its journals has no reversal. */
  standing: number | null;
}

/** Without a history, the resource's journals are taken to be on the right days. */
export type Tracked = Resource & { history?: History | undefined };

export const NO_HISTORY: History = { reports: [], entries: [], standing: null };

/** A journal to post as the resource's `number`th, or the reversal of that one. */
export interface Correction extends Entry {
  number: number;
}

const numbered = ({ at, is_reversal, event_seq }: Entry, number: number): Correction => ({
  at,
  is_reversal,
  event_seq,
  number,
});

/** The state is one in which money has moved, or one that can follow such a state. */
export function bearsOnMoney({ lifecycle: { ranks, settled = [] }, state }: Staged): boolean {
  const first = ranks.findIndex((rank) => rank.some((each) => settled.includes(each)));
  return first >= 0 && ranks.findIndex((rank) => rank.includes(state)) >= first;
}

/**
 * The entries that the reports call for: a journal each time the money moved, and a reversal each time that was undone.
 * A movement that began before the books' start is left out. The order of the reports does not matter.
 */
export function entriesFor(resource: Resource, reports: readonly Report[], booksStart: Instant | null): Entry[] {
  const { lifecycle } = resource;
  const entries: Entry[] = [];
  // The resource's own position comes last, since a stored report does not say whether it was a correction.
  const dating = isDatedByLatest(resource) && isSettled(resource) ? [] : reports;
  const all = [...dating.toSorted((a, b) => comparePositions(lifecycle, a, b)), resource];
  for (const [index, report] of all.entries()) {
    const last = entries.at(-1);
    const is_reversal = !isSettled({ lifecycle, state: report.state });
    if (is_reversal === (last?.is_reversal ?? true)) continue;
    // A list may give an undoing the movement's own date. That yields to a report that says when.
    const isUndated = is_reversal && last && report.occurred_at <= last.at && resource.occurred_at > last.at;
    if (isUndated && all.slice(index).every(({ state }) => state === resource.state)) continue;
    if (is_reversal && last && booksStart && last.at < booksStart) entries.pop();
    // A refund's failure outranks its success whatever their times, and is still never dated before it.
    else
      entries.push({
        at: last ? later(last.at, report.occurred_at) : report.occurred_at,
        is_reversal,
        event_seq: report.event_seq,
      });
  }
  return entries;
}

/** Takes the first entry that passes the test out of the list. */
function take(entries: Entry[], test: (entry: Entry) => boolean): Entry | undefined {
  const index = entries.findIndex(test);
  return index < 0 ? undefined : entries.splice(index, 1)[0];
}

/** The entries to add so that those `booked` come to those `wanted` at the end of every day. Oldest first. */
function difference(booked: readonly Entry[], wanted: readonly Entry[], dayOf: (at: Instant) => string): Entry[] {
  const surplus = [...booked];
  const isAlike = (a: Entry) => (b: Entry) => a.is_reversal === b.is_reversal && dayOf(a.at) === dayOf(b.at);
  const missing = wanted.filter((entry) => !take(surplus, isAlike(entry)));
  for (let entry = surplus.pop(); entry; entry = surplus.pop()) {
    const opposite = { ...entry, is_reversal: !entry.is_reversal };
    if (!take(surplus, isAlike(opposite))) missing.push(opposite);
  }
  return missing.sort((a, b) => compareText(a.at, b.at));
}

/**
 * What to post so that the books hold `wanted`. Nothing posted ever changes, and a journal is reversed only once. So
 * whatever the standing journal's reversal does not mend is mended by a new journal, with its own reversal if need be.
 */
export function correctionsFor(
  { entries, standing }: History,
  times_posted: number,
  wanted: readonly Entry[],
  dayOf: (at: Instant) => string,
): { corrections: Correction[]; standing: number | null } {
  const [only] = wanted;
  // Nearly every movement ends here.
  if (only && !only.is_reversal && wanted.length === 1 && !entries.length && standing === null)
    return { corrections: [numbered(only, times_posted + 1)], standing: times_posted + 1 };
  const missing = difference(entries, wanted, dayOf);
  const journals = missing.filter(({ is_reversal }) => !is_reversal);
  const reversals = missing.filter(({ is_reversal }) => is_reversal);
  const corrections: Correction[] = [];

  const since = entries.findLast(({ is_reversal }) => !is_reversal)?.at ?? "";
  const ending =
    standing === null
      ? undefined
      : (take(reversals, ({ at }) => at >= since) ??
        (reversals.length > journals.length ? reversals.pop() : undefined));
  if (ending && standing !== null) corrections.push(numbered(ending, standing));

  let remaining = ending ? null : standing;
  for (const [index, journal] of journals.entries()) {
    const number = times_posted + index + 1;
    const reversal = reversals[index];
    corrections.push(numbered(journal, number));
    if (reversal) corrections.push(numbered(reversal, number));
    else remaining = number;
  }
  return { corrections, standing: remaining };
}
