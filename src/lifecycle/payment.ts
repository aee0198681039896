import { type Instant, later } from "../platform/values/instant.ts";
import { labelsOf } from "./advance.ts";
import { compareText } from "./order.ts";
import { type Fact, isInOpeningBalance, isSettled, type Resource, type Total } from "./resource.ts";
import { readTerms } from "./terms.ts";

/** Which of a payment's sums a part is in, and with how much. A refund that is not in the books is in it with nothing. */
function shareOf(
  part: Resource,
): { sum: "captured" | "voided" | "refunded"; amount: bigint; currency: string } | undefined {
  if (!part.settled_terms || (part.kind !== "capture" && (part.kind !== "refund" || !isSettled(part))))
    return undefined;
  const { amount, currency } = isSettled(part) ? part : readTerms(part.settled_terms);
  if (!currency || amount === null || part.state === "superseded") return undefined;
  if (part.kind === "capture") return { sum: isSettled(part) ? "captured" : "voided", amount, currency };
  return { sum: "refunded", amount: part.is_posted || isInOpeningBalance(part) ? amount : 0n, currency };
}

function add(totals: readonly Total[], part: Resource | undefined, sign: bigint): readonly Total[] {
  const share = part && shareOf(part);
  if (!share) return totals;
  const { sum, amount, currency } = share;
  const first = `${part.kind}${part.occurred_at}${part.id}`;
  const old: Total = totals.find((total) => total.currency === currency) ?? {
    currency,
    captured: "0",
    refunded: "0",
    first,
  };
  const total = {
    ...old,
    [sum]: String(BigInt(old[sum] ?? 0) + sign * amount),
    first: first < old.first ? first : old.first,
  };
  return [...totals.filter((each) => each !== old), total].sort((a, b) => compareText(a.first, b.first));
}

/** A payment's totals after one of its captures or refunds has changed. */
export function withPart(totals: readonly Total[] | null, before: Resource | undefined, after: Resource): Total[] {
  return [...add(add(totals ?? [], before, -1n), after, 1n)];
}

export function totalsOf(parts: readonly Resource[]): Total[] {
  return parts.reduce<Total[]>(
    (totals, part) => (part.kind === "payment" ? totals : withPart(totals, undefined, part)),
    [],
  );
}

/**
 * What the payment's captures, less the refunds that count already, leave to be refunded. A voided capture counts, or a
 * refund would be posted only if it came before the void.
 */
export function refundable(totals: readonly Total[] | null | undefined, currency: string | null): bigint {
  const total = totals?.find((each) => each.currency === currency);
  return total ? BigInt(total.captured) + BigInt(total.voided ?? 0) - BigInt(total.refunded) : 0n;
}

/** The refund is as large as what an authorisation left uncaptured, and so may be only the release of that. */
export function mayBeRelease(refund: Resource, payment: Resource | undefined): boolean {
  if (payment?.purpose !== "authorization" || refund.purpose === "refund") return false;
  const captured = BigInt(payment.totals?.find(({ currency }) => currency === refund.currency)?.captured ?? 0);
  return captured > 0n && refund.amount === (payment.amount ?? 0n) - captured;
}

/** What a payment's own state says of one of its parts: a void takes every capture, and a lapsed authorisation has no refunds. */
export function impliedBy(payment: Resource | undefined, part: Resource): Fact | undefined {
  const state =
    part.kind === "capture" && payment?.state === "voided"
      ? "voided"
      : part.kind === "refund" && payment?.state === "canceled" && payment.purpose === "authorization" && "released";
  if (!state || !payment || (part.state === state && part.occurred_at >= payment.occurred_at)) return undefined;
  const { lifecycle, kind, id, amount, currency, fee, account_id } = part;
  const position = { state, occurred_at: payment.occurred_at, is_correction: false };
  return { lifecycle, kind, id, amount, currency, fee, account_id, ...position, ...labelsOf(part, part) };
}

/** A gateway may tell only how much of a payment has been captured so far. Such a capture's id ends in its moment. */
export const runningTotalId = (payment_id: string, amount: bigint, at: Instant): string =>
  `${payment_id} ${amount} ${at}`;

export const isRunningTotal = ({ kind, id, parent_id }: Pick<Fact, "kind" | "id" | "parent_id">): boolean =>
  kind === "capture" && id.startsWith(`${parent_id} `) && id.endsWith("Z");

/** The running totals among a payment's parts that a greater capture follows, each as it stands from that moment on. */
export function superseded<T extends Resource>(parts: readonly T[]): T[] {
  const totals = parts.filter((part) => part.purpose === "running_total");
  if (!totals.length) return [];
  const momentOf = (part: Resource) =>
    totals.includes(part as T) ? (part.id.split(" ").at(-1) ?? "") : part.occurred_at;
  const ascending = totals.sort((a, b) => Number((a.amount ?? 0n) - (b.amount ?? 0n)) || compareText(a.id, b.id));
  const finals = parts.filter((part) => part.kind === "capture" && !totals.includes(part));
  return ascending.flatMap((total, index) => {
    const [next] = [...ascending.slice(index + 1), ...finals].map(momentOf).sort();
    const occurred_at = next && later(next, momentOf(total));
    const isKnown = total.state === "superseded" && total.occurred_at === occurred_at;
    return !occurred_at || isKnown ? [] : { ...total, state: "superseded", occurred_at };
  });
}

export interface PaymentSummary {
  state: string;
  currency: string | null;
  captured: bigint;
  refunded: bigint;
}

/** A resource's state as people and apps are told it. */
export function shownState(resource: Resource): string {
  if (resource.is_voided) return "voided";
  return resource.kind === "payment" ? summaryOf(resource).state : resource.state;
}

/** A payment as people see it. Its totals are in the currency of its first capture. */
export function summaryOf(payment: Resource): PaymentSummary {
  const [total] = payment.totals ?? [];
  const captured = BigInt(total?.captured ?? 0);
  const refunded = BigInt(total?.refunded ?? 0);
  const refundState = refunded >= captured ? "refunded" : "partially_refunded";
  const state = refunded > 0n ? refundState : payment.state;
  return { state, currency: total?.currency ?? payment.currency, captured, refunded };
}
