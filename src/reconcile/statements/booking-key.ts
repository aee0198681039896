import { sha256 } from "../../platform/values/json.ts";
import { forEachInSlices } from "../../platform/values/slices.ts";
import { folded } from "../../platform/values/text.ts";
import type { Line } from "./file/reading.ts";

const PREFIX = "statement:";

/** A line as it is matched. One that version 0.1 matched has no row. */
export type KeyedLine = Omit<Line, "row"> & { row: number | null; key: string };

export const isBooking = ({ source_key }: { source_key: string }): boolean => source_key.startsWith(PREFIX);

/** A line that is booked again, after a reversal, has `~2` after its key. */
export const bookingKey = (lineKey: string, earlierBookings: number): string =>
  earlierBookings ? `${lineKey}~${earlierBookings + 1}` : lineKey;
/** What identical lines' keys have in common. */
export const stemOf = (lineKey: string): string => lineKey.slice(0, lineKey.lastIndexOf(":") + 1);

export const lineKeyOf = ({ source_key }: { source_key: string }): string => source_key.replace(/~\d+$/, "");

/**
 * Gives each line the key of the journal that would book it, the same in any file that holds the line. Identical lines are
 * counted, so that two are two. Stored, so the derivation must never change.
 */
export async function withKeys(account: string, currency: string, lines: readonly Line[]): Promise<KeyedLine[]> {
  const seen = new Map<string, number>();
  const keyed: KeyedLine[] = [];
  await forEachInSlices(lines, (line) => {
    const words = folded(`${line.references} ${line.description}`);
    const hash = sha256(JSON.stringify([account, currency, line.day, String(line.amount), words])).slice(0, 32);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    // Joined, since a template would keep all its parts in memory.
    const key = [PREFIX, hash, ":", seen.get(hash)].join("");
    keyed.push(Object.assign(line, { key }));
  });
  return keyed;
}
