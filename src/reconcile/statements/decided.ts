import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { addDays } from "../../platform/values/calendar.ts";
import { forEachInSlices } from "../../platform/values/slices.ts";
import type { KeyedLine } from "./booking-key.ts";
import type { Period } from "./candidates.ts";

/** The oldest line of a match lists all of its journals. Were each line to, thousands of both would make millions. */
const JOURNALS_ON_EACH_LINE = 20;

export interface Decisions {
  /** The journals of each line that a person matched, by its key. */
  byHand: Map<string, string[]>;
  /** Journals that a person gave to a line, of this statement or of another period's, and those of the other part of a split day. */
  taken: Set<string>;
  /** The keys of lines whose match a person undid. */
  undone: Set<string>;
}

export const isDecidedFor = (merchant: Merchant, { account, currency }: Pick<Period, "account" | "currency">): SQL =>
  sql`merchant = ${merchant.id} and account = ${account} and currency = ${currency}`;

/** The matched lines that the account's statements have on the days that this one splits with them. */
async function matchedOnSplitDays(
  db: Db,
  merchant: Merchant,
  period: Period,
): Promise<{ key: string; journal_ids: string[] }[]> {
  if (!period.split_days.length) return [];
  const days = arrayOf(period.split_days, "date");
  return db.execute<{ key: string; journal_ids: string[] }>(sql`
    select key, journal_ids from statement_items
    where merchant = ${merchant.id} and kind = 'matched' and day = any(${days}) and version = any(array(
      select version from statements where ${isDecidedFor(merchant, period)} and (first_day = any(${days}) or last_day = any(${days}))
        and (first_day = ${period.last_day} or last_day = ${period.first_day})))`);
}

export async function loadDecisions(
  db: Db,
  merchant: Merchant,
  period: Period,
  lines: readonly KeyedLine[],
): Promise<Decisions> {
  const { first_day, last_day, days } = period;
  const isNear = sql`${isDecidedFor(merchant, period)} and day between ${addDays(first_day, -days)} and ${addDays(last_day, days)}`;
  const isLine = sql`member like 'statement:%'`;
  const groups = await db.execute<{
    match_id: string | null;
    keys: string[];
    journals: string[] | null;
    is_elsewhere: boolean;
  }>(sql`
    select match_id, array_agg(member order by day, member) filter (where ${isLine}) as keys, array_agg(member order by length(member), member) filter (where not ${isLine}) as journals,
      bool_or(${isLine} and day not between ${first_day} and ${last_day}) as is_elsewhere
    from (
      select * from statement_matches where match_id = any(array(select match_id from statement_matches where ${isNear}))
      union all select * from statement_matches where ${isNear} and match_id is null
    ) members group by match_id`);
  const decisions: Decisions = { byHand: new Map(), taken: new Set(), undone: new Set() };
  const here = new Set<string>();
  if (groups.length || period.split_days.length) await forEachInSlices(lines, ({ key }) => here.add(key));
  for (const { match_id, keys, journals, is_elsewhere } of groups) {
    const own = keys.filter((key) => here.has(key));
    const some = journals?.slice(0, JOURNALS_ON_EACH_LINE) ?? [];
    for (const [index, key] of own.entries())
      match_id ? decisions.byHand.set(key, index ? some : (journals ?? [])) : decisions.undone.add(key);
    // A file that words the line in another way gives it another key. Its journals must then be free to match.
    if (own.length || is_elsewhere) for (const number of journals ?? []) decisions.taken.add(number);
  }
  for (const { key, journal_ids } of await matchedOnSplitDays(db, merchant, period))
    if (!here.has(key)) for (const number of journal_ids) decisions.taken.add(number);
  return decisions;
}
