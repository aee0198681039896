import { and, eq, gte, inArray, lte } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";
import { listClosings } from "../ledger/closing.ts";
import { effectOn, everyJournal, type JournalView, journalsOfResources } from "../ledger/journals.ts";
import { resourceKey } from "../resources/carry-out.ts";
import { resources } from "../resources/schema.ts";
import { addDays, type Day, dayOf } from "../values/calendar.ts";
import { instantAt } from "../values/clock.ts";
import { isBooking } from "./booking-key.ts";
import type { Line } from "./lines.ts";
import { dayNumber, type Entry, namesIn } from "./match.ts";
import { statements } from "./schema.ts";

const IDS_AT_A_TIME = 400;

export interface Period {
  account: string;
  currency: string;
  first_day: Day;
  last_day: Day;
  days: number;
  through_number: number;
}

function toEntries(journals: readonly JournalView[], { account, currency }: Period, { time_zone }: Merchant): Entry[] {
  return journals.flatMap((journal) => {
    const [{ debits, credits }, { id: number, resource_id, reference, reverses }] = [
      effectOn(journal, account, currency),
      journal,
    ];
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
export async function entriesAround(db: Db, merchant: Merchant, period: Period): Promise<Map<string, Entry>> {
  const [from, to] = [addDays(period.first_day, -period.days), addDays(period.last_day, period.days + 1)];
  const moved = (await listClosings(db, merchant)).data.filter(({ through }) => through >= from);
  const ranges = [
    { from, to },
    ...moved.map(({ open_from }) => ({ from: open_from, to: instantAt(Date.parse(open_from) + 1) })),
  ];
  const entries = new Map<string, Entry>();
  for (const range of ranges) {
    for await (const page of everyJournal(db, merchant, { ...period, ...range })) {
      for (const entry of toEntries(page, period, merchant))
        if (entry.day >= dayNumber(from) && entry.day < dayNumber(to)) entries.set(entry.number, entry);
    }
  }
  return entries;
}

/** The journals that lines name by the provider's id, however far their dates are. Otherwise such a line could be booked again. */
export async function entriesNamedBy(
  db: Db,
  merchant: Merchant,
  period: Period,
  lines: readonly Line[],
): Promise<Entry[]> {
  const [ids, entries] = [[...new Set(lines.flatMap(namesIn))], [] as Entry[]];
  for (let first = 0; first < ids.length; first += IDS_AT_A_TIME) {
    const named = await db
      .select()
      .from(resources)
      .where(and(eq(resources.merchant, merchant.id), inArray(resources.id, ids.slice(first, first + IDS_AT_A_TIME))));
    const keys = named
      .filter(({ times_posted }) => times_posted)
      .map((resource) => resourceKey(resource.source, resource));
    if (keys.length) entries.push(...toEntries(await journalsOfResources(db, merchant, keys), period, merchant));
  }
  return entries;
}

/** The journals that other statements have matched with lines from outside this period. */
export async function takenNextDoor(
  db: Db,
  merchant: Merchant,
  { account, currency, first_day, last_day, days }: Period,
): Promise<string[]> {
  const isNear = and(
    gte(statements.last_day, addDays(first_day, -2 * days)),
    lte(statements.first_day, addDays(last_day, 2 * days)),
  );
  const isOfAccount = and(
    eq(statements.merchant, merchant.id),
    eq(statements.account, account),
    eq(statements.currency, currency),
  );
  const taken = [];
  for (const { id } of await db.select({ id: statements.id }).from(statements).where(and(isOfAccount, isNear))) {
    const [row] = await db
      .select({ matches: statements.matches })
      .from(statements)
      .where(and(isOfAccount, eq(statements.id, id)));
    taken.push(
      (JSON.parse(row?.matches ?? "[]") as [Day, string][]).flatMap(([day, number]) =>
        day < first_day || day > last_day ? number : [],
      ),
    );
  }
  return taken.flat();
}
