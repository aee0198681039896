import { loadPayouts, payoutTaker } from "../../ledger/allocation/payouts-in-transit.ts";
import { hasWords } from "../../ledger/allocation/rules.ts";
import { isGatewayAccount } from "../../ledger/cash.ts";
import { isUnder } from "../../ledger/chart.ts";
import type { Books } from "../../merchants/books/write.ts";
import { endOf, startOf } from "../../platform/values/calendar.ts";
import { IN_TRANSIT } from "../../providers/settlement.ts";
import type { Item, Statement } from "./schema.ts";

/**
 * Gives a function that has the account from which a line's money came, if the line is a gateway's deposit: one of the amount
 * of a payout in transit, or one that names a gateway. Each payout accounts for one line.
 */
export async function gatewayDepositFinder(
  { tx, merchant }: Books,
  statement: Statement,
): Promise<(line: Item) => string | undefined> {
  const { time_zone, posting_rules } = merchant;
  const { account, currency, first_day, last_day } = statement;
  if (!isUnder(account, "assets") || isGatewayAccount(merchant, account)) return () => undefined;
  const payouts = await loadPayouts(tx, merchant, {
    from: startOf(first_day, time_zone),
    to: endOf(last_day, time_zone),
  });
  const take = payoutTaker(payouts.filter(({ deposit }) => !deposit));
  return ({ amount, day, description }) => {
    if (!amount || amount < 0n) return undefined;
    if (take({ amount, currency, at: startOf(day, time_zone) })) return IN_TRANSIT;
    return posting_rules.find((rule) => rule.is_default && rule.description && hasWords(description, rule.description))
      ?.account;
  };
}
