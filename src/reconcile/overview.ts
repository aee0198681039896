// Where the merchant's money is today: in the bank, with gateways, or owed to sellers.

import { eq, or, sql } from "drizzle-orm";
import { z } from "zod";
import { type BalanceView, listBalances } from "../ledger/balances.ts";
import { cashAccounts, gatewayAccounts, topmost } from "../ledger/cash.ts";
import { isWithin, SELLERS } from "../ledger/chart.ts";
import { type DailyTotalsView, readDailyTotals } from "../ledger/reports/daily-totals.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import { addDays, type Day, startOf, todayIn } from "../platform/values/calendar.ts";
import { amountOutput } from "../platform/values/money.ts";
import { statements } from "./statements/schema.ts";

const DAYS = 30;

const dayView = z.object({ date: z.string(), money_in: amountOutput, money_out: amountOutput });
export const overviewView = z
  .object({
    data: z.array(
      z.object({
        currency: z.string(),
        cash: amountOutput.describe(
          "In the accounts at Mono, those named for a bank or a till, and any that has had a statement.",
        ),
        pending_in: amountOutput,
        pending_out: amountOutput,
        owed_by_gateways: amountOutput.describe("In clearing, in their balances and in transit."),
        owed_to_sellers: amountOutput.describe(
          "Under liabilities:sellers, liabilities:vendedores, and the liabilities in no_overdraft.",
        ),
        other_liabilities: amountOutput,
        days: z
          .array(dayView)
          .describe(`What entered and left cash on each of the last ${DAYS} days. Moves within cash are left out.`),
      }),
    ),
  })
  .meta({ id: "Overview" });
export type OverviewView = z.infer<typeof overviewView>;

/** Each of these accounts with all below it, as of now. */
async function totalsOf(db: Db, merchant: Merchant, accounts: readonly string[]): Promise<BalanceView[]> {
  const found: BalanceView[] = [];
  for (const account of accounts) {
    const { data, totals } = await listBalances(db, merchant, { account, limit: 200 });
    const isThis = (row: BalanceView) => row.account === account;
    const summed = totals.filter(isThis);
    found.push(
      ...summed,
      ...data.filter((row) => isThis(row) && !summed.some(({ currency }) => currency === row.currency)),
    );
  }
  return found;
}

/**
 * What one journal, or one movement's journals, put into cash and took out of it on the same day: a move between two accounts,
 * or a journal with its reversal. Such a move has a posting outside the busiest account, so that one is not read through.
 */
async function movesWithin(
  db: Db,
  merchant: Merchant,
  cash: readonly string[],
  days: readonly Day[],
): Promise<Map<string, bigint>> {
  const bounds = [...days, addDays(days.at(-1) ?? "", 1)].map((day) => startOf(day, merchant.time_zone));
  const isRecent = sql`effective_at >= ${bounds[0]} and effective_at < ${bounds.at(-1)}`;
  const rows = await inSnapshot(db, (tx) =>
    tx.execute<{ day: number; currency: string; amount: string }>(sql`
      with cash as materialized (
        select account_key, currency, row_number() over (partition by currency order by debits + credits desc) as place from balances
        where merchant = ${merchant.id} and account_key is not null and ${or(...cash.map((account) => isWithin(sql`account`, account)))}
      ), suspects as (
        select j.* from cash, lateral (select * from posting_rows where account_key = cash.account_key and ${isRecent} offset 0) p,
          lateral (select number, resource, reverses from journal_rows where (merchant, number) = (p.merchant, p.journal_number) limit 1) j
        where place > 1
        union select number, resource, reverses from (select * from journal_rows where merchant = ${merchant.id} and reverses is not null offset 0) r where ${isRecent}
      ), journals as (
        select distinct coalesce(s.resource, -coalesce(s.reverses, s.number)) as movement, related.number from suspects s, lateral (
          select s.number union all select s.reverses union all select number from journal_rows where resource = s.resource) related
      )
      select day, currency, sum(amount) as amount from (
        select width_bucket(effective_at, ${arrayOf(bounds, "timestamptz")}) as day, currency,
          least(sum(case when is_debit then amount else 0 end), sum(case when is_debit then 0 else amount end)) as amount
        from journals j, lateral (select * from posting_rows where (merchant, journal_number) = (${merchant.id}, j.number) offset 0) p
          join cash using (account_key)
        group by movement, 1, 2
      ) moves group by 1, 2`),
  );
  return new Map(rows.map(({ day, currency, amount }) => [`${days[day - 1]} ${currency}`, BigInt(amount)]));
}

export async function readOverview(db: Db, merchant: Merchant): Promise<OverviewView> {
  const stated = await db
    .selectDistinct({ account: statements.account })
    .from(statements)
    .where(eq(statements.merchant, merchant.id));
  const cash = await totalsOf(
    db,
    merchant,
    cashAccounts(
      merchant,
      stated.map(({ account }) => account),
    ),
  );
  const gateways = await totalsOf(db, merchant, gatewayAccounts(merchant));
  const sellers = await totalsOf(
    db,
    merchant,
    topmost([...SELLERS, ...merchant.no_overdraft.filter((prefix) => prefix.startsWith("liabilities:"))]),
  );
  const liabilities = await totalsOf(db, merchant, ["liabilities"]);

  const to = addDays(todayIn(merchant.time_zone), 1);
  const from = addDays(to, -DAYS);
  const dates = Array.from({ length: DAYS }, (_, index) => addDays(from, index));
  const used = [...new Set(cash.map(({ account }) => account))];
  const daily: DailyTotalsView["data"] = [];
  for (const account of used) daily.push(...(await readDailyTotals(db, merchant, { account, from, to })).data);
  const within = used.length ? await movesWithin(db, merchant, used, dates) : new Map<string, bigint>();

  const currencies = new Set([...cash, ...gateways, ...liabilities].map(({ currency }) => currency));
  const data = [...currencies].sort().map((currency) => {
    const sum = <Field extends string>(rows: readonly (Record<Field, string> & { currency: string })[], field: Field) =>
      rows.reduce((total, row) => total + (row.currency === currency ? BigInt(row[field]) : 0n), 0n);
    const days = dates.map((date) => {
      const own = daily.filter((row) => row.date === date);
      const moved = within.get(`${date} ${currency}`) ?? 0n;
      return { date, money_in: `${sum(own, "debits") - moved}`, money_out: `${sum(own, "credits") - moved}` };
    });
    return {
      currency,
      cash: `${sum(cash, "balance")}`,
      pending_in: `${sum(cash, "pending_in")}`,
      pending_out: `${sum(cash, "pending_out")}`,
      owed_by_gateways: `${sum(gateways, "balance")}`,
      owed_to_sellers: `${sum(sellers, "balance")}`,
      other_liabilities: `${sum(liabilities, "balance") - sum(sellers, "balance")}`,
      days,
    };
  });
  return { data };
}
