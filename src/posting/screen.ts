import type { Fact, Resource } from "../lifecycle/resource.ts";
import { toInstant } from "../platform/values/instant.ts";
import { isDotSegment } from "../platform/values/text.ts";

/** More than any time zone written as UTC by mistake. */
export const MAX_AHEAD_MS = 24 * 3_600_000;

/** How far a provider's time is ahead of a delivery, if that is too far. `received_at` is as the database spells it. */
export function aheadOf(occurred_at: string, received_at: string): string | undefined {
  // Nearly every event ends here, without the cost of reading its times.
  if (occurred_at.slice(0, 10) < received_at.slice(0, 10)) return undefined;
  const delivered_at = toInstant(received_at);
  if (Date.parse(occurred_at) - Date.parse(delivered_at) <= MAX_AHEAD_MS) return undefined;
  return `${occurred_at.slice(0, 19)}Z, which is over a day ahead of the delivery at ${delivered_at.slice(0, 19)}Z`;
}

/** Why an event that can be read must not be taken all the same. `heldOf` gives what the books have of a fact's resource. */
export function objectionToFacts(
  facts: readonly Fact[],
  received_at: string,
  heldOf: (fact: Fact) => Resource | undefined,
): string | undefined {
  for (const fact of facts) {
    const ahead = aheadOf(fact.occurred_at, received_at);
    if (ahead) return `it dates ${fact.kind} ${fact.id} ${ahead}`;
    if (isDotSegment(fact.id) && !heldOf(fact))
      return `the id of its ${fact.kind} is "${fact.id}", which no URL can name`;
  }
  return undefined;
}
