import type { Fact } from "../lifecycle/resource.ts";
import { PROVIDERS } from "../providers/all.ts";
import { labelsOfReference } from "../providers/command-ids.ts";
import { sale } from "../providers/gateway.ts";
import { factsEvent } from "../providers/own-events.ts";
import { CLEARING } from "../providers/settlement.ts";
import type { Merchant, Source } from "./merchant.ts";
/** The sources whose money a processor holds before it pays it out: the gateways, and any sender of payment events. */
export const settlingSources = ({ sources }: Merchant): Source[] =>
  [...sources.values()].filter(({ provider }) => PROVIDERS[provider].gateway || !PROVIDERS[provider].api);

/** The id of the account that a source's sales go to. Payment events name none. */
export const clearingOf = ({ provider }: Source): string | null => (PROVIDERS[provider].gateway ? CLEARING : null);

/** The event of a sale that only a report tells of. */
export function saleEvent(
  source: Source,
  { reference, ...fields }: Pick<Fact, "id" | "amount" | "currency" | "occurred_at" | "reference">,
): Buffer {
  const facts = sale({ ...fields, ...labelsOfReference(reference) });
  for (const each of facts) each.account_id = clearingOf(source);
  return factsEvent({ facts });
}
