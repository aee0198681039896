import { sha256 } from "../../platform/values/json.ts";
import { folded } from "./header.ts";
import type { Line } from "./lines.ts";

const PREFIX = "statement:";

export const isBooking = ({ source_key }: { source_key: string }): boolean => source_key.startsWith(PREFIX);

/**
 * Each line's key for the journal that would book it, the same in any file that holds the line. Identical lines are
 * counted, so that two are two. Stored, so the derivation must never change.
 */
export function bookingKeys(account: string, currency: string, lines: readonly Line[]): Map<Line, string> {
  const seen = new Map<string, number>();
  return new Map(
    lines.map((line) => {
      const hash = sha256(
        JSON.stringify([
          account,
          currency,
          line.day,
          String(line.amount),
          folded(`${line.references} ${line.description}`),
        ]),
      ).slice(0, 32);
      seen.set(hash, (seen.get(hash) ?? 0) + 1);
      return [line, `${PREFIX}${hash}:${seen.get(hash)}`];
    }),
  );
}
