import type { SQL } from "drizzle-orm";
import { and, eq, gte, lte, sql } from "drizzle-orm";
import type { Merchant } from "../../config/config.ts";
import { listClosings } from "../../ledger/closing.ts";
import { effectOn, everyJournal, type JournalView, journalsOfResources } from "../../ledger/journals.ts";
import { hasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { addDays, type Day, dayOf } from "../../platform/values/calendar.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { isBooking } from "./booking-key.ts";
import type { Line } from "./lines.ts";
import { type Candidate, dayNumber, namesIn } from "./match.ts";
import { statements } from "./schema.ts";

const NAMES_AT_A_TIME = 200;

export interface Period {
  account: string;
  currency: string;
  first_day: Day;
  last_day: Day;
  days: number;
  through_number: number;
}

function toEntries(
  journals: readonly JournalView[],
  { account, currency }: Period,
  { time_zone }: Merchant,
): Candidate[] {
  return journals.flatMap((journal) => {
    const { debits, credits } = effectOn(journal, account, currency);
    const { id: number, resource_id, reference, reverses } = journal;
    const day = dayNumber(dayOf(journal.original_at ?? journal.effective_at, time_zone));
    return debits === credits
      ? []
      : {
          number,
          day,
          amount: debits - credits,
          resource_id,
          reference,
          reverses,
          booking_key: isBooking(journal) ? journal.source_key : null,
        };
  });
}

/** The account's journals in and around the period, by their own dates, even where a closing moved them later. */
async function entriesAround(db: Db, merchant: Merchant, period: Period): Promise<Map<string, Candidate>> {
  const from = addDays(period.first_day, -period.days);
  const to = addDays(period.last_day, period.days + 1);
  const moved = (await listClosings(db, merchant, { limit: 1000 })).data.filter(({ through }) => through >= from);
  const ranges = [
    { from, to },
    ...moved.map(({ open_from }) => ({ from: open_from, to: instantAt(Date.parse(open_from) + 1) })),
  ];
  const entries = new Map<string, Candidate>();
  for (const range of ranges) {
    for await (const page of everyJournal(db, merchant, { ...period, ...range })) {
      for (const entry of toEntries(page, period, merchant))
        if (entry.day >= dayNumber(from) && entry.day < dayNumber(to)) entries.set(entry.number, entry);
    }
  }
  return entries;
}

/** The journals that lines name, however far their dates are. Otherwise such a line could be booked again. */
async function entriesNamedBy(
  db: Db,
  merchant: Merchant,
  period: Period,
  lines: readonly Line[],
): Promise<Candidate[]> {
  const names = [...new Set(lines.flatMap(namesIn))];
  const entries = [] as Candidate[];
  const withAmount = new Set(lines.flatMap((line) => namesIn(line).map((name) => `${line.amount} ${name}`)));
  for (let first = 0; first < names.length; first += NAMES_AT_A_TIME) {
    const some = names.slice(first, first + NAMES_AT_A_TIME);
    const name = sql`wanted.name`;
    const latest = (condition: SQL) => sql`(
      select number::float8 from resources where merchant = ${merchant.id} and ${condition} and times_posted > 0 order by first_seq desc limit 1)`;
    const named = await db.execute<{ number: number }>(sql`
      select distinct found.* from unnest(${arrayOf(some, "text")}) as wanted (name), lateral (
        ${latest(sql`id = ${name}`)} union all ${latest(hasText(sql`external_id`, name))} union all ${latest(hasText(sql`reference`, name))}
      ) found`);
    if (!named.length) continue;
    const journals = await journalsOfResources(
      db,
      merchant,
      named.map(({ number }) => number),
    );
    // A reference may be used again month after month, so it counts only with the same amount.
    entries.push(
      ...toEntries(journals, period, merchant).filter(
        (entry) => some.includes(entry.resource_id ?? "") || withAmount.has(`${entry.amount} ${entry.reference}`),
      ),
    );
  }
  return entries;
}

/** For those of the entries that another statement matched with a line from outside this period, that line's day. */
async function claimsOn(
  db: Db,
  merchant: Merchant,
  period: Period,
  entries: ReadonlyMap<string, Candidate>,
): Promise<Map<Candidate, number>> {
  const { account, currency, first_day, last_day, days } = period;
  const dates = [...new Set([...entries.values()].map(({ day }) => day))].sort((a, b) => a - b);
  const from = addDays("1970-01-01", (dates[0] ?? 0) - days);
  const to = addDays("1970-01-01", (dates.at(-1) ?? 0) + days);
  const isOfAccount = and(
    eq(statements.merchant, merchant.id),
    eq(statements.account, account),
    eq(statements.currency, currency),
  );
  const claims = new Map<Candidate, number>();
  for (const { id } of await db
    .select({ id: statements.id })
    .from(statements)
    .where(and(isOfAccount, gte(statements.last_day, from), lte(statements.first_day, to)))) {
    const [row] = await db
      .select({ matches: statements.matches })
      .from(statements)
      .where(and(isOfAccount, eq(statements.id, id)));
    for (const [day, number] of JSON.parse(row?.matches ?? "[]") as [Day, string][]) {
      const entry = entries.get(number);
      if (entry && (day < first_day || day > last_day)) claims.set(entry, dayNumber(day));
    }
  }
  return claims;
}

/** The journals that these lines may match. One that another period's line has taken stays there, unless a line here is as near. */
export async function candidatesFor(
  db: Db,
  merchant: Merchant,
  period: Period,
  lines: readonly Line[],
): Promise<Candidate[]> {
  const entries = await entriesAround(db, merchant, period);
  const known = new Set([...entries.values()].flatMap(({ resource_id, reference }) => [resource_id, reference]));
  const strangers = lines.filter(({ references }) => !references.some((reference) => known.has(reference)));
  for (const entry of await entriesNamedBy(db, merchant, period, strangers)) entries.set(entry.number, entry);

  const here = new Set(lines.map(({ amount, day }) => `${amount} ${dayNumber(day)}`));
  for (const [entry, day] of await claimsOn(db, merchant, period, entries)) {
    const reach = Math.min(Math.abs(day - entry.day), period.days);
    const nearDays = Array.from({ length: 2 * reach + 1 }, (_, index) => entry.day - reach + index);
    if (!nearDays.some((near) => here.has(`${entry.amount} ${near}`))) entries.delete(entry.number);
  }
  return [...entries.values()];
}
