import { type Share, UNAPPLIED } from "../movements.ts";
export const EXPECTED_STATES = [
  "awaiting",
  "partly_paid",
  "paid",
  "overpaid",
  "partly_refunded",
  "refunded",
  "canceled",
] as const;
export type ExpectedState = (typeof EXPECTED_STATES)[number];

export interface Order {
  amount: bigint;
  splits: readonly { account: string; amount: string }[];
  is_canceled?: boolean;
}

/** The order itself says where its money goes, and the posting rules do not. */
export const isSharedOut = ({ splits, is_canceled }: Omit<Order, "amount">): boolean =>
  Boolean(splits.length || is_canceled);

/** A refund of no more than was paid too much leaves an order paid. */
export function stateOfOrder(
  { amount, is_canceled }: Omit<Order, "splits">,
  paid: bigint,
  refunded: bigint,
): ExpectedState {
  if (is_canceled) return "canceled";
  const net = paid - refunded;
  if (net >= amount) return net > amount ? "overpaid" : "paid";
  if (refunded) return net > 0n ? "partly_refunded" : "refunded";
  return paid ? "partly_paid" : "awaiting";
}

/** Adds up each account's shares, and leaves out those that come to nothing. */
export function merged(shares: readonly Share[]): Share[] {
  const sums = new Map<string, bigint>();
  for (const { account, amount } of shares) sums.set(account, (sums.get(account) ?? 0n) + amount);
  return [...sums].flatMap(([account, amount]) => (amount ? { account, amount } : []));
}

export const negated = (shares: readonly Share[]): Share[] =>
  shares.map(({ account, amount }) => ({ account, amount: -amount }));

/** The net of an order's payments and refunds, in proportion: by largest remainder, and on a tie to the earlier split. */
export function sharesOf({ amount, splits, is_canceled }: Order, net: bigint): Share[] {
  if (is_canceled) return merged([{ account: UNAPPLIED, amount: net }]);
  if (net < 0n) return negated(sharesOf({ amount, splits }, -net));
  const shared = net < amount ? net : amount;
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
