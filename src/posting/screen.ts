import type { Fact, Resource } from "../lifecycle/resource.ts";
import { toInstant } from "../platform/values/instant.ts";
import type { Message } from "../platform/values/message.ts";
import { isDotSegment } from "../platform/values/text.ts";
import { say } from "./messages.ts";

/** More than any time zone written as UTC by mistake. */
export const MAX_AHEAD_MS = 24 * 3_600_000;

/** How far a provider's time is ahead of a delivery, if that is too far. `received_at` is as the database spells it. */
export function aheadOf(occurred_at: string, received_at: string): Message | undefined {
  // Nearly every event ends here, without the cost of reading its times.
  if (occurred_at.slice(0, 10) < received_at.slice(0, 10)) return undefined;
  const delivered_at = toInstant(received_at);
  if (Date.parse(occurred_at) - Date.parse(delivered_at) <= MAX_AHEAD_MS) return undefined;
  return say.time_ahead({ time: occurred_at.slice(0, 19), delivered: delivered_at.slice(0, 19) });
}

/** Why an event that can be read must not be taken all the same. `heldOf` gives what the books have of a fact's resource. */
export function objectionToFacts(
  facts: readonly Fact[],
  received_at: string,
  heldOf: (fact: Fact) => Resource | undefined,
): Message | undefined {
  for (const fact of facts) {
    const ahead = aheadOf(fact.occurred_at, received_at);
    if (ahead) return say.dated_ahead({ kind: fact.kind, id: fact.id, ahead });
    if (isDotSegment(fact.id) && !heldOf(fact)) return say.id_is_dots({ kind: fact.kind, id: fact.id });
  }
  return undefined;
}
