import { z } from "zod";
import { accountInput } from "../../ledger/chart.ts";
import { dayInput } from "../../platform/values/calendar.ts";
import { coded, type Message } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { searchInput } from "../../platform/values/text.ts";
import { say } from "./messages.ts";

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

const heading = (what: string) => searchInput.optional().describe(`The heading of the column with ${what}.`);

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
  date_column: heading("the date"),
  amount_column: heading("one signed amount"),
  debit_column: heading("money out"),
  credit_column: heading("money in"),
  direction_column: heading("a word such as débito or crédito, beside an amount without a sign"),
  debit_sign: z.enum(["positive", "negative"]).optional().describe("How money out is written in its own column."),
  reference_column: heading("the provider's id or your reference"),
  description_column: heading("the description"),
  encoding: z.string().refine(isEncoding, coded(say.encoding_invalid())).default("utf-8"),
  delimiter: z.enum(["comma", "semicolon", "tab", "pipe"]).optional(),
  decimal: z.enum(["point", "comma"]).optional(),
  date_order: z.enum(["dmy", "mdy", "ymd"]).optional(),
  sheet: searchInput.optional().describe("The name of the sheet in an XLSX file."),
});
export type StatementOptions = z.infer<typeof statementOptions>;

export const unreadable = (message: Message): Refusal => new Refusal(422, "statement_unreadable", message);
