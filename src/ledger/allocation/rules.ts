import { type Fact, referenceOf } from "../../lifecycle/resource.ts";
import type { PostingRule } from "../../merchants/merchant.ts";
import { ERASED, folded } from "../../platform/values/text.ts";
import { isCommandId } from "../../providers/command-ids.ts";
import { isUnder } from "../chart.ts";
import { FEES, UNAPPLIED } from "../movements.ts";

const BY_PURPOSE: Partial<Record<string, string>> = { card: "expenses:cards", fee: FEES, payout: "expenses:payouts" };

export const hasWords = (text: string | null, words: string): boolean =>
  text !== null && ` ${folded(text)} `.includes(` ${folded(words)} `);

/** A document without its dots, its spaces and a NIT's check digit. */
export const digitsOf = (document: string | null): string | undefined => document?.replace(/-\d$|[.\s]/g, "");

export interface Circumstances {
  source: string;
  /** The payment that the movement is part of, whose reference it has where it lacks its own. */
  payment?: Fact | undefined;
  /** It counts towards an expected payment, and so is a sale whatever its rail. */
  is_expected?: boolean;
  brings_payout?: boolean;
  /** The account that it is in. A rule that put it there still holds once the name or the text that it met is erased. */
  booked_to?: string | undefined;
}

/** A gateway's refund that a command made. Its own reference names the refund, and says nothing of whose money it is. */
export const isCommandedRefund = ({ kind, external_id, reference }: Fact): boolean =>
  kind === "refund" && (isCommandId(reference) || isCommandId(external_id));

function isMet(
  rule: PostingRule,
  fact: Fact,
  { source, payment, booked_to, brings_payout, is_expected }: Circumstances,
): boolean {
  const {
    kind = fact.kind,
    source: from = source,
    provider_account = fact.account_id,
    reference_prefix: prefix,
    counterparty,
    description,
  } = rule;
  const { counterparty_name: name, counterparty_document: document } = fact;
  const labelled = payment && (referenceOf(fact) === null || isCommandedRefund(fact)) ? payment : fact;
  const isBooked = booked_to === rule.account;
  return (
    (rule.kind !== undefined || !fact.lifecycle.isMerchantsOwn) &&
    (rule.iva === undefined || Boolean(fact.lifecycle.isSale || fact.kind === "refund" || is_expected)) &&
    kind === fact.kind &&
    from === source &&
    provider_account === fact.account_id &&
    (prefix === undefined || [referenceOf(labelled), labelled.reference].some((text) => text?.startsWith(prefix))) &&
    (counterparty === undefined ||
      hasWords(name, counterparty) ||
      digitsOf(document) === digitsOf(counterparty) ||
      (isBooked && (name === null || name === ERASED))) &&
    (!rule.brings_payout || brings_payout === true) &&
    (description === undefined || hasWords(fact.description, description) || (isBooked && fact.description === ERASED))
  );
}

/** A rule for all deposits was not written with a gateway's in mind, unless it keeps them among the assets. */
const outranksDefaults = ({ counterparty, description, reference_prefix, account }: PostingRule): boolean =>
  Boolean(counterparty ?? description ?? reference_prefix) || isUnder(account, "assets");

/** The account opposite cash, by the first rule that is met or else by the movement's kind. */
export function otherAccountOf(fact: Fact, rules: readonly PostingRule[], circumstances: Circumstances): string {
  if (fact.purpose === "tip") return "liabilities:tips";
  const account = fact.lifecycle.account ?? BY_PURPOSE[fact.purpose ?? ""] ?? UNAPPLIED;
  const own = rules.find((rule) => !rule.is_default && isMet(rule, fact, circumstances));
  const isDecided = circumstances.is_expected || (own && outranksDefaults(own));
  const byDefault = isDecided ? undefined : rules.find((rule) => rule.is_default && isMet(rule, fact, circumstances));
  return (byDefault ?? own)?.account ?? (circumstances.is_expected && account === UNAPPLIED ? "income:sales" : account);
}

/** The percent of IVA in a sale, by the first rule that is met. A rule for captures also gives that of their refunds. */
export function ivaRateOf(fact: Fact, rules: readonly PostingRule[], circumstances: Circumstances): number | undefined {
  const forThis = (rule: PostingRule) =>
    fact.kind === "refund" && rule.kind === "capture" ? { ...rule, kind: fact.kind } : rule;
  return rules.find(
    (rule) =>
      !rule.is_default &&
      (fact.kind !== "refund" || rule.kind !== "refund" || rule.iva !== undefined) &&
      isMet(forThis(rule), fact, circumstances),
  )?.iva;
}
