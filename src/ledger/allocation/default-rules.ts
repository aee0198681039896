import type { PostingRule, Source } from "../../merchants/merchant.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { BALANCE, IN_TRANSIT } from "../../providers/settlement.ts";
import { cashAccount } from "../chart.ts";

/**
 * What holds with no settings: a gateway's deposit is its money arriving, and no new income. These are stored with the
 * merchant's own rules, so a movement stays under the defaults that it was posted under.
 */
export function defaultRulesFor(sources: Iterable<Pick<Source, "name" | "provider" | "settings">>): PostingRule[] {
  const byPayer = [...sources].flatMap(({ name, provider, settings }) => {
    const { payer_names = [], hidesPayouts = false } = PROVIDERS[provider].gateway ?? {};
    const account = hidesPayouts ? cashAccount(name, BALANCE) : IN_TRANSIT;
    return [...payer_names, ...((settings?.payer_names as string[] | undefined) ?? [])].flatMap((words) => [
      { counterparty: words, account },
      { description: words, account },
    ]);
  });
  return [{ brings_payout: true, account: IN_TRANSIT }, ...byPayer].map((rule) => ({
    kind: "deposit",
    ...rule,
    is_default: true,
  }));
}

/** False for the rules of versions 0.1 and 0.2. */
export const hasDefaults = (rules: readonly PostingRule[]): boolean => rules.some(({ is_default }) => is_default);
