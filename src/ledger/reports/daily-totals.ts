import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { accountInput } from "../../platform/values/account.ts";
import { addDays, dayInput, daysBetween, isInOrder, startOf } from "../../platform/values/calendar.ts";
import { coded } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { minus, totalAt, totalsBefore } from "../as-of.ts";
import { normalBalance } from "../chart.ts";
import { say } from "../messages.ts";

const MAX_DAYS = 366;

export const dailyTotalsInput = z
  .object({
    account: accountInput.default("assets").describe("The account and all below it."),
    from: dayInput.describe("The first day."),
    to: dayInput.describe("The day after the last."),
  })
  .check(isInOrder)
  .refine(({ from, to }) => !(daysBetween(from, to) > MAX_DAYS), {
    error: coded(say.range_too_long({ days: MAX_DAYS })),
    path: ["to"],
  });

const dayView = z.object({
  date: z.string(),
  currency: z.string(),
  debits: amountOutput,
  credits: amountOutput,
  balance: amountOutput.describe("At the day's end, on the account's normal side."),
});

export const dailyTotalsView = z.object({ account: z.string(), data: z.array(dayView) }).meta({ id: "DailyTotals" });
export type DailyTotalsView = z.infer<typeof dailyTotalsView>;

/** A row for every day and currency, quiet days too. */
export async function readDailyTotals(
  db: Db,
  merchant: Merchant,
  { account, from, to }: z.infer<typeof dailyTotalsInput>,
): Promise<DailyTotalsView> {
  const days = Array.from({ length: daysBetween(from, to) }, (_, index) => addDays(from, index));
  const { accounts } = await totalsBefore(
    db,
    merchant,
    account,
    [...days, to].map((day) => startOf(day, merchant.time_zone)),
  );
  const currencies = [...new Set(accounts.map(({ currency }) => currency))].sort();
  const data = days.flatMap((date, index) =>
    currencies.map((currency) => {
      const end = totalAt(accounts, currency, index + 1);
      const { debits, credits } = minus(end, totalAt(accounts, currency, index));
      return {
        date,
        currency,
        debits: String(debits),
        credits: String(credits),
        balance: String(normalBalance(account, end.debits, end.credits)),
      };
    }),
  );
  return { account, data };
}
