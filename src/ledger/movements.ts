import { compareText } from "../lifecycle/order.ts";
import { type Fact, flowOf, type Leg } from "../lifecycle/resource.ts";
import { BALANCE } from "../providers/settlement.ts";
import { cashAccount } from "./chart.ts";

export interface Posting {
  account: string;
  direction: "debit" | "credit";
  amount: bigint;
  currency: string;
  /** Only a manual journal's posting has a third party of its own. */
  counterparty_name?: string | null | undefined;
  counterparty_document?: string | null | undefined;
}

export const FEES = "expenses:fees";

/** A part of the side opposite cash: a credit, or below zero a debit. */
export interface Share {
  account: string;
  amount: bigint;
}

export const UNAPPLIED = "liabilities:unapplied";

/** What a movement credits to the side opposite cash. */
export const signedAmountOf = (fact: Fact): bigint => (flowOf(fact) === "in" ? 1n : -1n) * (fact.amount ?? 0n);

export const postingOf = ({ account, amount }: Share, currency: string): Posting =>
  amount > 0n
    ? { account, direction: "credit", amount, currency }
    : { account, direction: "debit", amount: -amount, currency };

function postingsOfLegs(source: string, legs: readonly Leg[], currency: string): Posting[] {
  const postings = legs
    .filter(({ amount }) => amount)
    .map((leg) =>
      postingOf({ account: "own" in leg ? cashAccount(source, leg.own) : leg.account, amount: -leg.amount }, currency),
    );
  return postings.sort((a, b) => compareText(b.direction, a.direction));
}

/** The postings of a settled movement, debits first. `sharesIn` relies on their order. */
export function postingsOf(source: string, fact: Fact, shares: readonly Share[]): Posting[] {
  const { amount, currency, fee } = fact;
  if (amount === null || currency === null) throw new Error(`${fact.kind} ${fact.id} settled without an amount`);
  if (fact.legs) return postingsOfLegs(source, fact.legs, currency);
  const cash = cashAccount(source, fact.account_id);
  const own =
    flowOf(fact) === "in"
      ? [{ account: cash, amount: fee - amount }, { account: FEES, amount: -fee }, ...shares]
      : [...shares, { account: cash, amount }];
  return own.filter((share) => share.amount).map((share) => postingOf(share, currency));
}

/** The way back: the side opposite cash, from the lines of a movement's journal in their first order. */
export function sharesIn(fact: Fact, lines: readonly Share[]): Share[] {
  const { amount, fee } = fact;
  if (fact.kind === "settlement") {
    // Its gross amount's line is the last of its side.
    const isGross = (line: Share) =>
      !line.account.endsWith(`:${BALANCE}`) && (line.amount === amount || -line.amount === amount);
    return lines.filter(isGross).slice(-1);
  }
  return flowOf(fact) === "in" ? lines.slice(Number(amount !== fee) + Number(fee > 0n)) : lines.slice(0, -1);
}

export function mirror(postings: readonly Posting[]): Posting[] {
  return postings
    .map((posting): Posting => ({ ...posting, direction: posting.direction === "debit" ? "credit" : "debit" }))
    .reverse();
}
