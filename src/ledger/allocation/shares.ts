import { lesserOf } from "../../platform/values/money.ts";
import { type Share, UNAPPLIED } from "../movements.ts";
export const EXPECTED_STATES = [
  "awaiting",
  "partly_paid",
  "paid",
  "overpaid",
  "partly_refunded",
  "refunded",
  "charged_back",
  "canceled",
] as const;
export type ExpectedState = (typeof EXPECTED_STATES)[number];

/** Whose money a part of an order is. Minor units, as text because it is stored as JSON. */
export interface Split {
  account: string;
  amount: string;
  /** Its share cannot be withdrawn until it is released. */
  hold?: boolean | undefined;
  /** A date or a time at which it is released by itself. */
  hold_until?: string | undefined;
}

export const CHARGEBACK_BEARERS = ["merchant", "shares"] as const;

export interface Order {
  amount: bigint;
  splits: readonly Split[];
  is_canceled?: boolean;
  chargebacks?: (typeof CHARGEBACK_BEARERS)[number];
}

/** What an order's movements come to. */
export interface Totals {
  paid: bigint;
  refunded: bigint;
  /** What chargebacks have taken, and not given back. */
  disputed: bigint;
}

/** The order itself says where its money goes, and the posting rules do not. */
export const isSharedOut = ({ splits, is_canceled }: Omit<Order, "amount">): boolean =>
  Boolean(splits.length || is_canceled);

/** A chargeback comes out of its shares. That of a canceled order gives the buyer what was owed back anyway. */
export const bearsDisputes = (order: Omit<Order, "amount">): boolean =>
  Boolean(order.is_canceled || (order.splits.length && order.chargebacks === "shares"));

/** What there is to share out. */
export const netOf = (order: Omit<Order, "amount">, { paid, refunded, disputed }: Totals): bigint =>
  paid - refunded - (bearsDisputes(order) ? disputed : 0n);

/** What the order holds that is owed back to its buyer. Below zero where it lacks money. */
export const excessOf = (order: Order, totals: Totals): bigint =>
  netOf(order, totals) - (order.is_canceled ? 0n : order.amount);

/** A refund of no more than was paid too much, or of an item that was returned, leaves an order paid. */
export function stateOfOrder(order: Order, totals: Totals): ExpectedState {
  const { paid, refunded, disputed } = totals;
  if (order.is_canceled) return "canceled";
  if (excessOf(order, totals) > 0n) return "overpaid";
  if (disputed > 0n) return "charged_back";
  const net = paid - refunded;
  if (net > 0n && net >= order.amount) return "paid";
  if (refunded) return net > 0n ? "partly_refunded" : "refunded";
  return paid ? "partly_paid" : "awaiting";
}

/** Adds up each account's shares, and leaves out those that come to nothing. */
export function merged(shares: readonly Share[]): Share[] {
  const sums = new Map<string, bigint>();
  for (const { account, amount } of shares) sums.set(account, (sums.get(account) ?? 0n) + amount);
  return [...sums].filter(([, amount]) => amount).map(([account, amount]) => ({ account, amount }));
}

export const negated = (shares: readonly Share[]): Share[] =>
  shares.map(({ account, amount }) => ({ account, amount: -amount }));

/** The net of an order's payments and refunds, in proportion: by largest remainder, and on a tie to the earlier split. */
export function sharesOf({ amount, splits, is_canceled }: Order, net: bigint): Share[] {
  // Nothing is left of an order whose every item was returned.
  if (is_canceled || !amount) return merged([{ account: UNAPPLIED, amount: net }]);
  if (net < 0n) return negated(sharesOf({ amount, splits }, -net));
  const shared = lesserOf(net, amount);
  const parts = splits.map((split) => {
    const scaled = shared * BigInt(split.amount);
    return { account: split.account, amount: scaled / amount, remainder: scaled % amount };
  });
  const left = parts.reduce((rest, part) => rest - part.amount, shared);
  for (const part of parts
    .toSorted((a, b) => Number(b.remainder > a.remainder) - Number(b.remainder < a.remainder))
    .slice(0, Number(left)))
    part.amount++;
  return merged([...parts, { account: UNAPPLIED, amount: net - shared }]);
}

/** What a movement of `amount` gives each share, when the order's net was `before`. */
export const sharesBetween = (order: Order, before: bigint, amount: bigint): Share[] =>
  merged([...sharesOf(order, before + amount), ...negated(sharesOf(order, before))]);
