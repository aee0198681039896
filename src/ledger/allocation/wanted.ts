import { compareText } from "../../lifecycle/order.ts";
import type { Instant } from "../../platform/values/instant.ts";
import type { Share } from "../movements.ts";
import { merged } from "./shares.ts";
// What movements should have opposite cash, and how that differs from what they have. All of it is pure.

export interface Line extends Share {
  at: Instant;
}

export interface Movement {
  number: number;
  /** Money in is positive. */
  amount: bigint;
  /** Where it goes unless an order's splits take it. */
  shares: readonly Share[];
  /** Its journals and their reversals. */
  entries: readonly { at: Instant; is_reversal: boolean }[];
}

/** The days at whose end a movement has entered the books, or left them. */
export function stepsOf(
  movement: Movement,
  dayOf: (at: Instant) => string,
): { movement: Movement; at: Instant; is_standing: boolean }[] {
  const days = new Map<string, { at: Instant; count: number }>();
  for (const { at, is_reversal } of movement.entries.toSorted((a, b) => compareText(a.at, b.at))) {
    const day = days.get(dayOf(at)) ?? { at, count: 0 };
    days.set(dayOf(at), { at: day.at, count: day.count + (is_reversal ? -1 : 1) });
  }
  let count = 0;
  return [...days.values()].flatMap((day) => {
    const wasStanding = count > 0;
    count += day.count;
    return wasStanding === count > 0 ? [] : { movement, at: day.at, is_standing: count > 0 };
  });
}

/** The lines of a movement that no order shares out. */
export const plainLines = (movement: Movement, dayOf: (at: Instant) => string): Line[] =>
  stepsOf(movement, dayOf).flatMap(({ at, is_standing }) =>
    movement.shares.map(({ account, amount }) => ({ at, account, amount: is_standing ? amount : -amount })),
  );

/** What a reclassification moves on one day. */
export interface Difference {
  at: Instant;
  shares: Share[];
}

/** What to post so that the books hold `wanted` at the end of every day. Oldest first. */
export function differenceOf(
  wanted: readonly Line[],
  booked: readonly Line[],
  dayOf: (at: Instant) => string,
): Difference[] {
  const days = new Map<string, Difference>();
  for (const { at, ...share } of [...wanted, ...booked.map((line) => ({ ...line, amount: -line.amount }))]) {
    const day = days.get(dayOf(at)) ?? { at, shares: [] };
    day.shares.push(share);
    days.set(dayOf(at), day);
  }
  return [...days.values()]
    .map(({ at, shares }) => ({
      at,
      shares: merged(shares).sort((a, b) => Number(a.amount > 0n) - Number(b.amount > 0n)),
    }))
    .filter(({ shares }) => shares.length)
    .sort((a, b) => compareText(a.at, b.at));
}
