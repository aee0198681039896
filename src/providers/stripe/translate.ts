import { z } from "zod";
import { type Fact, isSettled } from "../../lifecycle/resource.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { folded } from "../../platform/values/text.ts";
import { fact, inner, invalid, label, reading } from "../fields.ts";
import { capturedSoFar, chargebackIn, paymentIn, refundIn, sale, unixTimeInput } from "../gateway.ts";
import { lacksText, openJson } from "../json-body.ts";
// An event is read by its object and not by its type, since several types tell of the same money.
import { say as sayOfAny } from "../messages.ts";
import type { Envelope, Facts, Opened, Part, SourceSettings, Translation } from "../provider.ts";
import { BALANCE, CLEARING, toConversion, toSettlement } from "../settlement.ts";
import { commandIn, referenceKeyOf } from "./commands.ts";
import { CATEGORIES, FIRST_CATEGORIES, KNOWS_CATEGORY, STRIPE_KINDS } from "./kinds.ts";
import { say } from "./messages.ts";
import {
  canceledIntentInput,
  chargeInput,
  disputeInput,
  payoutInput,
  refundInput,
  transactionInput,
} from "./objects.ts";

interface Context {
  type: string;
  /** When the object was seen to be so. An undoing is dated by it, and nearly all else by the object's own `created`. */
  seen_at: Instant | undefined;
  /** When the charge was captured, where the event is the one that tells. */
  captured_at?: Instant | undefined;
  reference_key: string;
}

const referenceIn = (raw: unknown, { reference_key }: Context): string | null =>
  label(inner(raw, "metadata"), reference_key);

const partsOf = (translation: Translation): Part[] =>
  translation.outcome === "facts"
    ? [{ facts: translation.facts, warning: translation.warning }, ...(translation.parts ?? [])]
    : [];

function refundOf(
  { id, amount, currency, created, status, charge, payment_intent }: z.output<typeof refundInput>,
  raw: unknown,
  context: Context,
): Facts {
  const occurred_at = (status === "failed" && context.seen_at) || created;
  return refundIn(status, charge ?? payment_intent ?? id, {
    id,
    amount,
    currency,
    occurred_at,
    external_id: commandIn(raw),
    reference: referenceIn(raw, context),
  });
}

const refund = reading(refundInput, refundOf);

/** An ordinary charge's transaction follows it by moments. */
const AT_ONCE_MS = 60_000;

const laterCapture = (created: Instant, { captured_at }: Context): Instant | undefined =>
  captured_at && Date.parse(captured_at) - Date.parse(created) > AT_ONCE_MS ? captured_at : undefined;

const charge = reading(chargeInput, (data, raw, context: Context) => {
  const { id, amount, amount_captured = amount, amount_refunded = 0n, currency, created, status } = data;
  const payer = inner(raw, "billing_details");
  const fields = {
    id,
    amount,
    currency,
    occurred_at: created,
    purpose: "authorization",
    external_id: commandIn(raw),
    reference: referenceIn(raw, context),
    counterparty_name: label(payer, "name"),
    counterparty_document: label(payer, "tax_id"),
  } as const;
  // A bank debit shows `captured` while it is still pending.
  if (status !== "authorized") return paymentIn(status, fields);
  const key = !fields.reference && label(raw, "payment_intent");
  const link = key ? { key, payment_id: id } : undefined;
  // With multicapture, `captured` is false until the last part. An answer of the API does not say when a part was taken.
  if (!data.captured && data.amount_captured && context.seen_at)
    return { outcome: "facts", facts: capturedSoFar(fields, data.amount_captured, context.seen_at), link };
  if (!data.captured || !amount_captured) {
    const hasLapsed = context.type === "charge.expired" || (data.refunded && !data.amount_captured) || data.captured;
    return hasLapsed
      ? paymentIn("canceled", { ...fields, occurred_at: context.seen_at ?? created })
      : paymentIn("authorized", fields);
  }
  const refunds = data.refunds?.data ?? [];
  const parts = refunds.map((each) => ({ facts: refundOf({ ...each, charge: id }, null, context) }));
  const listed = refunds.reduce((sum, each) => sum + (each.status === "failed" ? 0n : each.amount), 0n);
  return {
    outcome: "facts",
    facts: sale(fields, amount_captured, laterCapture(created, context)),
    parts,
    link,
    fetch: amount_refunded > listed ? { id, refunded: amount_refunded, as_of: context.seen_at } : undefined,
  };
});

function settlementOf(row: z.output<typeof transactionInput>, categories = CATEGORIES): Part | undefined {
  const { id, currency, amount, fee, reporting_category, balance_type } = row;
  const part = toSettlement({
    id,
    parent_id: row.source ?? null,
    occurred_at: row.created,
    currency,
    type_name: reporting_category,
    type: Object.hasOwn(categories, folded(reporting_category)) ? categories[folded(reporting_category)] : undefined,
    gross: amount,
    deductions: { fee },
    accounts: { balance: !balance_type || balance_type === "payments" ? BALANCE : balance_type },
  });
  return part && { ...part, warning: part.warning ?? (row.net === amount - fee ? undefined : say.net_differs({ id })) };
}

const DISPUTE_STATES: [RegExp, string][] = [
  [/^(warning_closed|prevented)$/, "closed"],
  [/^warning_/, "inquiry"],
  [/^won$/, "won"],
  [/^lost$/, "lost"],
];

const dispute = reading(
  disputeInput,
  ({ id, amount, currency, created, status, ...data }, _raw, { seen_at }: Context) => {
    const [, state = "opened"] = DISPUTE_STATES.find(([pattern]) => pattern.test(status)) ?? [];
    const occurred_at = (state !== "opened" && state !== "inquiry" && seen_at) || created;
    return {
      outcome: "facts",
      facts: chargebackIn(state, data.charge, { id, amount, currency, occurred_at }),
      parts: data.balance_transactions.flatMap((row) => settlementOf(row) ?? []),
    };
  },
);

const payout = reading(payoutInput, ({ id, amount, currency, created, status: state }, raw, context: Context) => {
  const lifecycle = STRIPE_KINDS.lifecycles[amount < 0n ? "bank_debit" : "payout"];
  const occurred_at = (!isSettled({ lifecycle, state }) && context.seen_at) || created;
  return [
    fact({
      lifecycle,
      id,
      state,
      occurred_at,
      amount: amount < 0n ? -amount : amount,
      currency,
      account_id: CLEARING,
      reference: referenceIn(raw, context),
    }),
  ];
});

/** Only a refund's transaction tells a real refund from the release of an authorisation. */
function withCategory(part: Part, category: string): Part {
  const [first, ...implied] = part.facts;
  if (first.kind !== "refund") return part;
  if (category === "partial_capture_reversal") return { facts: [{ ...first, state: "released" }, ...implied] };
  return { facts: [{ ...first, purpose: "refund", is_correction: true }, ...implied] };
}

/**
 * Where a sale or a refund was settled in another currency. The settled side is keyed by the transaction and the charged
 * side by its source, so that a charge with several transactions leaves clearing once.
 */
function conversionsOf(row: z.output<typeof transactionInput>, source: Fact | undefined): Part[] {
  const { id, currency, amount, created: occurred_at, reporting_category: category } = row;
  if (
    !source?.currency ||
    source.currency === currency ||
    !amount ||
    !/^(charge|refund|partial_capture)/.test(category)
  )
    return [];
  const settled = toConversion({ id, parent_id: source.id, occurred_at, currency, amount });
  const sign = { charge: -1n, charge_failure: 1n, refund: 1n, refund_failure: -1n }[category];
  if (!sign || !source.amount) return [settled];
  return [
    settled,
    toConversion({
      id: `${category}:${source.id}`,
      parent_id: source.id,
      occurred_at,
      currency: source.currency,
      amount: sign * source.amount,
    }),
  ];
}

const transaction = reading(transactionInput, (row, raw, context: Context) => {
  const own = settlementOf(row, inner(raw, KNOWS_CATEGORY) ? CATEGORIES : FIRST_CATEGORIES);
  const isUndoing = /_(failure|reversal)$/.test(row.reporting_category);
  const source = translateObject(inner(raw, "source"), {
    ...context,
    seen_at: isUndoing ? row.created : undefined,
    captured_at: row.reporting_category === "charge" ? row.created : undefined,
  });
  if (source.outcome === "invalid") return source;
  if (!own) return { outcome: "ignored", reason: sayOfAny.moves_no_money({ type: row.id }) };
  const [head, ...others] = partsOf(source);
  const parts = head
    ? [withCategory(head, row.reporting_category), ...others, ...conversionsOf(row, head.facts[0])]
    : [];
  return { outcome: "facts", ...own, parts, link: source.link };
});

/** In newer versions, nothing else tells that an authorisation was given up. */
function intent(raw: unknown, { type, seen_at }: Context): Translation {
  const id = canceledIntentInput.safeParse(raw).data?.latest_charge;
  const occurred_at = seen_at ?? unixTimeInput.safeParse(inner(raw, "canceled_at")).data;
  if (!id || !occurred_at) return { outcome: "ignored", reason: say.told_by_others({ type }) };
  return { outcome: "facts", facts: paymentIn("canceled", { id, occurred_at, purpose: "authorization" }) };
}

/** What a Checkout Session was given never reaches its charge. Both name the payment intent. */
function session(raw: unknown, context: Context): Translation {
  const key = label(raw, "payment_intent");
  const reference = referenceIn(raw, context) ?? label(raw, "client_reference_id");
  const link = key && reference ? { key, reference } : undefined;
  return { outcome: "ignored", reason: say.told_by_others({ type: context.type }), link };
}

const READERS = new Map(
  Object.entries({
    charge,
    refund,
    dispute,
    payout,
    balance_transaction: transaction,
    payment_intent: intent,
    "checkout.session": session,
  }),
);

function translateObject(raw: unknown, context: Context): Translation {
  const read = READERS.get(label(raw, "object") ?? "");
  return read ? read(raw, context) : { outcome: "ignored", reason: say.told_by_others({ type: context.type }) };
}

/** `pending_webhooks` is a live counter, and so no part of the content. */
export const openStripe = (body: Uint8Array): Opened =>
  openJson(
    body,
    ({ pending_webhooks: _counter, ...content }) =>
      typeof content.type === "string"
        ? { type: content.type, data: inner(content.data, "object"), timestamp: content.created, content }
        : lacksText("type"),
    "id",
  );

export function translateStripe(
  { type, data, timestamp, content, is_answer }: Envelope,
  { settings }: SourceSettings,
): Translation {
  const reference_key = referenceKeyOf(settings);
  if (is_answer) return translateObject(data, { type, seen_at: undefined, reference_key });
  const account = label(content, "account");
  if (account) return { outcome: "ignored", reason: say.of_connected_account({ account }) };
  if (label(content, "object") === "v2.core.event") return { outcome: "ignored", reason: say.thin_event() };
  const envelope = z
    .object({ created: unixTimeInput, livemode: z.boolean() })
    .safeParse({ created: timestamp, livemode: inner(content, "livemode") });
  if (!envelope.success) return invalid(envelope.error, "event");
  const mode = envelope.data.livemode ? "live" : "test";
  if (!label(data, "object") && /^(charge|refund|payout)\./.test(type))
    return { outcome: "invalid", reason: lacksText("data.object.object"), mode };
  const seen_at = envelope.data.created;
  const captured_at = type === "charge.captured" ? seen_at : undefined;
  return { ...translateObject(data, { type, seen_at, captured_at, reference_key }), mode };
}
