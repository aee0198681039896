import type { Instant } from "../values/instant.ts";
import { comparePositions, compareText } from "./order.ts";
import { type Fact, isSettled, type Position, type Resource } from "./resource.ts";
import { LIFECYCLES } from "./tables.ts";

export type Step =
  | { outcome: "applied"; resource: Resource }
  | { outcome: "stale"; resource: Resource; reason: string }
  | { outcome: "conflict"; reason: string };

/** Stored, and compared with later facts, so its wording must never change. */
function termsOf({ amount, currency, fee, account_id, parent_id }: Fact): string {
  const details = `${fee ? `, fee ${fee}` : ""}${account_id ? `, account ${account_id}` : ""}`;
  return `${amount} ${currency}${details}${parent_id ? `, part of ${parent_id}` : ""}`;
}

function conflictOf(held: Resource, fact: Fact): string | undefined {
  if (LIFECYCLES[fact.kind].isFixed && held.state !== fact.state) {
    return `${fact.kind} ${fact.id} is a ${held.state}, and this event calls it a ${fact.state}`;
  }
  if (!isSettled(fact) || held.settled_terms === null || held.settled_terms === termsOf(fact)) return undefined;
  return `${fact.kind} ${fact.id} settled as ${held.settled_terms}, and this event says ${termsOf(fact)} (in minor units)`;
}

function greatestBeforeStart(known: Position | null, fact: Fact, booksStart: Instant | null): Position | null {
  if (booksStart === null || fact.occurred_at >= booksStart) return known;
  if (known && comparePositions(fact.kind, fact, known) <= 0) return known;
  return { state: fact.state, occurred_at: fact.occurred_at, is_correction: fact.is_correction };
}

/** Any fact, even a late one, may be the only one that names the payer or the user's reference. */
function labelsOf(first: Fact, second: Fact) {
  return {
    external_id: first.external_id ?? second.external_id,
    reference: first.reference ?? second.reference,
    counterparty_name: first.counterparty_name ?? second.counterparty_name,
    counterparty_document: first.counterparty_document ?? second.counterparty_document,
  };
}

/** Takes one fact into one resource. The result depends on the set of facts taken, and not on their order. */
export function advance(held: Resource | undefined, fact: Fact, eventSeq: number, booksStart: Instant | null): Step {
  const settled_terms = held?.settled_terms ?? (isSettled(fact) ? termsOf(fact) : null);
  const before_start = greatestBeforeStart(held?.before_start ?? null, fact, booksStart);
  if (!held) {
    const memory = {
      first_seq: eventSeq,
      event_seq: eventSeq,
      seen_states: fact.state,
      settled_terms,
      before_start,
      times_posted: 0,
      is_posted: false,
    };
    return { outcome: "applied", resource: Object.assign(memory, fact) };
  }

  const conflict = conflictOf(held, fact);
  if (conflict) return { outcome: "conflict", reason: conflict };

  const seen_states = [...new Set([...held.seen_states.split(" "), fact.state])].sort().join(" ");
  const remembered = { ...held, seen_states, settled_terms, before_start };
  const isGreater = (comparePositions(fact.kind, fact, held) || compareText(termsOf(fact), termsOf(held))) > 0;
  const resource = isGreater
    ? { ...remembered, ...fact, ...labelsOf(fact, held) }
    : { ...remembered, ...labelsOf(held, fact) };

  const isRepeat = fact.state === held.state;
  if (isGreater && !(isRepeat && termsOf(fact) === termsOf(held))) {
    return { outcome: "applied", resource: { ...resource, event_seq: eventSeq } };
  }
  const reason = isRepeat
    ? `${fact.kind} ${fact.id} is already ${held.state}; ${fact.state} again changes nothing`
    : `${fact.kind} ${fact.id} is already ${held.state}, and does not go back to ${fact.state}`;
  return { outcome: "stale", resource, reason };
}
