// A file counts its identical lines from 1. Where a day is split between two files, the second must go on counting.

import { and, eq, isNotNull, or, sql } from "drizzle-orm";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Day } from "../../platform/values/calendar.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { type KeyedLine, stemOf } from "./booking-key.ts";
import { everyItem } from "./items.ts";
import { say } from "./messages.ts";
import { type DayLine, identicalLines, overlapBySum, twinTaker } from "./overlap.ts";
import { type Item, type Statement, statementItems, statements } from "./schema.ts";
import { isStatement } from "./view.ts";

type Upload = Pick<
  Statement,
  "account" | "currency" | "first_day" | "last_day" | "opening_balance" | "closing_balance" | "content_hash" | "lines"
>;

/** A day of which another statement has lines that this one lacks. */
export interface Split {
  day: Day;
  other?: Statement;
}

async function linesOn(db: Db, statement: Statement, day: Day): Promise<(DayLine & Pick<Item, "row">)[]> {
  const lines = [];
  for await (const items of everyItem(db, statement, and(isNotNull(statementItems.key), eq(statementItems.day, day))))
    for (const { key, amount, row } of items) lines.push({ key: key ?? "", amount: amount ?? 0n, row });
  return lines;
}

/** What the lines that are in both files come to, by each file's balances, for each order in which the two can be. */
function overlapSums(a: Upload, b: Upload): bigint[] {
  return [
    [a, b],
    [b, a],
  ].flatMap(([first, second]) =>
    first &&
    second &&
    first.last_day === second.first_day &&
    first.closing_balance !== null &&
    second.opening_balance !== null
      ? first.closing_balance - second.opening_balance
      : [],
  );
}

/** Our lines that are the other statement's too. Undefined where the day is not split, and either file's lines stand for it. */
function overlapOf(
  upload: Upload,
  other: Statement,
  ours: KeyedLine[],
  theirs: DayLine[],
  answer: "same" | "separate" | undefined,
): KeyedLine[] | undefined {
  const identical = identicalLines(ours, theirs);
  const hasAllTheirs = identical.length === theirs.length;
  const shared = answer
    ? { same: identical, separate: [] }[answer]
    : overlapBySum(ours, theirs, overlapSums(upload, other));
  if (shared)
    return shared.length && (shared.length === ours.length || shared.length === theirs.length) ? undefined : shared;
  const [first] = identical;
  if (!first) {
    // The same lines in other words would have the same amounts.
    const amounts = new Set(theirs.map(({ amount }) => amount));
    return ours.some(({ amount }) => amounts.has(amount)) ? undefined : [];
  }
  // The other file was downloaded again, with all that it had.
  if (hasAllTheirs && theirs.length === other.lines) return undefined;
  throw new Refusal(
    422,
    "day_shared",
    say.day_is_shared({ id: other.id, day: first.day, row: first.row }),
    "#/shared_day",
  );
}

/** A shared line has the other file's key, and any other the first key that neither file has. */
function rekey(ours: readonly KeyedLine[], theirs: readonly DayLine[], shared: ReadonlySet<KeyedLine>): void {
  const take = twinTaker(theirs);
  const used = new Set(theirs.map(({ key }) => key));
  const counts = new Map<string, number>();
  for (const line of ours) {
    const stem = stemOf(line.key);
    const twin = shared.has(line) ? take(line) : undefined;
    let count = counts.get(stem) ?? 0;
    if (!twin)
      do count++;
      while (used.has(stem + count));
    counts.set(stem, count);
    line.key = twin?.key ?? stem + count;
  }
}

/** The same file again keeps the keys that it was given. */
async function keepKeys(db: Db, stored: Statement, lines: readonly KeyedLine[]): Promise<Split[]> {
  for (const day of stored.split_days) {
    const keys = new Map((await linesOn(db, stored, day)).map(({ row, key }) => [row, key]));
    for (const line of lines) line.key = keys.get(line.row) ?? line.key;
  }
  return stored.split_days.map((day) => ({ day }));
}

/** Finds the days that an upload splits with other statements, and gives its lines of those days keys of their own. */
export async function splitDays(
  db: Db,
  merchant: Merchant,
  upload: Upload,
  lines: readonly KeyedLine[],
  answer: "same" | "separate" | undefined,
): Promise<Split[]> {
  const { account, currency, first_day, last_day, content_hash } = upload;
  const isNeighbour = or(eq(statements.last_day, first_day), eq(statements.first_day, last_day));
  const found = await db
    .select()
    .from(statements)
    .where(
      and(
        eq(statements.merchant, merchant.id),
        eq(statements.account, account),
        eq(statements.currency, currency),
        or(isNeighbour, eq(statements.content_hash, content_hash)),
      ),
    );
  const stored = found.find((each) => each.content_hash === content_hash);
  if (stored && !answer) return keepKeys(db, stored, lines);

  const splits: Split[] = [];
  for (const day of new Set([first_day, last_day])) {
    const ours = lines.filter((line) => line.day === day);
    const others = found.filter(
      (each) => each !== stored && (each.last_day === first_day ? first_day : last_day) === day,
    );
    const allTheirs: DayLine[] = [];
    const shared = new Set<KeyedLine>();
    for (const other of others) {
      const theirs = await linesOn(db, other, day);
      const overlap = overlapOf(upload, other, ours, theirs, answer);
      if (!overlap) continue;
      splits.push({ day, other });
      for (const line of theirs) allTheirs.push(line);
      for (const line of overlap) shared.add(line);
    }
    rekey(ours, allTheirs, shared);
  }
  return splits;
}

/** Tells the other statements that their days are split. */
export async function markSplit({ tx, merchant }: Books, splits: readonly Split[]): Promise<void> {
  for (const { day, other } of splits)
    if (other && !other.split_days.includes(day))
      await tx
        .update(statements)
        .set({ split_days: sql`split_days || to_jsonb(${day}::text)` })
        .where(isStatement(merchant, other.id));
}
