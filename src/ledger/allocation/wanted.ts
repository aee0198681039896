import { compareText } from "../../lifecycle/order.ts";
import type { Instant } from "../../platform/values/instant.ts";
import type { Share } from "../movements.ts";
import { merged, negated, type Order, sharesBetween } from "./shares.ts";
// What movements should have opposite cash, and how that differs from what they have. All of it is pure.

export interface Line extends Share {
  at: Instant;
}

export interface Movement {
  number: number;
  /** Money in is positive. */
  amount: bigint;
  /** Where it goes unless an order's splits take it. */
  account: string;
  /** Its journals and their reversals. */
  entries: readonly { at: Instant; is_reversal: boolean }[];
}

/** The days at whose end a movement has entered the books, or left them. */
function stepsOf(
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

/**
 * The lines that each movement should have. An order's movements share out its net in the order of their dates. When one
 * is undone it gives up all that it has, and the others are shared out again without it.
 */
export function wantedLines(
  movements: readonly Movement[],
  order: Order | undefined,
  dayOf: (at: Instant) => string,
): Map<number, Line[]> {
  const lines = new Map(movements.map(({ number }): [number, Line[]] => [number, []]));
  const standing = new Map<Movement, Share[]>();
  let net = 0n;

  function give(movement: Movement, at: Instant, shares: Share[]): void {
    const change = merged([...shares, ...negated(standing.get(movement) ?? [])]);
    lines.get(movement.number)?.push(...change.map((share) => ({ ...share, at })));
    standing.set(movement, shares);
  }

  function enter(movement: Movement, at: Instant): void {
    const { account, amount } = movement;
    give(movement, at, order?.splits.length ? sharesBetween(order, net, amount) : [{ account, amount }]);
    net += amount;
  }

  const steps = movements
    .flatMap((movement) => stepsOf(movement, dayOf))
    .sort(
      (a, b) =>
        compareText(a.at, b.at) ||
        Number(b.movement.amount > 0n) - Number(a.movement.amount > 0n) ||
        a.movement.number - b.movement.number,
    );
  for (const { movement, at, is_standing } of steps) {
    if (is_standing) enter(movement, at);
    else {
      give(movement, at, []);
      standing.delete(movement);
      net = 0n;
      for (const other of [...standing.keys()]) enter(other, at);
    }
  }
  return lines;
}

/** What to post so that the books hold `wanted` at the end of every day. Oldest first. */
export function differenceOf(
  wanted: readonly Line[],
  booked: readonly Line[],
  dayOf: (at: Instant) => string,
): { at: Instant; shares: Share[] }[] {
  const days = new Map<string, { at: Instant; shares: Share[] }>();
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
