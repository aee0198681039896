import { sql } from "drizzle-orm";
import type { JournalView } from "../../ledger/journals.ts";
import { effectOn, listJournals } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { addDays } from "../../platform/values/calendar.ts";
import { readStatementRow } from "./view.ts";

const MAX_ON_A_SIDE = 100;

/** The journals of the days just before and after a statement that no line has matched. Its first deposit may hold them. */
export async function journalsNearby(db: Db, merchant: Merchant, id: number): Promise<JournalView[]> {
  const { account, currency, first_day, last_day, days } = await readStatementRow(db, merchant, id);
  const [from, to] = [addDays(first_day, -days), addDays(last_day, days + 1)];
  const page = { account, limit: MAX_ON_A_SIDE };
  const before = await listJournals(db, merchant, { ...page, from, to: first_day, order: "desc" });
  const after = await listJournals(db, merchant, { ...page, from: addDays(last_day, 1), to, order: "asc" });
  const moving = [...before.data.toReversed(), ...after.data].filter((journal) => {
    const { debits, credits } = effectOn(journal, account, currency);
    return debits !== credits && !journal.reverses && !journal.reversed_by;
  });
  if (!moving.length) return [];
  const ids = arrayOf(
    moving.map((journal) => journal.id),
    "text",
  );
  const matched = await db.execute<{ id: string }>(sql`
    select jsonb_array_elements_text(journal_ids) as id from statement_items
    where merchant = ${merchant.id} and kind = 'matched' and jsonb_exists_any(journal_ids, ${ids}) and version = any(array(
      select version from statements where merchant = ${merchant.id} and account = ${account} and last_day >= ${addDays(from, -days)} and first_day < ${addDays(to, days)}))`);
  const taken = new Set(matched.map((each) => each.id));
  return moving.filter((journal) => !taken.has(journal.id));
}
