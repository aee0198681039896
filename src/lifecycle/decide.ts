import type { Instant } from "../values/instant.ts";
import { formatMoney } from "../values/money.ts";
import { advance } from "./advance.ts";
import { compareText } from "./order.ts";
import { refundable } from "./payment.ts";
import { type Fact, isInOpeningBalance, isSettled, isWaiting, pathOf, type Resource } from "./resource.ts";
import { LIFECYCLES } from "./tables.ts";

/** The resources that are decided together, by path. */
export type Family = ReadonlyMap<string, Resource>;

export type Effect =
  | { type: "post"; resource: Resource }
  /** Mirror the resource's last journal. Without `at`, on that journal's own date. */
  | { type: "reverse"; resource: Resource; at: Instant | null }
  | { type: "wait" | "contradiction" | "opening_undone" | "opening_redone"; resource: Resource; reason: string }
  /** The event `event_seq` waits no longer: it is posted, or overtaken. */
  | { type: "release"; resource: Resource; event_seq: number };

export interface Decision {
  outcome: "applied" | "stale" | "waiting" | "conflict";
  reason: string | null;
  family: Family;
  effects: Effect[];
}

function waitingReason(refund: Resource, family: Family): string {
  const left = refundable([...family.values()], refund.currency);
  const money = (amount: bigint) => formatMoney(amount, refund.currency ?? "");
  return `refund ${refund.id} is for ${money(refund.amount ?? 0n)}, and payment ${refund.parent_id} has ${money(left > 0n ? left : 0n)} left to refund`;
}

function post(family: Map<string, Resource>, owed: Resource): Effect {
  const resource = { ...owed, is_posted: true, times_posted: owed.times_posted + 1 };
  family.set(pathOf(resource), resource);
  return { type: "post", resource };
}

/** Makes the journals agree with the states. Reversals and captures go first, since they free what refunds need. */
function settle(family: Map<string, Resource>): Effect[] {
  const effects: Effect[] = [];
  const refunds: Resource[] = [];
  for (const [path, held] of family) {
    if (held.is_posted && (!isSettled(held) || isInOpeningBalance(held))) {
      const resource = { ...held, is_posted: false };
      family.set(path, resource);
      effects.push({ type: "reverse", resource, at: isInOpeningBalance(held) ? null : held.occurred_at });
    } else if (isWaiting(held)) {
      if (held.kind === "refund") refunds.push(held);
      else effects.push(post(family, held));
    }
  }
  for (const refund of refunds.sort((a, b) => compareText(a.occurred_at + a.id, b.occurred_at + b.id))) {
    if ((refund.amount ?? 0n) <= refundable([...family.values()], refund.currency)) effects.push(post(family, refund));
  }
  return effects;
}

function clashOf(resource: Resource | undefined): string | undefined {
  const sides = resource && LIFECYCLES[resource.kind].exclusive;
  if (!sides || !resource.seen_states.includes(" ")) return undefined;
  const seen = resource.seen_states.split(" ");
  const [one, other] = sides.map((side) => side.find((state) => seen.includes(state)));
  return one && other && `${resource.kind} ${resource.id} was reported both ${one} and ${other}`;
}

function isUndoneSinceStart(resource: Resource | undefined): boolean {
  return resource !== undefined && isInOpeningBalance(resource) && !isSettled(resource);
}

/** What a person must hear about a resource's change. */
function alarms(before: Resource | undefined, resource: Resource, family: Family): Effect[] {
  const effects: Effect[] = [];
  const [wasWaiting, waits] = [before !== undefined && isWaiting(before), isWaiting(resource)];
  if (waits && !wasWaiting) effects.push({ type: "wait", resource, reason: waitingReason(resource, family) });
  if (before && wasWaiting && !waits) effects.push({ type: "release", resource, event_seq: before.event_seq });

  const clash = clashOf(resource);
  if (clash && !clashOf(before)) effects.push({ type: "contradiction", resource, reason: clash });

  if (isInOpeningBalance(resource) && isUndoneSinceStart(resource) !== isUndoneSinceStart(before)) {
    const reason = `${resource.kind} ${resource.id} settled before the books' start, and has since become ${resource.state}`;
    effects.push({ type: isSettled(resource) ? "opening_redone" : "opening_undone", resource, reason });
  }
  return effects;
}

function conclude(before: Family, family: Map<string, Resource>, effects: Effect[]): Effect[] {
  effects.push(...settle(family));
  for (const [path, resource] of family) {
    if (resource !== before.get(path)) effects.push(...alarms(before.get(path), resource, family));
  }
  return effects;
}

/** Decides one event. Its first fact gives the outcome; any other is what that fact implies about the payment. */
export function decide(
  before: Family,
  event: { seq: number; facts: readonly [Fact, ...Fact[]] },
  booksStart: Instant | null,
): Decision {
  const [fact, ...implied] = event.facts;
  const path = pathOf(fact);
  const step = advance(before.get(path), fact, event.seq, booksStart);
  if (step.outcome === "conflict") return { outcome: "conflict", reason: step.reason, family: before, effects: [] };

  const family = new Map(before).set(path, step.resource);
  for (const other of implied) {
    const side = advance(family.get(pathOf(other)), other, event.seq, booksStart);
    if (side.outcome !== "conflict") family.set(pathOf(other), side.resource);
  }
  const effects = conclude(before, family, []);

  const resource = family.get(path) ?? step.resource;
  if (resource.event_seq === event.seq && isWaiting(resource)) {
    return { outcome: "waiting", reason: waitingReason(resource, family), family, effects };
  }
  return { outcome: step.outcome, reason: step.outcome === "stale" ? step.reason : null, family, effects };
}

/** A person's decision to post a waiting refund that its payment does not cover. */
export function postAnyway(before: Family, path: string): Pick<Decision, "family" | "effects"> {
  const refund = before.get(path);
  if (!refund || !isWaiting(refund)) return { family: before, effects: [] };
  const family = new Map(before);
  return { family, effects: conclude(before, family, [post(family, refund)]) };
}
