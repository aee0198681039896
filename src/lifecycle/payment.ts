import { isSettled, isWaiting, type Resource } from "./resource.ts";

function total(family: readonly Resource[], kind: "capture" | "refund", currency: string | null): bigint {
  return family
    .filter((part) => part.kind === kind && part.currency === currency && isSettled(part))
    .filter((part) => kind === "capture" || !isWaiting(part))
    .reduce((sum, part) => sum + (part.amount ?? 0n), 0n);
}

/** What the payment's captures, less the refunds that count already, leave to be refunded. */
export function refundable(family: readonly Resource[], currency: string | null): bigint {
  return total(family, "capture", currency) - total(family, "refund", currency);
}

export interface PaymentTotals {
  state: string;
  currency: string | null;
  captured: bigint;
  refunded: bigint;
}

/** A payment as people see it. Its totals are in the currency of its first capture. */
export function paymentTotals(payment: Resource, family: readonly Resource[]): PaymentTotals {
  const parts = family
    .filter(isSettled)
    .sort((a, b) => `${a.kind}${a.occurred_at}${a.id}`.localeCompare(`${b.kind}${b.occurred_at}${b.id}`));
  const currency = parts[0]?.currency ?? payment.currency;
  const [captured, refunded] = [total(family, "capture", currency), total(family, "refund", currency)];
  const refundState = refunded >= captured ? "refunded" : "partially_refunded";
  return { state: refunded > 0n ? refundState : payment.state, currency, captured, refunded };
}
