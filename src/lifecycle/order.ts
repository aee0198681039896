import type { Position } from "./resource.ts";
import type { Lifecycle } from "./tables.ts";

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** The total order of the facts about one resource: positive when `a` is the greater. */
export function comparePositions({ ranks }: Lifecycle, a: Position, b: Position): number {
  const rankOf = ({ state }: Position) => ranks.findIndex((rank) => rank.includes(state));
  const placeOf = ({ state }: Position) => ranks.flat().indexOf(state);
  return (
    rankOf(a) - rankOf(b) ||
    compareText(a.occurred_at, b.occurred_at) ||
    Number(a.is_correction) - Number(b.is_correction) ||
    placeOf(a) - placeOf(b)
  );
}
