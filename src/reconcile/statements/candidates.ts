import { and, eq, gt, gte, lt, lte, or, type SQL, sql } from "drizzle-orm";
import { isWithin } from "../../ledger/chart.ts";
import { listClosings } from "../../ledger/closing.ts";
import { effectOn, type JournalView, journalsOfResources } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { merchantHasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inIndexOrder } from "../../platform/db/snapshot.ts";
import { addDays, type Day, dayOf, startOf } from "../../platform/values/calendar.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { type Instant, toInstant } from "../../platform/values/instant.ts";
import { forEachInSlices, inSlices } from "../../platform/values/slices.ts";
import { isBooking, type KeyedLine as Line, lineKeyOf } from "./booking-key.ts";
import { everyItem } from "./items.ts";
import { type Candidate, dayNumber, namesIn } from "./match.ts";
import { statements } from "./schema.ts";
import { withItems } from "./view.ts";

const LINES_AT_A_TIME = 200;
const JOURNALS_AT_A_TIME = 1000;

export interface Period {
  account: string;
  currency: string;
  first_day: Day;
  last_day: Day;
  days: number;
  through_number: number;
  split_days: Day[];
}

/** Journals of events, as the statement's account sees them. */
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
      : { number, day, amount: debits - credits, resource_id, reference, reverses, booking_key: null };
  });
}

type Posted = Pick<Candidate, "number" | "resource_id" | "reference" | "reverses"> &
  Record<"effective_at" | "own_at" | "amount" | "source_key", string>;

/** What each journal of a range posted to one account. Whole journals would take several times the time and memory. */
async function* postedTo(
  db: Db,
  merchant: Merchant,
  account_key: number,
  [from, to]: Instant[],
  through_number: number,
): AsyncGenerator<Posted[]> {
  for (let isAfter: SQL | undefined = sql`effective_at >= ${from}`; isAfter; ) {
    const query: SQL = sql`
      select j.number::text, p.effective_at, coalesce(j.original_at, j.effective_at) as own_at, p.amount, j.reference, j.reverses::text,
        coalesce(j.own_key, '') as source_key, (select id from resources where number = j.resource) as resource_id
      from (
        select effective_at, journal_number, sum(case when is_debit then amount else -amount end) as amount from posting_rows
        where account_key = ${account_key} and ${isAfter} and effective_at < ${to} and journal_number <= ${through_number}
        group by 1, 2 order by 1, 2 limit ${JOURNALS_AT_A_TIME}
      ) p, lateral (select * from journal_rows where (merchant, number) = (${merchant.id}, p.journal_number) limit 1) j
      order by p.effective_at, p.journal_number`;
    const page: Posted[] = await inIndexOrder(db, (tx) => tx.execute<Posted>(query));
    yield page;
    const last = page[JOURNALS_AT_A_TIME - 1];
    isAfter = last && sql`(effective_at, journal_number) > (${last.effective_at}, ${last.number})`;
  }
}

/** The account's journals in and around the period, by their own dates, even where a closing moved them later. */
async function entriesAround(db: Db, merchant: Merchant, period: Period): Promise<Map<string, Candidate>> {
  const { time_zone } = merchant;
  const from = addDays(period.first_day, -period.days);
  const to = addDays(period.last_day, period.days + 1);
  const end = startOf(to, time_zone);
  const moved = (await listClosings(db, merchant, { limit: 1000 })).data.filter(({ open_from }) => open_from >= end);
  const ranges = [
    [startOf(from, time_zone), end],
    ...moved.map(({ open_from }) => [open_from, instantAt(Date.parse(open_from) + 1)]),
  ];
  const accounts = await db.execute<{ account_key: number }>(sql`
    select account_key from balances
    where merchant = ${merchant.id} and currency = ${period.currency} and ${isWithin(sql`account`, period.account)} and account_key is not null`);
  const entries = new Map<string, Candidate>();
  for (const [{ account_key }, range] of accounts.flatMap((account) =>
    ranges.map((each) => [account, each] as const),
  )) {
    for await (const page of postedTo(db, merchant, account_key, range, period.through_number)) {
      for (const row of page) {
        const { number, resource_id, reference, reverses } = row;
        const day = dayOf(toInstant(row.own_at), time_zone);
        const amount = BigInt(row.amount) + (entries.get(number)?.amount ?? 0n);
        const booking_key = isBooking(row) ? lineKeyOf(row) : null;
        if (!amount || day < from || day >= to) entries.delete(number);
        else
          entries.set(number, { number, day: dayNumber(day), amount, resource_id, reference, reverses, booking_key });
      }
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
  const entries = [] as Candidate[];
  for await (const slice of inSlices(lines, LINES_AT_A_TIME)) {
    const some = [...new Set(slice.flatMap(namesIn))];
    if (!some.length) continue;
    const withAmount = new Set(slice.flatMap((line) => namesIn(line).map((name) => `${line.amount} ${name}`)));
    const name = sql`wanted.name`;
    const latest = (condition: SQL) => sql`(
      select number::float8 from resources where ${condition} and times_posted > 0 order by first_seq desc limit 1)`;
    const has = (column: SQL) => merchantHasText(merchant.id, column, name);
    const named = await db.execute<{ number: number }>(sql`
      select distinct found.* from unnest(${arrayOf(some, "text")}) as wanted (name), lateral (
        ${latest(sql`merchant = ${merchant.id} and id = ${name}`)}
        union all ${latest(has(sql`external_id`))} union all ${latest(has(sql`reference`))}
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
  const isOutside = sql`kind = 'matched' and day not between ${first_day} and ${last_day}`;
  const isInReach = and(gte(statements.last_day, from), lte(statements.first_day, to));
  const reachesOut = or(lt(statements.first_day, first_day), gt(statements.last_day, last_day));
  for (const statement of await db
    .select()
    .from(statements)
    .where(and(isOfAccount, isInReach, reachesOut))) {
    await withItems(db, merchant, statement.id, async (current) => {
      for await (const items of everyItem(db, current, isOutside)) {
        for (const { day, journal_ids } of items)
          for (const entry of journal_ids.flatMap((number) => entries.get(number) ?? []))
            claims.set(entry, dayNumber(day));
      }
    });
  }
  return claims;
}

/**
 * A person's journal that was reversed, or any that was reversed on its own day, moved no money, unless a line here may be
 * the money coming back.
 */
function dropUndone(entries: Map<string, Candidate>, lines: readonly Line[], days: number): void {
  const reversals = [...entries.values()].filter(({ reverses }) => reverses);
  const amounts = new Set(reversals.map(({ amount }) => amount));
  const dated = new Set(lines.flatMap(({ amount, day }) => (amounts.has(amount) ? `${amount} ${dayNumber(day)}` : [])));
  for (const { number, reverses, resource_id, amount, day } of reversals) {
    const original = entries.get(reverses ?? "");
    if (!original || (resource_id && original.day !== day)) continue;
    if (
      Array.from({ length: 2 * days + 1 }, (_, index) => day - days + index).some((near) =>
        dated.has(`${amount} ${near}`),
      )
    )
      continue;
    entries.delete(number);
    entries.delete(original.number);
  }
}

/** A booking that was reversed is as if it had never been made, however late the reversal is dated. */
async function dropWithdrawn(db: Db, merchant: Merchant, entries: Map<string, Candidate>): Promise<void> {
  const bookings = [...entries.values()].filter(({ booking_key }) => booking_key);
  const reversed = await db.execute<{ reverses: string }>(sql`
    select reverses from journal_rows where merchant = ${merchant.id} and reverses = any(${arrayOf(
      bookings.map(({ number }) => number),
      "bigint",
    )})`);
  for (const { reverses } of reversed) entries.delete(String(reverses));
  for (const { number, reverses } of bookings) if (reverses) entries.delete(number);
}

/** The journals that these lines may match. One that another period's line has taken stays there, unless a line here is as near. */
export async function candidatesFor(
  db: Db,
  merchant: Merchant,
  period: Period,
  lines: readonly Line[],
): Promise<Candidate[]> {
  const entries = await entriesAround(db, merchant, period);
  await dropWithdrawn(db, merchant, entries);
  const known = new Set<string | null>();
  await forEachInSlices(entries.values(), ({ resource_id, reference }) => known.add(resource_id).add(reference));
  const strangers = lines.filter(({ references }) => !references.some((reference) => known.has(reference)));
  for (const entry of await entriesNamedBy(db, merchant, period, strangers)) entries.set(entry.number, entry);

  dropUndone(entries, lines, period.days);
  const claims = await claimsOn(db, merchant, period, entries);
  const here = new Set<string>();
  if (claims.size) await forEachInSlices(lines, ({ amount, day }) => here.add(`${amount} ${dayNumber(day)}`));
  for (const [entry, day] of claims) {
    const reach = Math.min(Math.abs(day - entry.day), period.days);
    const nearDays = Array.from({ length: 2 * reach + 1 }, (_, index) => entry.day - reach + index);
    if (!nearDays.some((near) => here.has(`${entry.amount} ${near}`))) entries.delete(entry.number);
  }
  return [...entries.values()];
}
