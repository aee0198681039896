import { sha256 } from "../platform/values/json.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { say } from "./messages.ts";
import type { Fact } from "./resource.ts";

/** What a fact says of the money. An account or a parent that is null is not known, as in a row of Mono's lists. */
export type Terms = Pick<Fact, "amount" | "currency" | "fee" | "account_id" | "parent_id"> & {
  /** A digest of its legs, where it has any. */
  booking?: string | undefined;
};

export function termsOf(fact: Fact): Terms {
  const legs = fact.legs?.map((leg) => `${"own" in leg ? leg.own : leg.account} ${leg.amount}`).sort();
  return legs ? { ...fact, booking: sha256(legs.join()).slice(0, 12) } : fact;
}

/** Stored, and compared with later facts, so its wording must never change. */
export function writeTerms({ amount, currency, fee, booking, account_id, parent_id }: Terms): string {
  const details = `${fee ? `, fee ${fee}` : ""}${booking ? `, booked ${booking}` : ""}${account_id ? `, account ${account_id}` : ""}`;
  return `${amount} ${currency}${details}${parent_id ? `, part of ${parent_id}` : ""}`;
}

const WRITTEN = /^(\d+) (\w+)(?:, fee (-?\d+))?(?:, booked (\w+))?(?:, account (.+?))?(?:, part of (.+))?$/s;

/** The way back, for the terms of a settled fact. */
export function readTerms(text: string): Terms {
  const [, amount, currency = null, fee = "0", booking, account_id = null, parent_id = null] = WRITTEN.exec(text) ?? [];
  return {
    amount: amount ? BigInt(amount) : null,
    currency,
    fee: BigInt(fee),
    ...(booking && { booking }),
    account_id,
    parent_id,
  };
}

/** What two facts say together, or undefined where they disagree. */
export function joinTerms(a: Terms, b: Terms): Terms | undefined {
  const fits = (name: "account_id" | "parent_id") => a[name] === null || b[name] === null || a[name] === b[name];
  if (a.amount !== b.amount || a.currency !== b.currency || a.fee !== b.fee) return undefined;
  if (!fits("account_id") || !fits("parent_id") || (a.booking && b.booking && a.booking !== b.booking))
    return undefined;
  const { amount, currency, fee } = a;
  return {
    amount,
    currency,
    fee,
    booking: a.booking ?? b.booking,
    account_id: a.account_id ?? b.account_id,
    parent_id: a.parent_id ?? b.parent_id,
  };
}

export function describeTerms({ amount, currency, fee, account_id, parent_id }: Terms): Message {
  const money = (value: bigint | null) => moneyOf(value ?? 0n, currency ?? "");
  let terms = say.terms_alone({ amount: money(amount) });
  if (fee) terms = say.terms_with_fee({ terms, fee: money(fee) });
  if (account_id) terms = say.terms_with_account({ terms, account_id });
  return parent_id ? say.terms_with_parent({ terms, parent_id }) : terms;
}
