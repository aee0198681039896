import { compareText } from "../lifecycle/order.ts";
import { type Fact, flowOf, type Leg, referenceOf } from "../lifecycle/resource.ts";
import { folded } from "../platform/values/text.ts";
import { cashAccount } from "./chart.ts";

export interface Posting {
  account: string;
  direction: "debit" | "credit";
  amount: bigint;
  currency: string;
}

const FEES = "expenses:fees";
const BY_PURPOSE: Partial<Record<string, string>> = { card: "expenses:cards", fee: FEES, payout: "expenses:payouts" };

/** Chooses the other account for the movements that meet all of its conditions. */
export interface PostingRule {
  kind?: string | undefined;
  source?: string | undefined;
  provider_account?: string | undefined;
  reference_prefix?: string | undefined;
  /** Words in the other party's name, or their whole document. */
  counterparty?: string | undefined;
  /** Words in a deposit's description. */
  description?: string | undefined;
  account: string;
}

const hasWords = (text: string | null, words: string): boolean =>
  text !== null && ` ${folded(text)} `.includes(` ${folded(words)} `);

const digitsOf = (document: string | null): string | undefined => document?.replace(/-\d$|[.\s]/g, "");

function isMet(rule: PostingRule, source: string, fact: Fact): boolean {
  const {
    kind = fact.kind,
    source: from = source,
    provider_account = fact.account_id,
    reference_prefix: prefix,
    counterparty,
    description,
  } = rule;
  return (
    kind === fact.kind &&
    from === source &&
    provider_account === fact.account_id &&
    (prefix === undefined || [referenceOf(fact), fact.reference].some((text) => text?.startsWith(prefix))) &&
    (counterparty === undefined ||
      hasWords(fact.counterparty_name, counterparty) ||
      digitsOf(fact.counterparty_document) === digitsOf(counterparty)) &&
    (description === undefined || hasWords(fact.description, description))
  );
}

export function otherAccountOf(source: string, fact: Fact, rules: readonly PostingRule[]): string {
  const rule = rules.find((each) => (each.kind || !fact.lifecycle.isMerchantsOwn) && isMet(each, source, fact));
  return rule?.account ?? fact.lifecycle.account ?? BY_PURPOSE[fact.purpose ?? ""] ?? "liabilities:unapplied";
}

function postingsOfLegs(source: string, legs: readonly Leg[], currency: string): Posting[] {
  const postings = legs
    .filter(({ amount }) => amount)
    .map(
      (leg): Posting => ({
        account: "own" in leg ? cashAccount(source, leg.own) : leg.account,
        direction: leg.amount > 0n ? "debit" : "credit",
        amount: leg.amount > 0n ? leg.amount : -leg.amount,
        currency,
      }),
    );
  return postings.sort((a, b) => compareText(b.direction, a.direction));
}

/** The postings of a settled movement, debits first. */
export function postingsOf(source: string, fact: Fact, otherAccount: string): Posting[] {
  const { amount, currency, fee } = fact;
  if (amount === null || currency === null) throw new Error(`${fact.kind} ${fact.id} settled without an amount`);
  if (fact.legs) return postingsOfLegs(source, fact.legs, currency);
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
