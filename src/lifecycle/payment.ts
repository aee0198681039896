import { compareText } from "./order.ts";
import { isInOpeningBalance, isSettled, type Resource, type Total } from "./resource.ts";

function add(totals: readonly Total[], part: Resource | undefined, sign: bigint): readonly Total[] {
  if (!part?.currency || !isSettled(part)) return totals;
  const { kind, currency } = part;
  const first = `${kind}${part.occurred_at}${part.id}`;
  const old = totals.find((total) => total.currency === currency) ?? { currency, captured: "0", refunded: "0", first };
  const counts = kind === "capture" || part.is_posted || isInOpeningBalance(part);
  const sum = kind === "capture" ? "captured" : "refunded";
  const total = {
    ...old,
    [sum]: String(BigInt(old[sum]) + (counts ? sign * (part.amount ?? 0n) : 0n)),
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

/** What the payment's captures, less the refunds that count already, leave to be refunded. */
export function refundable(totals: readonly Total[] | null | undefined, currency: string | null): bigint {
  const total = totals?.find((each) => each.currency === currency);
  return total ? BigInt(total.captured) - BigInt(total.refunded) : 0n;
}

export interface PaymentSummary {
  state: string;
  currency: string | null;
  captured: bigint;
  refunded: bigint;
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
