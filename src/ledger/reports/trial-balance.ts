import { z } from "zod";
import type { Merchant } from "../../config/config.ts";
import type { Db } from "../../platform/db/database.ts";
import { dayOrInstantInput, endOf, startOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { END_OF_TIME, minus, NOTHING, sumsBefore } from "../as-of.ts";
import { asOfInput } from "../balances.ts";
import { codeOf, normalBalance } from "../chart.ts";
import { say } from "../messages.ts";

export const trialBalanceInput = z.object({
  from: dayOrInstantInput.optional().describe("What was posted before this is the opening balance."),
  as_of: asOfInput.optional(),
});

const totalView = z.object({
  currency: z.string(),
  debits: amountOutput,
  credits: amountOutput,
  debit_balance: amountOutput,
  credit_balance: amountOutput,
});

const rowView = totalView.extend({
  account: z.string(),
  account_code: z.string().nullable(),
  opening_balance: amountOutput.describe("On the account's normal side."),
  balance: amountOutput.describe("On the account's normal side."),
});

export const trialBalanceView = z
  .object({ data: z.array(rowView), totals: z.array(totalView) })
  .meta({ id: "TrialBalance" });
export type TrialBalanceView = z.infer<typeof trialBalanceView>;

export async function readTrialBalance(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof trialBalanceInput>,
): Promise<TrialBalanceView> {
  const from = startOf(input.from ?? EPOCH, merchant.time_zone);
  const to = endOf(input.as_of ?? END_OF_TIME, merchant.time_zone);
  if (to < from) throw Refusal.field(400, "invalid_field", "as_of", say.ends_before_start());
  const { accounts } = await sumsBefore(db, merchant, undefined, [from, to]);
  const data = accounts.flatMap(({ account, currency, before: [opening = NOTHING, closing = NOTHING] }) => {
    if (!closing.debits && !closing.credits) return [];
    const period = minus(closing, opening);
    const net = closing.debits - closing.credits;
    return {
      account,
      account_code: codeOf(account, merchant.account_codes),
      currency,
      opening_balance: String(normalBalance(account, opening.debits, opening.credits)),
      debits: String(period.debits),
      credits: String(period.credits),
      balance: String(normalBalance(account, closing.debits, closing.credits)),
      debit_balance: String(net > 0n ? net : 0n),
      credit_balance: String(net < 0n ? -net : 0n),
    };
  });
  const totals = [...new Set(data.map(({ currency }) => currency))].sort().map((currency) => {
    const sum = (column: Exclude<keyof z.infer<typeof totalView>, "currency">) =>
      String(data.reduce((total, row) => total + (row.currency === currency ? BigInt(row[column]) : 0n), 0n));
    return {
      currency,
      debits: sum("debits"),
      credits: sum("credits"),
      debit_balance: sum("debit_balance"),
      credit_balance: sum("credit_balance"),
    };
  });
  return { data, totals };
}
