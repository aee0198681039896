import { type Message, moneyOf } from "../platform/values/message.ts";
import { say } from "./messages.ts";
import type { Resource } from "./resource.ts";
import { readTerms } from "./terms.ts";

const ONE_TRY = [["captured"], ["failed", "canceled"]] as const;

function exclusiveStates({ kind, id, lifecycle, purpose, seen_states }: Resource): Message | undefined {
  const sides = kind === "payment" && purpose ? ONE_TRY : lifecycle.exclusive;
  if (!sides || !seen_states.includes(" ")) return undefined;
  const seen = seen_states.split(" ");
  const [one, other] = sides.map((side) => side.find((state) => seen.includes(state)));
  return one && other ? say.states_contradict({ kind, id, one, other }) : undefined;
}

function voidedAndRefunded({ kind, id, totals }: Resource): Message | undefined {
  const isBoth = totals?.some(({ voided, captured, refunded }) => voided && BigInt(refunded) > BigInt(captured));
  return isBoth ? say.states_contradict({ kind, id, one: "voided", other: "refunded" }) : undefined;
}

/** A void or a win takes all of the money back, though it may name less. A payment's void may name all that was authorised. */
function undoneInPart(resource: Resource): Message | undefined {
  const { kind, id, state, amount, currency, totals, settled_terms } = resource;
  if ((state !== "voided" && state !== "won") || !amount || !currency) return undefined;
  const voided = BigInt(totals?.find((total) => total.currency === currency)?.voided ?? 0);
  const settled = kind === "payment" ? voided : (readTerms(settled_terms ?? "").amount ?? 0n);
  if (amount >= settled) return undefined;
  return say.undone_for_other_amount({
    kind,
    id,
    state,
    settled: moneyOf(settled, currency),
    amount: moneyOf(amount, currency),
  });
}

/** Why what was reported of a resource cannot all be true, or cannot be posted as it was told. */
export function contradictionIn(resource: Resource | undefined): Message | undefined {
  return resource && (voidedAndRefunded(resource) ?? exclusiveStates(resource) ?? undoneInPart(resource));
}
