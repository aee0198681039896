import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../config/config.ts";
import { compareText } from "../lifecycle/order.ts";
import type { Db } from "../platform/db/database.ts";
import { pageInput, pageOf, readCursor, toPage } from "../platform/db/page.ts";
import { parameter } from "../platform/db/rows.ts";
import { dayOrInstantInput, endOf } from "../platform/values/calendar.ts";
import { amountOutput } from "../platform/values/money.ts";
import { NOTHING, sumsBefore } from "./as-of.ts";
import { accountInput, ancestorsOf, isWithin, normalBalance } from "./chart.ts";

const balanceView = z
  .object({
    account: z.string(),
    currency: z.string(),
    debits: amountOutput,
    credits: amountOutput,
    balance: amountOutput.describe("On the account's normal side."),
    pending_in: amountOutput,
    pending_out: amountOutput,
  })
  .meta({ id: "Balance" });
export type BalanceView = z.infer<typeof balanceView>;

export const balancesView = pageOf(balanceView).extend({
  totals: z.array(balanceView).describe("Each parent account with all below it, over every page."),
});
export type BalancesView = z.infer<typeof balancesView>;

export const asOfInput = dayOrInstantInput.describe(
  "A moment is exclusive. A date includes that whole day in the merchant's zone.",
);

export const balancesInput = pageInput.extend({
  account: accountInput.optional().describe("The account and all below it."),
  as_of: asOfInput.optional(),
});

const SUMS = ["debits", "credits", "pending_in", "pending_out"] as const;

type Sums = Omit<BalanceView, "balance">;

function toView({ account, currency, debits, credits, pending_in, pending_out }: Sums): BalanceView {
  const balance = String(normalBalance(account, BigInt(debits), BigInt(credits)));
  return { account, currency, debits, credits, balance, pending_in, pending_out };
}

const nameOf = ({ account, currency }: Sums): string => `${account} ${currency}`;

function rollUp(rows: readonly Sums[], root = ""): Sums[] {
  const parents = new Set(rows.flatMap(({ account }) => ancestorsOf(account)).concat(root));
  const totals = new Map<string, Sums>();
  for (const row of rows) {
    for (const account of [...ancestorsOf(row.account), row.account]) {
      if (!parents.has(account) || account.length < root.length) continue;
      const total = { ...row, account };
      const sofar = totals.get(nameOf(total));
      if (sofar) for (const sum of SUMS) total[sum] = String(BigInt(sofar[sum]) + BigInt(row[sum]));
      totals.set(nameOf(total), total);
    }
  }
  return [...totals.values()].sort((a, b) => compareText(nameOf(a), nameOf(b)));
}

async function currentSums(db: Db, merchant: Merchant, account: string | undefined): Promise<Sums[]> {
  return db.execute<Sums>(sql`
    select account, currency, debits, credits, pending_in, pending_out from balances
    where merchant = ${parameter(merchant.id)} and ${isWithin(sql`account`, account)}`);
}

/** What was pending in the past is not kept. */
async function pastSums(db: Db, merchant: Merchant, account: string | undefined, asOf: string): Promise<Sums[]> {
  const { accounts } = await sumsBefore(db, merchant, account, [endOf(asOf, merchant.time_zone)]);
  return accounts.map(({ account, currency, before: [sum = NOTHING] }) => ({
    account,
    currency,
    debits: String(sum.debits),
    credits: String(sum.credits),
    pending_in: "0",
    pending_out: "0",
  }));
}

export async function listBalances(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof balancesInput>,
): Promise<BalancesView> {
  const sums = await (input.as_of
    ? pastSums(db, merchant, input.account, input.as_of)
    : currentSums(db, merchant, input.account));
  // An account where money was only expected, and never came, is no part of the books.
  const rows = sums
    .filter((row) => SUMS.some((sum) => row[sum] !== "0"))
    .sort((a, b) => compareText(nameOf(a), nameOf(b)));
  const last = readCursor(input.cursor, z.string()) ?? "";
  const page = toPage(
    rows.filter((row) => nameOf(row) > last),
    input.limit,
    nameOf,
  );
  return {
    data: page.data.map(toView),
    next_cursor: page.next_cursor,
    totals: rollUp(rows, input.account).map(toView),
  };
}
