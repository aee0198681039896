import type { Instant } from "../platform/values/instant.ts";
import { comparePositions, compareText } from "./order.ts";
import { type Fact, isSettled, type Position, type Resource } from "./resource.ts";
import { LIFECYCLES } from "./tables.ts";
import { joinTerms, readTerms, writeTerms } from "./terms.ts";

export type Step =
  | { outcome: "applied"; resource: Resource }
  | { outcome: "stale"; resource: Resource; reason: string }
  | { outcome: "conflict"; reason: string };

/** The terms on which the resource has settled, once this fact is counted. Undefined where the fact disagrees. */
function settledTerms({ settled_terms: known }: Resource, fact: Fact): string | null | undefined {
  if (!isSettled(fact)) return known;
  const said = writeTerms(fact);
  if (known === null || known === said) return said;
  const joined = joinTerms(readTerms(known), fact);
  return joined && writeTerms(joined);
}

function greatestBeforeStart(known: Position | null, fact: Fact, booksStart: Instant | null): Position | null {
  if (booksStart === null || fact.occurred_at >= booksStart) return known;
  if (known && comparePositions(fact.kind, fact, known) <= 0) return known;
  return { state: fact.state, occurred_at: fact.occurred_at, is_correction: fact.is_correction };
}

/** Any fact, even a late one, may be the only one that names the payer, the link or the user's reference. */
function labelsOf(first: Fact, second: Fact) {
  return {
    parent_id: first.parent_id ?? second.parent_id,
    external_id: first.external_id ?? second.external_id,
    reference: first.reference ?? second.reference,
    counterparty_name: first.counterparty_name ?? second.counterparty_name,
    counterparty_document: first.counterparty_document ?? second.counterparty_document,
  };
}

/** Takes one fact into one resource. The result depends on the set of facts taken, and not on their order. */
export function advance(held: Resource | undefined, fact: Fact, eventSeq: number, booksStart: Instant | null): Step {
  const before_start = greatestBeforeStart(held?.before_start ?? null, fact, booksStart);
  if (!held) {
    const memory = {
      first_seq: eventSeq,
      event_seq: eventSeq,
      seen_states: fact.state,
      settled_terms: isSettled(fact) ? writeTerms(fact) : null,
      before_start,
      times_posted: 0,
      is_posted: false,
      is_rejected: false,
      totals: fact.kind === "payment" ? [] : null,
    };
    return { outcome: "applied", resource: Object.assign(memory, fact) };
  }

  const name = `${fact.kind} ${fact.id}`;
  if (LIFECYCLES[fact.kind].isFixed && held.state !== fact.state)
    return { outcome: "conflict", reason: `${name} is a ${held.state}, and this event calls it a ${fact.state}` };
  const settled_terms = settledTerms(held, fact);
  if (settled_terms === undefined) {
    const reason = `${name} settled as ${held.settled_terms}, and this event says ${writeTerms(fact)} (in minor units)`;
    return { outcome: "conflict", reason };
  }

  const seen_states = [...new Set([...held.seen_states.split(" "), fact.state])].sort().join(" ");
  const remembered = { ...held, seen_states, settled_terms, before_start };
  const isGreater = (comparePositions(fact.kind, fact, held) || compareText(writeTerms(fact), writeTerms(held))) > 0;
  const resource = isGreater
    ? { ...remembered, ...fact, ...labelsOf(fact, held) }
    : { ...remembered, ...labelsOf(held, fact) };

  if (settled_terms) resource.account_id ??= readTerms(settled_terms).account_id;

  const isRepeat = fact.state === held.state;
  if (isGreater && !(isRepeat && joinTerms(fact, held))) {
    return { outcome: "applied", resource: { ...resource, event_seq: eventSeq } };
  }
  const reason = isRepeat
    ? `${name} is already ${held.state}; ${fact.state} again changes nothing`
    : `${name} is already ${held.state}, and does not go back to ${fact.state}`;
  return { outcome: "stale", resource, reason };
}
