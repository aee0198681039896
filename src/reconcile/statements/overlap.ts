// Which lines two files have in common, on a day on which one ends and the other begins. All of it is pure.
import { stemOf } from "./booking-key.ts";

export interface DayLine {
  key: string;
  amount: bigint;
}

const sumOf = (lines: readonly DayLine[]): bigint => lines.reduce((sum, { amount }) => sum + amount, 0n);

/** Gives a function that takes one of the lines that is identical to a given one, each only once. */
export function twinTaker<T extends DayLine>(lines: readonly T[]): (line: DayLine) => T | undefined {
  const alike = new Map<string, T[]>();
  for (const line of lines.toReversed()) alike.get(stemOf(line.key))?.push(line) ?? alike.set(stemOf(line.key), [line]);
  return ({ key }) => alike.get(stemOf(key))?.pop();
}

/** Those of our lines that have an identical one among theirs. */
export const identicalLines = <T extends DayLine>(ours: readonly T[], theirs: readonly DayLine[]): T[] =>
  ours.filter(twinTaker(theirs));

/**
 * The lines of ours that the other file has too, given what the balances say that those come to. They are all the identical
 * ones, or a run at one end of the day, which may be empty. Undefined where the balances fit none of those, or several.
 */
export function overlapBySum<T extends DayLine>(
  ours: readonly T[],
  theirs: readonly DayLine[],
  sums: readonly bigint[],
): T[] | undefined {
  const fitting = [[], identicalLines(ours, theirs)].filter((lines) => sums.includes(sumOf(lines)));
  for (const lines of [ours, ours.toReversed()]) {
    const take = twinTaker(theirs);
    let sum = 0n;
    for (const [index, line] of lines.entries()) {
      if (!take(line) || fitting.length > 4) break;
      sum += line.amount;
      if (sums.includes(sum)) fitting.push(lines.slice(0, index + 1));
    }
  }
  const distinct = new Set(
    fitting.map((lines) =>
      lines
        .map(({ key }) => stemOf(key))
        .sort()
        .join(),
    ),
  );
  return distinct.size === 1 ? fitting[0] : undefined;
}
