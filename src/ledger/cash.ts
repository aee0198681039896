// Which assets are money in a bank, and which are money that a gateway still has.
import type { Merchant } from "../merchants/merchant.ts";
import { settlingSources } from "../merchants/settling.ts";
import { IN_TRANSIT } from "../providers/settlement.ts";
import { isUnder } from "./chart.ts";

const BANKS = ["assets:bank", "assets:banks", "assets:banco", "assets:bancos"];
/** It is cash, and no bank reports on it. */
const TILLS = ["assets:cash", "assets:caja"];

/** The accounts under which gateways hold the merchant's money, or have it on its way to the bank. */
export const gatewayAccounts = (merchant: Merchant): string[] => [
  ...settlingSources(merchant).map(({ name }) => `assets:${name}`),
  IN_TRANSIT,
];

export const isGatewayAccount = (merchant: Merchant, account: string): boolean =>
  gatewayAccounts(merchant).some((root) => isUnder(account, root));

/** Leaves out each account that is under another of them. */
export const topmost = (accounts: readonly string[]): string[] =>
  [...new Set(accounts)].filter((account) => !accounts.some((other) => account.startsWith(`${other}:`)));

/** The accounts under which the merchant's cash is: at a source that is a bank, named so, or with a bank's statement. */
export function cashAccounts(merchant: Merchant, stated: readonly string[]): string[] {
  const named = [...[...merchant.sources.keys()].map((name) => `assets:${name}`), ...BANKS, ...TILLS, ...stated];
  return topmost(named.filter((account) => account.startsWith("assets:") && !isGatewayAccount(merchant, account)));
}

export const isNamedForBank = (account: string): boolean => BANKS.some((root) => isUnder(account, root));
