import { type Fact, flowOf, referenceOf } from "../lifecycle/resource.ts";
import { cashAccount } from "./chart.ts";

export interface Posting {
  account: string;
  direction: "debit" | "credit";
  amount: bigint;
  currency: string;
}

const FEES = "expenses:fees";
const BY_PURPOSE = { card: "expenses:cards", fee: FEES, payout: "expenses:payouts" };

/** Chooses the other account for the movements that meet all of its conditions. */
export interface PostingRule {
  kind?: string | undefined;
  source?: string | undefined;
  provider_account?: string | undefined;
  reference_prefix?: string | undefined;
  account: string;
}

export function otherAccountOf(source: string, fact: Fact, rules: readonly PostingRule[]): string {
  const rule = rules.find(
    ({ kind = fact.kind, source: from = source, provider_account = fact.account_id, reference_prefix: prefix }) =>
      kind === fact.kind &&
      from === source &&
      provider_account === fact.account_id &&
      (prefix === undefined || [referenceOf(fact), fact.reference].some((text) => text?.startsWith(prefix))),
  );
  return rule?.account ?? fact.lifecycle.account ?? (fact.purpose ? BY_PURPOSE[fact.purpose] : "liabilities:unapplied");
}

/** The postings of a settled movement, debits first. */
export function postingsOf(source: string, fact: Fact, otherAccount: string): Posting[] {
  const { amount, currency, fee } = fact;
  if (amount === null || currency === null) throw new Error(`${fact.kind} ${fact.id} settled without an amount`);
  const cash = cashAccount(source, fact.account_id);
  const [debited, credited] = flowOf(fact) === "in" ? [cash, otherAccount] : [otherAccount, cash];
  const postings: Posting[] = [
    { account: debited, direction: "debit", amount: amount - fee, currency },
    { account: FEES, direction: "debit", amount: fee, currency },
    { account: credited, direction: "credit", amount, currency },
  ];
  return postings.filter((posting) => posting.amount > 0n);
}

export function mirror(postings: readonly Posting[]): Posting[] {
  return postings
    .map(
      ({ account, direction, amount, currency }): Posting => ({
        account,
        direction: direction === "debit" ? "credit" : "debit",
        amount,
        currency,
      }),
    )
    .reverse();
}
