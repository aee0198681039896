import { z } from "zod";
import { accountInput } from "../../platform/values/account.ts";
import { dayInput } from "../../platform/values/calendar.ts";
import { coded } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { searchInput } from "../../platform/values/text.ts";
import { textOptions } from "../../sheets/read/options.ts";
import { say } from "./messages.ts";

const column = (what: string) =>
  searchInput.optional().describe(`The column with ${what}: its heading, or its number from 1.`);

const balance = (when: string) =>
  z
    .string()
    .regex(/^-?\d{1,18}$/, coded(say.balance_not_whole()))
    .transform((digits) => BigInt(digits))
    .optional()
    .describe(`The bank's balance ${when}, in minor units, where the file does not give it.`);

/** How a bank writes its files, and so what a layout holds. */
export const layoutOptions = z.object({
  date_column: column("the date"),
  amount_column: column("one signed amount"),
  debit_column: column("money out"),
  credit_column: column("money in"),
  direction_column: column("a word such as débito or crédito, beside an amount without a sign"),
  reference_column: column("the provider's id or your reference"),
  description_column: column("the description"),
  balance_column: column("the running balance"),
  account_column: column("the bank's number for the account"),
  bank_account: searchInput.optional().describe("The number of the account to read, in a file with several."),
  in_values: searchInput.optional().describe("The directions that mean money in, separated by commas."),
  out_values: searchInput.optional().describe("And money out."),
  fee_columns: searchInput.optional().describe("The columns to take off each amount, separated by commas."),

  debit_sign: z.enum(["positive", "negative"]).optional().describe("How money out is written in its own column."),
  amount_sign: z.enum(["money_in", "money_out"]).optional().describe("What a positive amount is."),
  ...textOptions.shape,
});
export type LayoutOptions = z.infer<typeof layoutOptions>;

export const statementOptions = z.object({
  account: accountInput.describe("The ledger account that the statement is of."),
  currency: currencyInput.default("COP"),
  from: dayInput.optional().describe("The period's first day. By default, the first line's."),
  to: dayInput.optional().describe("The day after the period's last. By default, after the last line's."),
  days: z.coerce
    .number()
    .int()
    .min(0)
    .max(15)
    .default(3)
    .describe("How far apart a line and its journal may be dated."),
  layout: searchInput
    .optional()
    .describe(
      "A bank's name or a saved layout's. By default, the account's last saved one that fits the file; `none` for none.",
    ),
  year: z.coerce.number().int().min(1974).max(2998).optional().describe("The oldest line's, where dates have none."),
  opening_balance: balance("before the first line"),
  closing_balance: balance("after the last line"),
  filtered: z
    .enum(["true", "false"])
    .transform((text) => text === "true")
    .optional()
    .describe("Accept a file whose balances do not add up."),
  ...layoutOptions.shape,
});
export type StatementOptions = z.infer<typeof statementOptions>;

export const uploadOptions = statementOptions.extend({
  shared_day: z
    .enum(["same", "separate"])
    .optional()
    .describe(
      "Where another statement ends on this one's first day, or begins on its last: whether identical lines of that day are the same movements.",
    ),
  save_layout: searchInput
    .optional()
    .describe("Saves this upload's layout under a name, and remembers it for the account."),
});
