import { type SQL, sql } from "drizzle-orm";
import { ancestorsOf, isWithin } from "../../ledger/chart.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Books } from "../../merchants/books/write.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { addDays, type Day, dayOf, daysBetween, endOf, startOf } from "../../platform/values/calendar.ts";
import { toInstant } from "../../platform/values/instant.ts";
import { groupBy } from "../../platform/values/list.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { isBooking } from "./booking-key.ts";
import { say } from "./messages.ts";
import type { Item, Statement } from "./schema.ts";

/** A journal on the statement's account, or on one above or below it, that no line accounts for. */
interface Suspect {
  number: number;
  day: Day;
  amount: bigint;
  origin: "event" | "booking" | "person";
  accounts: string[];
}

const monthOf = (day: Day): Day => `${day.slice(0, 8)}01`;

async function loadSuspects({ tx, merchant }: Books, statement: Statement): Promise<Suspect[]> {
  const { account, currency, days, version, through_number } = statement;
  // A month's fees are often posted by hand on its last day.
  const first_day = addDays(monthOf(statement.first_day), -days);
  const end_day = addDays(monthOf(addDays(monthOf(statement.last_day), 31)), days);
  const from = startOf(first_day, merchant.time_zone);
  const to = startOf(end_day, merchant.time_zone);
  const isInPeriod = sql`(j.effective_at >= ${startOf(statement.first_day, merchant.time_zone)} and j.effective_at < ${endOf(statement.last_day, merchant.time_zone)})`;
  const matchedIn = (versions: SQL) => sql`
    select id::bigint as number from statement_items, jsonb_array_elements_text(journal_ids) id
    where merchant = ${merchant.id} and kind = 'matched' and version = any(array(${versions}))`;
  const others = sql`
    select version from statements
    where merchant = ${merchant.id} and account = ${account} and currency = ${currency} and last_day >= ${first_day} and first_day < ${end_day} and version <> ${version}`;
  const postings = (isWhen: SQL) => sql`
    select journal_number, case when is_debit then amount else -amount end as amount from posting_rows
    where ${isWhen} and account_key = any(array(
      select account_key from balances where merchant = ${merchant.id} and currency = ${currency}
        and (${isWithin(sql`account`, account)} or account = any(${arrayOf(ancestorsOf(account), "text")}))))`;
  const rows = await tx.execute<{
    number: number;
    at: string;
    amount: string;
    own_key: string | null;
    accounts: string[];
  }>(sql`
    select j.number::float8, coalesce(j.original_at, j.effective_at) as at, open.amount, j.own_key,
      array(select account from ${withAccounts} where p.merchant = j.merchant and p.journal_number = j.number) as accounts
    from (
      select number, sum(amount) as amount from (
        select journal_number as number, amount from (
          ${postings(sql`effective_at >= ${from} and effective_at < ${to}`)} union all
          ${postings(sql`effective_at = any(array(select open_from from closings where merchant = ${merchant.id} and open_from >= ${to}))`)}) posted
        union all select number, null from (${matchedIn(sql`select ${version}::bigint`)}) own
        union all select number, null from (${matchedIn(others)}) other where number <= ${through_number}
      ) listed group by number having count(amount) = count(*)
    ) open, lateral (select * from journal_rows where (merchant, number) = (${merchant.id}, open.number) limit 1) j
    where (j.own_key is not null or j.number > ${through_number} or ${isInPeriod}) and j.reverses is null and coalesce(j.original_at, j.effective_at) < ${to}
      and not exists (select from journal_rows r where (r.merchant, r.reverses) = (j.merchant, j.number))`);
  return rows.map(({ number, at, amount, own_key, accounts }) => ({
    number,
    day: dayOf(toInstant(at), merchant.time_zone),
    amount: BigInt(amount),
    origin: own_key === null ? "event" : isBooking({ source_key: own_key }) ? "booking" : "person",
    accounts,
  }));
}

/** Gives a function that says why booking a line to an account may post its money twice, if it may. */
export async function duplicateFinder(
  books: Books,
  statement: Statement,
): Promise<(line: Item, account: string, force: boolean) => Refusal | undefined> {
  const suspects = await loadSuspects(books, statement);
  const byAmount = groupBy(suspects, ({ amount }): bigint | null => amount);
  const byAccount = new Map<string, Suspect>();
  for (const suspect of suspects) {
    if (suspect.origin === "person")
      for (const account of suspect.accounts) byAccount.set(`${account} ${suspect.amount > 0n}`, suspect);
  }
  return ({ row, day, amount }, account, force) => {
    const alike = byAmount.get(amount) ?? [];
    const newer = alike.find(
      (each) => each.number > statement.through_number && Math.abs(daysBetween(each.day, day)) <= statement.days,
    );
    if (newer) return new Refusal(409, "statement_outdated", say.statement_outdated({ number: newer.number }));
    if (force) return undefined;
    const twin = alike.find((each) => each.origin !== "booking" || each.day === day);
    if (twin) return new Refusal(409, "may_be_posted", say.line_may_be_journal({ row, number: twin.number }));
    const total = byAccount.get(`${account} ${(amount ?? 0n) > 0n}`);
    return (
      total && new Refusal(409, "may_be_posted", say.line_may_be_in_journal({ row, number: total.number, account }))
    );
  };
}
