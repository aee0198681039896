import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageInput, pageOf, readCursor, writeCursor } from "../../platform/db/page.ts";
import { accountInput } from "../../platform/values/account.ts";
import { dayOrInstantInput, isInOrder, startOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { amountOutput, currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { codesOf, codesView, loadChart } from "../accounts/labels.ts";
import { type AccountHistory, END_OF_TIME, minus, totalAt, totalsBefore } from "../as-of.ts";
import { normalBalance } from "../chart.ts";
import { effectOn, journalView, listJournals } from "../journals.ts";
import { say } from "../messages.ts";

export const accountStatementFilter = z
  .object({
    account: accountInput.describe("The account and all below it."),
    currency: currencyInput.optional().describe("Needed when the account has several."),
    from: dayOrInstantInput.optional().describe("Effective at or after."),
    to: dayOrInstantInput.optional().describe("Effective before."),
  })
  .check(isInOrder);

export const accountStatementInput = accountStatementFilter.safeExtend({
  ...pageInput.shape,
  order: z.enum(["asc", "desc"]).default("asc").describe("With desc, newest first."),
});

const lineView = journalView
  .omit({ id: true })
  .extend({ journal_id: z.string(), debit: amountOutput, credit: amountOutput, balance: amountOutput })
  .meta({ id: "AccountStatementLine" });

const summary = z.object({
  account: z.string(),
  ...codesView.shape,
  currency: z.string(),
  opening_balance: amountOutput,
  debits: amountOutput,
  credits: amountOutput,
  closing_balance: amountOutput,
});

export const accountStatementView = pageOf(lineView).extend(summary.shape);
export type AccountStatementView = z.infer<typeof accountStatementView>;

/** A cursor carries the first page's state of the books, so that a back-dated journal cannot bend the running balance. */
const position = z.object({
  summary,
  through_number: z.int(),
  balance: z.string().regex(/^-?\d+$/),
  after: z.string().optional(),
});

function onlyCurrency(accounts: readonly AccountHistory[], account: string): string {
  const [currency = "COP", other] = new Set(accounts.map((each) => each.currency));
  if (other) throw Refusal.field(400, "invalid_field", "currency", say.currency_needed({ account, currency, other }));
  return currency;
}

async function begin(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof accountStatementInput>,
): Promise<z.infer<typeof position>> {
  const { account, from = EPOCH, to = END_OF_TIME } = input;
  const { accounts, through_number } = await totalsBefore(
    db,
    merchant,
    account,
    [from, to].map((time) => startOf(time, merchant.time_zone)),
  );
  const currency = input.currency ?? onlyCurrency(accounts, account);
  const opening = totalAt(accounts, currency, 0);
  const closing = totalAt(accounts, currency, 1);
  const { debits, credits } = minus(closing, opening);
  const opening_balance = String(normalBalance(account, opening.debits, opening.credits));
  const closing_balance = String(normalBalance(account, closing.debits, closing.credits));
  return {
    through_number,
    balance: input.order === "desc" ? closing_balance : opening_balance,
    summary: {
      account,
      ...codesOf(await loadChart(db, merchant), account),
      currency,
      opening_balance,
      debits: String(debits),
      credits: String(credits),
      closing_balance,
    },
  };
}

/** An account's journals in a period, each with the balance after it. */
export async function readAccountStatement(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof accountStatementInput>,
): Promise<AccountStatementView> {
  const at = readCursor(input.cursor, position) ?? (await begin(db, merchant, input));
  const { currency } = at.summary;
  const page = await listJournals(db, merchant, {
    ...input,
    currency,
    cursor: at.after,
    through_number: at.through_number,
  });
  let balance = BigInt(at.balance);
  const data = page.data.map((journal) => {
    const { debits, credits } = effectOn(journal, input.account, currency);
    const effect = normalBalance(input.account, debits, credits);
    const after = input.order === "desc" ? balance : balance + effect;
    balance += input.order === "desc" ? -effect : effect;
    const { id, ...labels } = journal;
    return { journal_id: id, debit: String(debits), credit: String(credits), balance: String(after), ...labels };
  });
  return {
    ...at.summary,
    data,
    next_cursor: page.next_cursor && writeCursor({ ...at, balance: String(balance), after: page.next_cursor }),
  };
}
