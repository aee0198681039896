// At the end of every day an order's accounts hold the shares of its net. So the net of each day is all that must be known
// of its other movements, and one more costs the same however many there are. All of this is pure.
import { compareText } from "../../lifecycle/order.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { merged, negated, type Order, sharesBetween } from "./shares.ts";
import { type Difference, differenceOf, type Line, type Movement, stepsOf } from "./wanted.ts";

/** How much an order's net changed on each day. Minor units, as text because it is stored as JSON. */
export type NetByDay = Record<string, string>;

export interface Days {
  of(at: Instant): string;
  /** The day on which a journal for this moment is posted, which is later in a closed period. */
  openAt(at: Instant): string;
  startOf(day: string): Instant;
}

/** A movement of an order, with its lines opposite cash. */
export interface Shared {
  movement: Movement;
  lines: readonly Line[];
}

const opposite = (lines: readonly Line[]): Line[] => lines.map((line) => ({ ...line, amount: -line.amount }));

export function withLines(before: NetByDay, lines: readonly Line[], days: Days): NetByDay {
  const byMoment = new Map<Instant, bigint>();
  for (const { at, amount } of lines) byMoment.set(at, (byMoment.get(at) ?? 0n) + amount);
  const after = { ...before };
  for (const [at, amount] of byMoment) after[days.of(at)] = `${BigInt(after[days.of(at)] ?? 0) + amount}`;
  return after;
}

const netThrough = (nets: NetByDay, last: string): bigint =>
  Object.entries(nets).reduce((sum, [day, change]) => (day <= last ? sum + BigInt(change) : sum), 0n);

/** What the order's accounts should get on each day from `first` on. */
function linesFrom(first: string, order: Order, nets: NetByDay, days: Days): Line[] {
  let net = 0n;
  return Object.keys(nets)
    .sort()
    .flatMap((day) => {
      const change = BigInt(nets[day] ?? 0);
      net += change;
      if (day < first) return [];
      const at = days.startOf(day);
      return sharesBetween(order, net - change, change).map((share) => ({ ...share, at }));
    });
}

/** Each of these movements' own part of the shares, where its lines are more than a rounding away from that. */
function ownDifferences(order: Order, all: readonly Shared[], nets: NetByDay, days: Days): Difference[][] {
  const others = withLines(nets, opposite(all.flatMap(({ lines }) => lines)), days);
  const steps = all.flatMap(({ movement }) => stepsOf(movement, days.of));
  const wanted = new Map(all.map(({ movement }) => [movement, [] as Line[]]));
  let net = 0n;
  for (const { movement, at, is_standing } of steps.sort((a, b) => compareText(a.at, b.at))) {
    const own = wanted.get(movement) ?? [];
    const shares = is_standing
      ? sharesBetween(order, netThrough(others, days.of(at)) + net, movement.amount)
      : negated(merged(own));
    own.push(...shares.map((share) => ({ ...share, at })));
    net += is_standing ? movement.amount : -movement.amount;
  }
  return all.map(({ movement, lines }) =>
    differenceOf(wanted.get(movement) ?? [], lines, days.openAt).filter(({ shares }) =>
      shares.some(({ amount }) => amount > 2n || amount < -2n),
    ),
  );
}

/**
 * What to post for each of `asked`, so that the order holds its shares once the `added` lines are counted. What belongs to
 * no one movement, such as the rounding of a later day, goes with the first.
 */
export function shareOut(
  order: Order,
  before: NetByDay,
  added: readonly Line[],
  asked: readonly Shared[],
  days: Days,
): Difference[][] {
  const [earliest] = [...new Set(added.map(({ at }) => at))].sort();
  if (!earliest) return [];
  const after = withLines(before, added, days);
  const wanted = linesFrom(days.of(earliest), order, after, days);
  const held = [...linesFrom(days.of(earliest), order, before, days), ...added];
  if (!differenceOf(wanted, held, days.openAt).length) return [];

  const asLines = (differences: readonly Difference[]) =>
    differences.flatMap(({ at, shares }) => shares.map((share) => ({ ...share, at })));
  const [first = [], ...others] = ownDifferences(order, asked, after, days);
  // A difference is dated by the first of its lines, so the movement's own moments go before the starts of days.
  const moments = asLines(first).map((line) => ({ ...line, amount: 0n }));
  return [differenceOf([...moments, ...wanted], [...held, ...asLines(others.flat())], days.openAt), ...others];
}
