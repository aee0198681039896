import { PROVIDERS } from "../providers/all.ts";
import { CLEARING } from "../providers/settlement.ts";
import type { Merchant, Source } from "./merchant.ts";
/** The sources whose money a processor holds before it pays it out: the gateways, and any sender of payment events. */
export const settlingSources = ({ sources }: Merchant): Source[] =>
  [...sources.values()].filter(({ provider }) => PROVIDERS[provider].gateway || !PROVIDERS[provider].api);

/** The id of the account that a source's sales go to. Payment events name none. */
export const clearingOf = ({ provider }: Source): string | null => (PROVIDERS[provider].gateway ? CLEARING : null);
