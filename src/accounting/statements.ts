// The financial statements as rows with their totals, for a page or a spreadsheet.

import type { BalanceSheet, FinancialLine, IncomeStatement } from "../ledger/reports/financial.ts";
import { addDays } from "../platform/values/calendar.ts";
import type { Language } from "../platform/values/message.ts";
import type { Sheet } from "../sheets/write/sheet.ts";
import { worded, wordIn } from "./headings.ts";

export interface StatementRow extends Omit<FinancialLine, "section"> {
  currency: string;
  is_total: boolean;
}

type Totals<Name extends string> = Record<Name, string> & {
  currency: string;
  previous: Record<Name, string>;
  lines: FinancialLine[];
};

const rowsOf = <Name extends string>(
  all: readonly Totals<Name>[],
  totals: [Name, label: string][],
  language: Language,
): StatementRow[] =>
  all.flatMap((each) =>
    totals.flatMap(([name, label]) => [
      ...each.lines
        .filter(({ section }) => section === name)
        .map((line) => ({ ...line, currency: each.currency, is_total: false })),
      {
        account: null,
        code: null,
        name: wordIn(language, label),
        amount: each[name],
        previous: each.previous[name],
        currency: each.currency,
        is_total: true,
      },
    ]),
  );

export const incomeRows = ({ data }: IncomeStatement, language: Language): StatementRow[] =>
  rowsOf(
    data,
    [
      ["income", "Total income"],
      ["expenses", "Total expenses"],
      ["result", "Result"],
    ],
    language,
  );

export const balanceRows = ({ data }: BalanceSheet, language: Language): StatementRow[] =>
  rowsOf(
    data,
    [
      ["assets", "Total assets"],
      ["liabilities", "Total liabilities"],
      ["equity", "Total equity"],
    ],
    language,
  );

function sheetOf(name: string, periods: string[], rows: readonly StatementRow[], language: Language): Sheet {
  const cells = rows.map(({ code, name, account, amount, previous, currency }) => [
    code,
    name,
    ...[amount, previous, `${BigInt(amount) - BigInt(previous)}`].map((figure) => ({ amount: figure, currency })),
    currency,
    account,
  ]);
  const headings = ["account_code", "account_name", ...periods, "difference", "currency", "account"];
  return worded(language, { name, about: [periods[0]?.replace(" – ", "_")], headings, rows: [cells] });
}

export const incomeSheet = (statement: IncomeStatement, language: Language): Sheet =>
  sheetOf(
    "Income statement",
    [statement, statement.compared_with].map(({ from, to }) => `${from} – ${addDays(to, -1)}`),
    incomeRows(statement, language),
    language,
  );

export const positionSheet = (sheet: BalanceSheet, language: Language): Sheet =>
  sheetOf("Balance sheet", [sheet.as_of, sheet.compared_with], balanceRows(sheet, language), language);
