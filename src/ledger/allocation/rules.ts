import { type Fact, referenceOf } from "../../lifecycle/resource.ts";
import { folded } from "../../platform/values/text.ts";
import { ERASED } from "../../privacy/fields.ts";
import { FEES, UNAPPLIED } from "../movements.ts";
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

const BY_PURPOSE: Partial<Record<string, string>> = { card: "expenses:cards", fee: FEES, payout: "expenses:payouts" };

const hasWords = (text: string | null, words: string): boolean =>
  text !== null && ` ${folded(text)} `.includes(` ${folded(words)} `);

const digitsOf = (document: string | null): string | undefined => document?.replace(/-\d$|[.\s]/g, "");

export interface Circumstances {
  source: string;
  /** The payment that the movement is part of, whose reference it has where it lacks its own. */
  payment?: Fact | undefined;
  /** It counts towards an expected payment, and so is a sale whatever its rail. */
  is_expected?: boolean;
  /** The account that it is in. A rule that put it there still holds once the name or the text that it met is erased. */
  booked_to?: string | undefined;
}

function isMet(rule: PostingRule, fact: Fact, { source, payment, booked_to }: Circumstances): boolean {
  const {
    kind = fact.kind,
    source: from = source,
    provider_account = fact.account_id,
    reference_prefix: prefix,
    counterparty,
    description,
  } = rule;
  const { counterparty_name: name, counterparty_document: document } = fact;
  const labelled = referenceOf(fact) === null && payment ? payment : fact;
  const isGone = (text: string | null) => booked_to === rule.account && (text === null || text === ERASED);
  return (
    (rule.kind !== undefined || !fact.lifecycle.isMerchantsOwn) &&
    kind === fact.kind &&
    from === source &&
    provider_account === fact.account_id &&
    (prefix === undefined || [referenceOf(labelled), labelled.reference].some((text) => text?.startsWith(prefix))) &&
    (counterparty === undefined ||
      hasWords(name, counterparty) ||
      digitsOf(document) === digitsOf(counterparty) ||
      isGone(name)) &&
    (description === undefined || hasWords(fact.description, description) || isGone(fact.description))
  );
}

/** The account opposite cash, by the first rule that is met or else by the movement's kind. */
export function otherAccountOf(fact: Fact, rules: readonly PostingRule[], circumstances: Circumstances): string {
  const account = fact.lifecycle.account ?? BY_PURPOSE[fact.purpose ?? ""] ?? UNAPPLIED;
  return (
    rules.find((rule) => isMet(rule, fact, circumstances))?.account ??
    (circumstances.is_expected && account === UNAPPLIED ? "income:sales" : account)
  );
}
