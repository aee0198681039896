import { isNotNull } from "drizzle-orm";
import { type NewException, openExceptions } from "../../exceptions/record.ts";
import { lastJournalNumber } from "../../ledger/as-of.ts";
import { type Books, writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { addDays } from "../../platform/values/calendar.ts";
import { moneyOf } from "../../platform/values/message.ts";
import type { KeyedLine } from "./booking-key.ts";
import { candidatesFor, type Period } from "./candidates.ts";
import { loadDecisions } from "./decided.ts";
import { deleteUnused, everyItem, type NewItem, newVersion, writeItems } from "./items.ts";
import { type Candidate, dayNumber, type Matching, matchLines } from "./match.ts";
import { say } from "./messages.ts";
import { type Statement, statementItems, statements } from "./schema.ts";
import { isStatement, readStatementRow, type StatementSummary, toSummary, withItems } from "./view.ts";

function toItem(kind: NewItem["kind"], line: KeyedLine | undefined, entries: readonly Candidate[]): NewItem {
  const [entry] = entries;
  return {
    kind,
    how: null,
    row: line?.row ?? null,
    day: line?.day ?? addDays("1970-01-01", entry?.day ?? 0),
    amount: line?.amount ?? null,
    refs: JSON.stringify(line?.references ?? []),
    description: line?.description || null,
    key: kind === "lookalike" ? null : (line?.key ?? null),
    journal_ids: entries.map(({ number }) => number),
    books_amount: entry?.amount ?? null,
    books_reference: entry?.reference ?? null,
    resource_id: kind === "several_candidates" ? null : (entry?.resource_id ?? null),
  };
}

function itemOf(
  line: KeyedLine,
  { matched, mismatched, ambiguous }: Matching,
  byHand: ReadonlyMap<string, string[]>,
): NewItem {
  const journal_ids = byHand.get(line.key);
  if (journal_ids) return { ...toItem("matched", line, []), how: "by_hand", journal_ids };
  const match = matched.get(line);
  if (match) return { ...toItem("matched", line, [match.entry]), how: match.how };
  const other = mismatched.get(line);
  if (other) return toItem("amount_mismatch", line, [other.entry]);
  const candidates = ambiguous.get(line);
  return toItem(candidates ? "several_candidates" : "only_in_statement", line, candidates ?? []);
}

/** The journals that no line accounts for. One with the amount of a booked line may be the same money. */
function* spareItems({ matched, spare }: Matching, period: Period): Generator<NewItem> {
  const booked = new Map<bigint, [KeyedLine, Candidate][]>();
  for (const [line, { entry }] of matched)
    if (entry.booking_key) booked.get(entry.amount)?.push([line, entry]) ?? booked.set(entry.amount, [[line, entry]]);
  for (const entry of spare) {
    const isInPeriod = entry.day >= dayNumber(period.first_day) && entry.day <= dayNumber(period.last_day);
    const isByHand = !entry.resource_id && !entry.booking_key && !entry.reverses;
    const twins = ((entry.resource_id || isByHand) && booked.get(entry.amount)) || [];
    const index = twins.findIndex(
      ([line, booking]) =>
        (isByHand && isInPeriod) ||
        Math.abs(booking.day - entry.day) <= period.days ||
        line.references.includes(entry.resource_id ?? ""),
    );
    const [twin] = index < 0 ? [] : twins.splice(index, 1);
    if (twin) yield toItem("lookalike", twin[0], [entry, twin[1]]);
    else if (isInPeriod) yield toItem("only_in_books", undefined, [entry]);
  }
}

function toException(
  { journal_ids: [journal, booking], books_amount, resource_id }: NewItem,
  currency: string,
): NewException {
  const amount = BigInt(String(books_amount).replace("-", ""));
  return {
    kind: "lookalike",
    subject: `journal/${booking}`,
    facts: `${amount} ${currency}`,
    message: say.booking_repeats_journal({ booking, amount: moneyOf(amount, currency), journal }),
    about: { id: resource_id ?? undefined, amount, currency },
  };
}

export type Matched = Pick<Statement, "version" | "through_number" | "lines" | "matched" | "difference_count">;

/**
 * Matches lines with the books as they stand, and stores the result as a new version. `adopt` points a statement at it under
 * the merchant's lock, and gives the version that this replaces.
 */
export async function matchAndStore(
  db: Db,
  merchant: Merchant,
  span: Omit<Period, "through_number">,
  lines: readonly KeyedLine[],
  adopt: (matched: Matched, report: (books: Books) => Promise<void>) => Promise<number | undefined>,
): Promise<void> {
  // Taken first, so that of two matchings the one with the later version has seen every decision.
  const version = await newVersion(db);
  const period = { ...span, through_number: await lastJournalNumber(db, merchant) };
  const { byHand, taken, undone } = await loadDecisions(db, merchant, period, lines);
  const open = lines.filter(({ key }) => !byHand.has(key));
  const candidates = (await candidatesFor(db, merchant, period, open)).filter(({ number }) => !taken.has(number));
  const matching = await matchLines(open, candidates, undone, period.days);

  const spare = [...spareItems(matching, period)];
  function* items(): Generator<NewItem> {
    for (const line of lines) yield itemOf(line, matching, byHand);
    yield* spare;
  }
  await writeItems(db, { merchant: merchant.id, version }, items());
  const matched = matching.matched.size + lines.length - open.length;
  const counts = { lines: lines.length, matched, difference_count: lines.length - matched + spare.length };
  const lookalikes = spare.filter(({ kind }) => kind === "lookalike").map((item) => toException(item, period.currency));
  const unused = [version];
  try {
    unused.push(
      (await adopt({ version, through_number: period.through_number, ...counts }, (books) =>
        openExceptions(books, lookalikes),
      )) ?? 0,
    );
  } finally {
    await deleteUnused(db, merchant.id, version, unused);
  }
}

/** Matches a statement's stored lines again, with today's journals and decisions. */
export async function rematch(db: Db, merchant: Merchant, id: number): Promise<StatementSummary> {
  const { statement, lines } = await withItems(db, merchant, id, async (statement) => {
    const lines: KeyedLine[] = [];
    for await (const items of everyItem(db, statement, isNotNull(statementItems.key))) {
      for (const { row, day, amount, refs, description, key } of items)
        lines.push({
          row,
          day,
          amount: amount ?? 0n,
          references: JSON.parse(refs),
          description: description ?? "",
          key: key ?? "",
        });
    }
    return { statement, lines };
  });
  const { account, currency, first_day, last_day, days, split_days } = statement;
  await matchAndStore(
    db,
    merchant,
    { account, currency, first_day, last_day, days, split_days },
    lines,
    (matched, report) =>
      writeBooks(db, merchant, async (books) => {
        const { version } = await readStatementRow(books.tx, merchant, id);
        if (version > matched.version) return undefined;
        await report(books);
        await books.tx.update(statements).set(matched).where(isStatement(merchant, id));
        return version;
      }),
  );
  return toSummary(await readStatementRow(db, merchant, id));
}
