// A share on hold is in its account's balance, and not in what is available. All of this is pure.

import { compareText } from "../../lifecycle/order.ts";
import { startOf } from "../../platform/values/calendar.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { later } from "../../platform/values/instant.ts";
import { groupBy } from "../../platform/values/list.ts";
import type { Order } from "./shares.ts";
import { merged, sharesOf } from "./shares.ts";

/** A decision on one account's share of an order. It posts nothing. */
export interface Release {
  account: string;
  at: Instant;
  /** Null where its date had come. */
  by: string | null;
  /** It puts the share on hold again. */
  is_undo: boolean;
}

export interface Held extends Order {
  releases: readonly Release[];
}

/** The accounts whose splits are on hold now. */
export const accountsOnHold = ({ splits, releases }: Omit<Held, "amount">): string[] => [
  ...new Set(
    splits.flatMap(({ account, hold }) =>
      hold && (releases.findLast((each) => each.account === account)?.is_undo ?? true) ? account : [],
    ),
  ),
];

/** What each account has of the order's net that is on hold. Minor units, as text because it is stored as JSON. */
export function unreleasedOf(order: Held, net: bigint): Record<string, string> {
  const accounts = accountsOnHold(order);
  if (!accounts.length || net <= 0n) return {};
  // By each split's place, since one account may have a split on hold and another that is not.
  const places = sharesOf(
    { ...order, splits: order.splits.map(({ amount }, place) => ({ account: `${place}`, amount })) },
    net,
  );
  const held = places.flatMap(({ account: place, amount }) => {
    const split = order.splits[Number(place)];
    return split?.hold && accounts.includes(split.account) ? { account: split.account, amount } : [];
  });
  return Object.fromEntries(merged(held).map(({ account, amount }) => [account, `${amount}`]));
}

/** When each account is released by itself, soonest first: once all of its dates have come, unless a person has decided on it. */
export function releaseDates(
  { splits, releases }: Omit<Held, "amount">,
  time_zone: string,
): { account: string; at: Instant }[] {
  const undecided = splits.filter(({ account, hold }) => hold && !releases.some((each) => each.account === account));
  return [...groupBy(undecided, ({ account }) => account)]
    .flatMap(([account, own]) =>
      own.every(({ hold_until }) => hold_until)
        ? { account, at: own.map(({ hold_until = "" }) => startOf(hold_until, time_zone)).reduce(later) }
        : [],
    )
    .sort((a, b) => compareText(a.at, b.at));
}
