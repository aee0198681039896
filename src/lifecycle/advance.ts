import type { Instant } from "../platform/values/instant.ts";
import type { Message, Wording } from "../platform/values/message.ts";
import type { Tracked } from "./entries.ts";
import { say } from "./messages.ts";
import { comparePositions, compareText } from "./order.ts";
import { type Fact, isSettled, type Position, type Resource } from "./resource.ts";
import { describeTerms, joinTerms, readTerms, termsOf, writeTerms } from "./terms.ts";

export type Step =
  | { outcome: "applied"; resource: Resource }
  | { outcome: "stale"; resource: Resource; reason: Message }
  | { outcome: "conflict"; reason: Message };

/** The terms on which the resource has settled, once this fact is counted. Undefined where the fact disagrees. */
function settledTerms({ settled_terms: known }: Resource, fact: Fact): string | null | undefined {
  if (!isSettled(fact)) return known;
  const said = writeTerms(termsOf(fact));
  if (known === null || known === said) return said;
  const joined = joinTerms(readTerms(known), termsOf(fact));
  return joined && writeTerms(joined);
}

function greatestBeforeStart(known: Position | null, fact: Fact, booksStart: Instant | null): Position | null {
  if (booksStart === null || fact.occurred_at >= booksStart) return known;
  if (known && comparePositions(fact.lifecycle, fact, known) <= 0) return known;
  return { state: fact.state, occurred_at: fact.occurred_at, is_correction: fact.is_correction };
}

/** Any fact, even a late one, may be the only one that names the payer, the link or the user's reference. */
export function labelsOf(first: Fact, second: Fact) {
  return {
    parent_id: first.parent_id ?? second.parent_id,
    external_id: first.external_id ?? second.external_id,
    reference: first.reference ?? second.reference,
    counterparty_name: first.counterparty_name ?? second.counterparty_name,
    counterparty_document: first.counterparty_document ?? second.counterparty_document,
    description: first.description ?? second.description,
    purpose: first.purpose ?? second.purpose,
  };
}

/** Why a fact cannot be true of a resource, if it cannot. `teller` names whose fact it is. */
export function conflictOf(held: Resource, fact: Fact, teller: Wording = say.this_event()): Message | undefined {
  const { kind, id, state } = fact;
  if (fact.lifecycle.isFixed && held.state !== state)
    return say.state_fixed({ kind, id, held: held.state, teller, state });
  if (settledTerms(held, fact) !== undefined) return undefined;
  const settled = readTerms(held.settled_terms ?? "");
  if (joinTerms(settled, fact)) return say.booked_otherwise({ kind, id, teller });
  return say.terms_differ({ kind, id, held: describeTerms(settled), teller, terms: describeTerms(fact) });
}

/** Field by field: V8 stores an object that is merged from this many as a dictionary, which makes every later copy slow. */
function firstSeen(fact: Fact, event_seq: number, before_start: Position | null): Tracked {
  return {
    lifecycle: fact.lifecycle,
    kind: fact.kind,
    id: fact.id,
    state: fact.state,
    occurred_at: fact.occurred_at,
    is_correction: fact.is_correction,
    parent_id: fact.parent_id,
    amount: fact.amount,
    currency: fact.currency,
    fee: fact.fee,
    account_id: fact.account_id,
    purpose: fact.purpose,
    external_id: fact.external_id,
    reference: fact.reference,
    counterparty_name: fact.counterparty_name,
    counterparty_document: fact.counterparty_document,
    description: fact.description,
    legs: fact.legs,
    first_seq: event_seq,
    event_seq,
    seen_states: fact.state,
    settled_terms: isSettled(fact) ? writeTerms(termsOf(fact)) : null,
    before_start,
    times_posted: 0,
    is_posted: false,
    is_rejected: false,
    repeats: null,
    is_voided: false,
    totals: fact.kind === "payment" ? [] : null,
    history: undefined,
  };
}

/** Takes one fact into one resource. The result depends on the set of facts taken, and not on their order. */
export function advance(held: Resource | undefined, fact: Fact, eventSeq: number, booksStart: Instant | null): Step {
  const before_start = greatestBeforeStart(held?.before_start ?? null, fact, booksStart);
  if (!held) return { outcome: "applied", resource: firstSeen(fact, eventSeq, before_start) };
  if (held.is_voided) {
    const { first_seq, times_posted, is_rejected } = held;
    const resource = { ...firstSeen(fact, eventSeq, before_start), first_seq, times_posted, is_rejected };
    return { outcome: "applied", resource };
  }

  const conflict = conflictOf(held, fact);
  if (conflict) return { outcome: "conflict", reason: conflict };

  const settled_terms = settledTerms(held, fact) ?? null;
  const seen_states = [...new Set([...held.seen_states.split(" "), fact.state])].sort().join(" ");
  const remembered = { ...held, seen_states, settled_terms, before_start };
  const isGreater =
    (comparePositions(fact.lifecycle, fact, held) || compareText(writeTerms(fact), writeTerms(held))) > 0;
  const resource = isGreater
    ? { ...remembered, ...fact, ...labelsOf(fact, held) }
    : { ...remembered, ...labelsOf(held, fact) };

  if (held.legs) resource.legs = held.legs;
  if (settled_terms) resource.account_id ??= readTerms(settled_terms).account_id;

  const isRepeat = fact.state === held.state;
  if (isGreater && !(isRepeat && joinTerms(fact, held))) {
    return { outcome: "applied", resource: { ...resource, event_seq: eventSeq } };
  }
  const about = { kind: fact.kind, id: fact.id, held: held.state, state: fact.state };
  return { outcome: "stale", resource, reason: (isRepeat ? say.state_repeated : say.state_regressed)(about) };
}
