import type { Instant } from "../platform/values/instant.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { advance } from "./advance.ts";
import { contradictionIn } from "./contradictions.ts";
import {
  bearsOnMoney,
  type Correction,
  correctionsFor,
  type Entry,
  entriesFor,
  type History,
  NO_HISTORY,
  type Tracked,
} from "./entries.ts";
import { say } from "./messages.ts";
import { compareText } from "./order.ts";
import { impliedBy, mayBeRelease, refundable, superseded, withPart } from "./payment.ts";
import {
  type Fact,
  familyOf,
  isInOpeningBalance,
  isLeftOut,
  isSettled,
  isWaiting,
  pathOf,
  type Resource,
  scopeOf,
} from "./resource.ts";
import { readTerms } from "./terms.ts";

/**
 * The resources that are decided together, by path: one by itself, or a payment with the capture or refund at hand and
 * the refunds that this may release.
 */
export type Family = ReadonlyMap<string, Tracked>;

export interface Calendar {
  books_start: Instant | null;
  /** The day on which an entry for this moment counts. */
  dayOf(at: Instant): string;
}

export type Effect =
  /** A journal has the postings of the resource's journal `like`, where there is one. */
  | ({ type: "post"; resource: Resource; like: number | null } & Correction)
  | {
      type: "wait" | "contradiction" | "same_money" | "opening_undone" | "opening_redone";
      resource: Resource;
      reason: Message;
    }
  /** The event `event_seq` waits no longer: it is posted, overtaken or rejected. */
  | { type: "release"; resource: Resource; event_seq: number };

export interface Decision {
  outcome: "applied" | "stale" | "waiting" | "conflict";
  reason: Message | null;
  family: Family;
  effects: Effect[];
}

export interface Work {
  before: Family;
  family: Map<string, Tracked>;
  effects: Effect[];
  calendar: Calendar;
}

const leftToRefund = (refund: Resource, family: Family): bigint =>
  refundable(family.get(familyOf(refund))?.totals, refund.currency);

const isCovered = (refund: Resource, family: Family): boolean =>
  (refund.amount ?? 0n) <= leftToRefund(refund, family) && !mayBeRelease(refund, family.get(familyOf(refund)));

function waitingReason(refund: Resource, family: Family): Message {
  if (mayBeRelease(refund, family.get(familyOf(refund))))
    return say.refund_may_be_release({ id: refund.id, payment_id: refund.parent_id });
  const left = leftToRefund(refund, family);
  const money = (amount: bigint) => moneyOf(amount, refund.currency ?? "");
  return say.refund_not_covered({
    id: refund.id,
    amount: money(refund.amount ?? 0n),
    payment_id: refund.parent_id,
    left: money(left > 0n ? left : 0n),
  });
}

/** Replaces a resource, and keeps its payment's totals in step. */
function put({ family }: Work, resource: Tracked): void {
  const path = pathOf(resource);
  const payment = scopeOf(resource) && family.get(familyOf(resource));
  if (payment)
    family.set(pathOf(payment), { ...payment, totals: withPart(payment.totals, family.get(path), resource) });
  family.set(path, resource);
}

export function historyOf({ history, is_posted, times_posted, occurred_at, event_seq }: Tracked): History {
  if (history || !is_posted) return history ?? NO_HISTORY;
  return { reports: [], entries: [{ at: occurred_at, is_reversal: false, event_seq }], standing: times_posted };
}

/** Posts the difference between the entries that a resource has and those that it should have. */
export function book(work: Work, held: Tracked, wanted: readonly Entry[], like: number | null = null): Tracked {
  const history = historyOf(held);
  const { corrections, standing } = correctionsFor(history, held.times_posted, wanted, work.calendar.dayOf);
  if (!corrections.length) return held;
  const resource = {
    ...held,
    is_posted: standing !== null,
    times_posted: Math.max(held.times_posted, ...corrections.map(({ number }) => number)),
    history: held.history && { reports: history.reports, entries: [...history.entries, ...corrections], standing },
  };
  put(work, resource);
  for (const { at, is_reversal, event_seq, number } of corrections)
    work.effects.push({ type: "post", resource, like, at, is_reversal, event_seq, number });
  return resource;
}

export function wantedEntries({ calendar }: Work, resource: Tracked): Entry[] {
  if (isLeftOut(resource) || isInOpeningBalance(resource)) return [];
  return entriesFor(resource, historyOf(resource).reports, calendar.books_start);
}

function hasLearntAccount(before: Resource | undefined, { settled_terms: terms }: Resource): boolean {
  const known = before?.settled_terms;
  return Boolean(known && terms && known !== terms && readTerms(known).account_id !== readTerms(terms).account_id);
}

/** Makes the journals agree with the states. Reversals and captures go first, since they free what refunds need. */
function settle(work: Work): void {
  const refunds: Tracked[] = [];
  for (const [path, held] of [...work.family]) {
    if (!bearsOnMoney(held)) continue;
    const before = work.before.get(path);
    // Otherwise its last journal may be of a voided event, with other terms.
    const last = (before?.settled_terms && !isLeftOut(before) && held.times_posted) || null;
    if (held.kind === "refund" && isWaiting(held)) refunds.push(held);
    else if (held === before) continue;
    // What was posted while no fact named the account is taken out of `main`, and posted afresh.
    else if (hasLearntAccount(before, held)) book(work, book(work, held, [], last), wantedEntries(work, held));
    else book(work, held, wantedEntries(work, held), last);
  }
  for (const refund of refunds.sort((a, b) => compareText(a.occurred_at + a.id, b.occurred_at + b.id))) {
    if (isCovered(refund, work.family)) book(work, refund, wantedEntries(work, refund));
  }
}

function isUndoneSinceStart(resource: Resource | undefined): boolean {
  return resource !== undefined && isInOpeningBalance(resource) && !isSettled(resource);
}

/** What a person must hear about a resource's change. */
export function alarms(before: Resource | undefined, resource: Resource, family: Family): Effect[] {
  const effects: Effect[] = [];
  const wasWaiting = before !== undefined && isWaiting(before);
  const waits = isWaiting(resource);
  if (waits && !wasWaiting) effects.push({ type: "wait", resource, reason: waitingReason(resource, family) });
  if (before && wasWaiting && !waits) effects.push({ type: "release", resource, event_seq: before.event_seq });

  if (resource.repeats && (!before?.repeats || before.state !== resource.state)) {
    const { kind, id, state, repeats: other } = resource;
    effects.push({ type: "same_money", resource, reason: say.may_be_same_money({ kind, id, state, other }) });
  }
  const clash = contradictionIn(resource);
  if (clash && (!contradictionIn(before) || before?.state !== resource.state))
    effects.push({ type: "contradiction", resource, reason: clash });

  if (isInOpeningBalance(resource) && isUndoneSinceStart(resource) !== isUndoneSinceStart(before)) {
    const reason = say.opening_changed({ kind: resource.kind, id: resource.id, state: resource.state });
    effects.push({ type: isSettled(resource) ? "opening_redone" : "opening_undone", resource, reason });
  }
  return effects;
}

function conclude(work: Work): Pick<Decision, "family" | "effects"> {
  settle(work);
  const { before, family, effects } = work;
  for (const [path, resource] of family) {
    if (resource !== before.get(path)) effects.push(...alarms(before.get(path), resource, family));
  }
  return { family, effects };
}

/** The resource with the fact in its history. That stays unknown where it was not given and could hold anything. */
function withReport(held: Tracked | undefined, resource: Tracked, fact: Fact, event_seq: number): Tracked {
  const history = held && bearsOnMoney(held) ? held.history : NO_HISTORY;
  if (!history || !bearsOnMoney(fact)) return resource;
  const { state, occurred_at, is_correction } = fact;
  const reports = [...history.reports, { state, occurred_at, is_correction, event_seq }];
  resource.history = { reports, entries: history.entries, standing: history.standing };
  return resource;
}

/** Carries the state of the payment over to the parts that are at hand. */
function followPayment(work: Work, event_seq: number): void {
  for (const part of [...work.family.values()]) {
    const fact = scopeOf(part) && impliedBy(work.family.get(familyOf(part)), part);
    const step = fact && advance(part, fact, event_seq, work.calendar.books_start);
    if (step && step.outcome !== "conflict") put(work, step.resource);
  }
  for (const total of superseded([...work.family.values()])) put(work, total);
}

/**
 * Decides one event. Its first fact gives the outcome; any other is what that fact implies about the payment. `repeats` is
 * the key of a movement that may be the same money, and `is_rejected` is a person's earlier decision on a refund.
 */
export function decide(
  before: Family,
  event: { seq: number; facts: readonly [Fact, ...Fact[]]; repeats?: string | undefined; is_rejected?: boolean },
  calendar: Calendar,
): Decision {
  const [fact, ...implied] = event.facts;
  const path = pathOf(fact);
  const held = before.get(path);
  const step = advance(held, fact, event.seq, calendar.books_start);
  if (step.outcome === "conflict") return { outcome: "conflict", reason: step.reason, family: before, effects: [] };

  const work: Work = { before, family: new Map(before), effects: [], calendar };
  for (const other of implied) {
    const side = advance(before.get(pathOf(other)), other, event.seq, calendar.books_start);
    if (side.outcome !== "conflict") work.family.set(pathOf(other), side.resource);
  }
  if (event.repeats) step.resource.repeats = event.repeats;
  if (event.is_rejected) step.resource.is_rejected = true;
  put(work, withReport(held, step.resource, fact, event.seq));
  followPayment(work, event.seq);
  const { family, effects } = conclude(work);

  const resource = family.get(path) ?? step.resource;
  if (resource.event_seq === event.seq && isWaiting(resource)) {
    return { outcome: "waiting", reason: waitingReason(resource, family), family, effects };
  }
  return { outcome: step.outcome, reason: step.outcome === "stale" ? step.reason : null, family, effects };
}

/** A person's decision on a waiting refund: to post it though its payment does not cover it, or never to post it. */
export function decideRefund(
  before: Family,
  refund: Tracked,
  action: "post" | "reject",
  calendar: Calendar,
): Pick<Decision, "family" | "effects"> {
  const work: Work = { before, family: new Map(before), effects: [], calendar };
  if (action === "post") book(work, refund, wantedEntries(work, refund));
  else put(work, { ...refund, is_rejected: true });
  return conclude(work);
}

/** Leaves a movement out of the books as the same money as the one with the key `repeats`, or with null puts it in. */
export function decideRepeat(
  before: Family,
  resource: Tracked,
  repeats: string | null,
  calendar: Calendar,
): Pick<Decision, "family" | "effects"> {
  const work: Work = { before, family: new Map(before), effects: [], calendar };
  put(work, { ...resource, repeats });
  return conclude(work);
}
