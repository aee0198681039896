import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { END_OF_TIME } from "../../ledger/as-of.ts";
import { compareText } from "../../lifecycle/order.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { settlingSources } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inIndexOrder } from "../../platform/db/snapshot.ts";
import { dayOf, dayOrInstantInput, isInOrder, startOf } from "../../platform/values/calendar.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { readOwed } from "./owed.ts";
export const gatewaysInput = z
  .object({
    from: dayOrInstantInput.optional().describe("The start of the period for what was kept. By default, this month's."),
    to: dayOrInstantInput.optional().describe("Exclusive."),
  })
  .check(isInOrder);

const stageView = z.object({
  amount: amountOutput,
  since: z.string().nullable().describe("The date of the oldest of it."),
  overdue: amountOutput.describe("How much of it is past the source's limit."),
});

const rowView = z.object({
  source: z.string(),
  currency: z.string(),
  owed: amountOutput.describe("The three stages together, now."),
  clearing: stageView.describe("Sold, and not yet seen in the gateway's own ledger. Until then it includes the fees."),
  balance: stageView.describe("In the gateway's own ledger."),
  in_transit: stageView.describe("Paid out, and not yet seen at the bank."),
  sales: amountOutput.describe("In the period, as are the next three."),
  fees: amountOutput,
  withheld: amountOutput,
  disputes: amountOutput,
});

export const gatewaysView = z
  .object({ from: z.string(), to: z.string().nullable(), data: z.array(rowView) })
  .meta({ id: "Gateways" });
export type GatewaysView = z.infer<typeof gatewaysView>;

type Figure = "sales" | "fees" | "withheld" | "disputes";
type Sum = { source: string; currency: string; figure: Figure | null; amount: string };

const JOURNALS_AT_A_TIME = 20_000;

/** A page at a time, so that a long period neither passes the deadline of a query nor holds the embedded database. */
async function* sumsIn(db: Db, merchant: Merchant, from: Instant, to: Instant): AsyncGenerator<Sum> {
  const sources = arrayOf(
    settlingSources(merchant).map(({ name }) => name),
    "text",
  );
  for (let after: SQL | undefined = sql`effective_at >= ${from}`; after; ) {
    const rest: SQL = sql`select * from journal_rows where merchant = ${merchant.id} and ${after} and effective_at < ${to} order by effective_at, number`;
    const [sums, [last]] = await inIndexOrder(
      db,
      async (tx) =>
        [
          await tx.execute<Sum>(sql`
        select r.source, a.currency, sum(case when is_debit then p.amount else -p.amount end) as amount,
          case when a.account like 'assets:taxes:withheld:%' then 'withheld'
            when a.account ~ '^expenses:(fees|taxes:gmf)(:|$)' then 'fees'
            when a.account = 'expenses:disputes' then 'disputes'
            when r.kind = 'capture' and a.account !~ '^assets:' then 'sales' end as figure
        from (${rest} limit ${JOURNALS_AT_A_TIME}) j,
          lateral (select source, kind from resources where number = j.resource and source = any(${sources}) offset 0) r,
          lateral (select * from posting_rows where merchant = j.merchant and journal_number = j.number offset 0) p,
          lateral (select account, currency from balances where account_key = p.account_key limit 1) a
        group by 1, 2, 4`),
          await tx.execute(sql`${rest} offset ${JOURNALS_AT_A_TIME - 1} limit 1`),
        ] as const,
    );
    yield* sums;
    after = last && sql`(effective_at, number) > (${last.effective_at}, ${last.number})`;
  }
}

/** What each gateway owes now and since when, and what it kept in a period. */
export async function readGateways(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof gatewaysInput>,
  now_ms: number,
): Promise<GatewaysView> {
  const { time_zone } = merchant;
  const to = input.to ? startOf(input.to, time_zone) : null;
  const from = startOf(
    input.from ?? `${dayOf(new Date(to ? Date.parse(to) - 1 : now_ms), time_zone).slice(0, 8)}01`,
    time_zone,
  );
  const rows = new Map<string, GatewaysView["data"][number]>();
  function rowOf(source: string, currency: string) {
    const none = { amount: "0", since: null, overdue: "0" };
    const empty = {
      source,
      currency,
      owed: "0",
      clearing: none,
      balance: none,
      in_transit: none,
      sales: "0",
      fees: "0",
      withheld: "0",
      disputes: "0",
    };
    const row = rows.get(`${source} ${currency}`) ?? empty;
    rows.set(`${source} ${currency}`, row);
    return row;
  }
  for (const { source, currency, stage, amount, since, overdue } of await readOwed(db, merchant, now_ms)) {
    const row = rowOf(source.name, currency);
    row[stage] = { amount: `${amount}`, since, overdue: `${overdue}` };
    row.owed = `${BigInt(row.owed) + amount}`;
  }
  for await (const { source, currency, figure, amount } of sumsIn(db, merchant, from, to ?? END_OF_TIME)) {
    const row = rowOf(source, currency);
    if (figure) row[figure] = `${BigInt(row[figure]) + (figure === "sales" ? -1n : 1n) * BigInt(amount)}`;
  }
  return { from, to, data: [...rows].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row) };
}
