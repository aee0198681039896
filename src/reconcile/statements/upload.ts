import { createHash } from "node:crypto";
import type { Merchant } from "../../config/config.ts";
import { openExceptions } from "../../exceptions/record.ts";
import { lastJournalNumber } from "../../ledger/journals.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Caller } from "../../platform/requests/audit.ts";
import { writeOnce } from "../../platform/requests/write-once.ts";
import { addDays, dayOf } from "../../platform/values/calendar.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { bookingKeys } from "./booking-key.ts";
import { candidatesFor, type Period } from "./candidates.ts";
import { type Line, readLines } from "./lines.ts";
import { type Candidate, dayNumber, type Matching, matchLines } from "./match.ts";
import { say } from "./messages.ts";
import { type StatementOptions, unreadable } from "./options.ts";
import { statements } from "./schema.ts";
import { type BankStatementView, getBankStatement, type StatementDifference } from "./view.ts";

function toDifference(
  kind: StatementDifference["kind"],
  line: Line | undefined,
  entries: readonly Candidate[],
  booking_key: string | null = null,
): StatementDifference {
  const [entry] = entries;
  return {
    kind,
    row: line?.row ?? null,
    date: line?.day ?? addDays("1970-01-01", entry?.day ?? 0),
    statement_amount: line?.amount.toString() ?? null,
    books_amount: entry?.amount.toString() ?? null,
    reference: line?.references[0] ?? entry?.reference ?? null,
    description: line?.description || null,
    resource_id: kind === "several_candidates" ? null : (entry?.resource_id ?? null),
    journal_ids: entries.map(({ number }) => number),
    booking_key,
  };
}

function differencesOf(
  lines: readonly Line[],
  { matched, mismatched, ambiguous, spare }: Matching,
  keys: Map<Line, string>,
  period: Period,
): StatementDifference[] {
  const ofLines = lines.flatMap((line) => {
    if (matched.has(line)) return [];
    const other = mismatched.get(line);
    const candidates = ambiguous.get(line);
    if (other) return toDifference("amount_mismatch", line, [other]);
    return candidates
      ? toDifference("several_candidates", line, candidates)
      : toDifference("only_in_statement", line, [], keys.get(line));
  });
  const booked = new Map<bigint, [Line, Candidate][]>();
  for (const pair of matched)
    if (pair[1].booking_key) booked.set(pair[1].amount, [...(booked.get(pair[1].amount) ?? []), pair]);
  const ofBooks = spare.flatMap((entry) => {
    const twins = (entry.resource_id && booked.get(entry.amount)) || [];
    const index = twins.findIndex(
      ([line, booking]) =>
        Math.abs(booking.day - entry.day) <= period.days || line.references.includes(entry.resource_id ?? ""),
    );
    const [twin] = index < 0 ? [] : twins.splice(index, 1);
    if (twin) return toDifference("lookalike", twin[0], [entry, twin[1]]);
    return entry.day >= dayNumber(period.first_day) && entry.day <= dayNumber(period.last_day)
      ? toDifference("only_in_books", undefined, [entry])
      : [];
  });
  return [...ofLines, ...ofBooks];
}

async function match(db: Db, merchant: Merchant, period: Period, lines: readonly Line[]) {
  const keys = bookingKeys(period.account, period.currency, lines);
  const matching = matchLines(lines, await candidatesFor(db, merchant, period, lines), keys, period.days);
  const hash = createHash("sha256");
  for (const [line, key] of keys) hash.update(`${line.row} ${key}\n`);
  const matches = [...matching.matched].map(([line, entry]) => [line.day, entry.number]);
  return { content_hash: hash.digest("hex"), matches, differences: differencesOf(lines, matching, keys, period) };
}

/** Matches a bank's statement with the books. It posts nothing, and the same file again is the same statement. */
export async function uploadStatement(
  db: Db,
  caller: Caller,
  options: StatementOptions,
  bytes: Uint8Array,
): Promise<BankStatementView> {
  const { merchant } = caller;
  const { account, currency, days } = options;
  if (!/^(assets|liabilities)/.test(account))
    throw Refusal.field(400, "invalid_field", "account", say.account_not_a_banks());
  // The opening balance holds what came before the books' start.
  const start = merchant.books_start ? dayOf(merchant.books_start, merchant.time_zone) : "";
  const lines = (await readLines(bytes, options, merchant.time_zone)).filter(({ day }) => day >= start);
  if (!lines.length) throw unreadable(say.all_before_start({ start }));
  const span = [
    ...new Set(lines.map(({ day }) => day)),
    ...(options.from ? [options.from] : []),
    ...(options.to ? [addDays(options.to, -1)] : []),
  ].sort();
  const period = {
    account,
    currency,
    days,
    first_day: span[0] ?? "",
    last_day: span.at(-1) ?? "",
    through_number: await lastJournalNumber(db, merchant),
  };
  const { content_hash, matches, differences } = await match(db, merchant, period, lines);

  const found = {
    ...period,
    lines: lines.length,
    matched: matches.length,
    matches: JSON.stringify(matches),
    differences: JSON.stringify(differences),
    difference_count: differences.length,
  };
  const { id } = await writeOnce(
    db,
    caller,
    { action: "statement.upload", detail: `${account} ${period.first_day} to ${period.last_day}` },
    async (books) => {
      await openExceptions(
        books,
        differences
          .filter(({ kind }) => kind === "lookalike")
          .map(({ journal_ids: [journal, booking], books_amount, resource_id }) => {
            const amount = BigInt(books_amount?.replace("-", "") ?? 0);
            const message = say.booking_repeats_journal({ booking, amount: moneyOf(amount, currency), journal });
            return {
              kind: "lookalike",
              subject: `journal/${booking}`,
              facts: `${amount} ${currency}`,
              message,
              about: { id: resource_id ?? undefined, amount, currency },
            };
          }),
      );
      const [row] = await books.tx
        .insert(statements)
        .values({ merchant: merchant.id, content_hash, uploaded_by: caller.token, ...found })
        .onConflictDoUpdate({
          target: [statements.merchant, statements.account, statements.currency, statements.content_hash],
          set: found,
        })
        .returning({ id: statements.id });
      return { id: row?.id ?? 0 };
    },
  );
  return getBankStatement(db, merchant, id);
}
