import { z } from "zod";
import { totalAt, totalsBefore } from "../../ledger/as-of.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { visibleTo } from "../../merchants/personal-data.ts";
import type { Token } from "../../merchants/tokens/token.ts";
import type { Db } from "../../platform/db/database.ts";
import { addDays, endOf } from "../../platform/values/calendar.ts";
import type { Language } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { numberInput } from "../../platform/values/text.ts";
import { sheetInput } from "../../sheets/write/download.ts";
import type { Cell, Sheet } from "../../sheets/write/sheet.ts";
import { say } from "./messages.ts";
import { type OpenItem, openItems, openItemView, statementsOver } from "./open-items.ts";
import { RECONCILIATION_WORDS } from "./report-words.ts";
import { followReversals } from "./reversals.ts";

const MAX_SHOWN = 1000;
const EXPORTED_AT_A_TIME = 25_000;

export const bankReconciliationView = z
  .object({
    account: z.string(),
    currency: z.string(),
    from: z
      .string()
      .describe("Items are listed from this day on, which is earlier where earlier statements are known."),
    through: z.string(),
    bank_balance: amountOutput
      .nullable()
      .describe("Null where neither the file nor the option closing_balance gave it."),
    items: z.array(openItemView).describe("The first 1,000. The export has all."),
    item_count: z.int(),
    items_total: amountOutput,
    unexplained: amountOutput
      .nullable()
      .describe("What the items leave, such as an opening balance that was never posted."),
    books_balance: amountOutput,
  })
  .meta({ id: "BankReconciliation" });
export type BankReconciliation = z.infer<typeof bankReconciliationView>;

/** The bank's balance, the books' balance, and each item between them, at the end of a statement's last day. */
export async function readBankReconciliation(
  db: Db,
  merchant: Merchant,
  id: number,
  page: { offset?: number; limit: number } = { limit: MAX_SHOWN },
): Promise<BankReconciliation> {
  const statement = await followReversals(db, merchant, id);
  const { account, currency, first_day, last_day: through, closing_balance } = statement;
  const earlier = await statementsOver(db, merchant, {
    account,
    currency,
    from: first_day,
    through: addDays(first_day, -1),
  });
  const known = [statement, ...earlier];
  const from = known.map((each) => each.first_day).sort()[0] ?? first_day;
  const {
    items,
    count,
    total: explained,
  } = await openItems(db, merchant, { account, currency, from, through }, known, page);
  const { accounts } = await totalsBefore(db, merchant, account, [endOf(through, merchant.time_zone)]);
  const { debits, credits } = totalAt(accounts, currency, 0);

  return {
    account,
    currency,
    from,
    through,
    bank_balance: closing_balance?.toString() ?? null,
    items,
    item_count: count,
    items_total: String(explained),
    unexplained: closing_balance === null ? null : String(debits - credits - closing_balance - explained),
    books_balance: String(debits - credits),
  };
}

/** A table whose amounts add up to its last row. */
function toSheet(
  report: BankReconciliation,
  language: Language,
  readFrom: (offset: number) => Promise<BankReconciliation>,
): Sheet {
  const words = RECONCILIATION_WORDS[language];
  const { currency, account } = report;
  const balance = (name: "bank_balance" | "unexplained" | "books_balance"): Cell[] => {
    const amount = report[name];
    return [
      words.items[name],
      { wall_time: report.through },
      amount === null ? null : { amount, currency },
      currency,
      null,
      null,
      null,
      null,
      account,
    ];
  };
  const toRow = ({ kind, date, amount, journal_id, row, reference, description }: OpenItem): Cell[] => [
    words.items[kind],
    { wall_time: date },
    { amount, currency },
    currency,
    journal_id === null ? null : Number(journal_id),
    row,
    reference,
    description,
    account,
  ];
  async function* rows(): AsyncGenerator<Cell[][]> {
    yield [balance("bank_balance")];
    for (let offset = 0; offset < report.item_count; offset += EXPORTED_AT_A_TIME) {
      const { items, item_count, items_total } = offset ? await readFrom(offset) : report;
      if (item_count !== report.item_count || items_total !== report.items_total)
        throw new Refusal(409, "statement_changed", say.statement_changed());
      for await (const slice of inSlices(items)) yield slice.map(toRow);
    }
    yield [balance("unexplained"), balance("books_balance")];
  }
  return { name: words.name, about: [account, report.through], headings: words.headings, rows: rows() };
}

export const reconciliationExportInput = sheetInput.extend({
  statement: numberInput.describe("The statement's id."),
});

export async function reconciliationSheet(db: Db, token: Token, statement: number, language: Language): Promise<Sheet> {
  const readFrom = async (offset: number) =>
    visibleTo(
      token,
      await readBankReconciliation(db, token.merchant, statement, { offset, limit: EXPORTED_AT_A_TIME }),
    );
  return toSheet(await readFrom(0), language, readFrom);
}
