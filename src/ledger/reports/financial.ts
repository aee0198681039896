// The income statement and the balance sheet, each from two trial balances.

import { z } from "zod";
import { compareText } from "../../lifecycle/order.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Day } from "../../platform/values/calendar.ts";
import {
  addDays,
  addMonths,
  dayInput,
  daysBetween,
  isInOrder,
  monthStartOf,
  startOf,
  todayIn,
} from "../../platform/values/calendar.ts";
import { groupBy } from "../../platform/values/list.ts";
import type { Language } from "../../platform/values/message.ts";
import { languageInput } from "../../platform/values/message.ts";
import { amountOutput, sumOf } from "../../platform/values/money.ts";
import type { Chart } from "../accounts/labels.ts";
import { loadChart } from "../accounts/labels.ts";
import { isUnder, normalBalance } from "../chart.ts";
import { hasManyAccounts } from "../journals.ts";
import type { TrialBalanceView } from "./trial-balance.ts";
import { readTrialBalance, trialBalanceInput } from "./trial-balance.ts";

const depthInput = trialBalanceInput.shape.depth.describe(
  "Rolls accounts up to this many parts of their names. By default 3, and 2 for liabilities or a large chart.",
);

const compareInput = z
  .enum(["previous", "year"])
  .default("previous")
  .describe("With the period before, or with the same one a year earlier.");

export const incomeStatementInput = z
  .object({
    from: dayInput.optional().describe("By default, the first of the month of its last day."),
    to: dayInput.optional().describe("The day after its last. By default, the first of the next month."),
    compare: compareInput,
    depth: depthInput,
    language: languageInput.default("en"),
  })
  .check(isInOrder);

export const balanceSheetInput = z.object({
  as_of: dayInput.optional().describe("Through this day. By default, today."),
  compare: compareInput.describe("With the end of the month before, or with the same day a year earlier."),
  depth: depthInput,
  language: languageInput.default("en"),
});

const SECTIONS = ["assets", "liabilities", "equity", "income", "expenses"] as const;
type Section = (typeof SECTIONS)[number];

const lineView = z.object({
  section: z.enum(SECTIONS),
  account: z.string().nullable().describe("Null for a result, which is no account."),
  name: z.string(),
  code: z.string().nullable(),
  amount: amountOutput.describe("On its section's normal side."),
  previous: amountOutput,
});
export type FinancialLine = z.infer<typeof lineView>;

const results = z.object({
  income: amountOutput.describe("Net of refunds."),
  expenses: amountOutput,
  result: amountOutput,
});
const position = z.object({
  assets: amountOutput,
  liabilities: amountOutput,
  equity: amountOutput.describe("With the results so far."),
});
const days = z.object({ from: z.string(), to: z.string() });

export const incomeStatementView = days
  .extend({
    compared_with: days,
    data: z.array(results.extend({ currency: z.string(), previous: results, lines: z.array(lineView) })),
  })
  .meta({ id: "IncomeStatement" });
export type IncomeStatement = z.infer<typeof incomeStatementView>;

export const balanceSheetView = z
  .object({
    as_of: z.string(),
    compared_with: z.string(),
    data: z.array(position.extend({ currency: z.string(), previous: position, lines: z.array(lineView) })),
  })
  .meta({ id: "BalanceSheet" });
export type BalanceSheet = z.infer<typeof balanceSheetView>;

/** `key` is an account, or one of the two results. */
interface Figure {
  key: string;
  currency: string;
  amount: bigint;
}

const RESULTS: Partial<Record<string, Record<Language, string>>> = {
  "equity:~earlier": { es: "Resultados de ejercicios anteriores", en: "Results of earlier years" },
  "equity:~year": { es: "Resultado del ejercicio", en: "Result of the year" },
};

const sectionOf = (account: string): Section => account.split(":")[0] as Section;
const isResult = (account: string): boolean => /^(income|expenses)/.test(account);

async function readRows(
  db: Db,
  merchant: Merchant,
  from: Day,
  to: Day,
  given: number | undefined,
): Promise<TrialBalanceView["data"]> {
  const depth = given ?? ((await hasManyAccounts(db, merchant)) ? 2 : 3);
  const { data } = await readTrialBalance(db, merchant, { from, as_of: startOf(to, merchant.time_zone), depth });
  // Sellers are one line; the report by third party has each.
  return data.map((row) =>
    !given && isUnder(row.account, "liabilities") ? { ...row, account: row.account.split(":", 2).join(":") } : row,
  );
}

/** Each currency's lines, with the sum of a section now or before. */
function compared(chart: Chart, language: Language, now: readonly Figure[], before: readonly Figure[]) {
  const all = [
    ...now.map((each) => ({ ...each, previous: 0n })),
    ...before.map((each) => ({ ...each, amount: 0n, previous: each.amount })),
  ];
  return [...groupBy(all, ({ currency }) => currency)]
    .map(([currency, figures]) => {
      const lines = [...groupBy(figures, ({ key }) => key)]
        .map(
          ([key, own]): FinancialLine => ({
            section: sectionOf(key),
            account: RESULTS[key] ? null : key,
            name: RESULTS[key]?.[language] ?? chart.nameOf(key, language),
            code: RESULTS[key] ? null : chart.codeOf(key),
            amount: `${sumOf(own)}`,
            previous: `${own.reduce((sum, { previous }) => sum + previous, 0n)}`,
          }),
        )
        .filter(({ amount, previous }) => amount !== "0" || previous !== "0")
        .sort(
          (a, b) =>
            SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section) ||
            compareText(a.code ?? "~", b.code ?? "~") ||
            compareText(a.name, b.name),
        );
      const total = (section: Section, when: "amount" | "previous") =>
        lines.reduce((sum, line) => sum + (line.section === section ? BigInt(line[when]) : 0n), 0n);
      return { currency, lines, total };
    })
    .sort((a, b) => compareText(a.currency, b.currency));
}

/** Whole months are compared with whole months, whatever their lengths. */
function periodBefore(from: Day, to: Day, compare: z.infer<typeof compareInput>): { from: Day; to: Day } {
  if (compare === "year") return { from: addMonths(from, -12), to: addMonths(to, -12) };
  const isWholeMonths = from === monthStartOf(from) && to === monthStartOf(to);
  return {
    from: isWholeMonths
      ? addMonths(from, -Math.round(daysBetween(from, to) / 30.44))
      : addDays(from, -daysBetween(from, to)),
    to: from,
  };
}

export async function readIncomeStatement(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof incomeStatementInput>,
): Promise<IncomeStatement> {
  const from = input.from ?? monthStartOf(input.to ? addDays(input.to, -1) : todayIn(merchant.time_zone));
  const to = input.to ?? addMonths(monthStartOf(from), 1);
  const compared_with = periodBefore(from, to, input.compare);
  const figuresOf = async (period: typeof compared_with) =>
    (await readRows(db, merchant, period.from, period.to, input.depth))
      .filter(({ account }) => isResult(account))
      .map(({ account, currency, debits, credits }) => ({
        key: account,
        currency,
        amount: normalBalance(account, BigInt(debits), BigInt(credits)),
      }));
  const sheets = compared(
    await loadChart(db, merchant),
    input.language,
    await figuresOf({ from, to }),
    await figuresOf(compared_with),
  );
  const data = sheets.map(({ currency, lines, total }) => {
    const totals = (when: "amount" | "previous") => ({
      income: `${total("income", when)}`,
      expenses: `${total("expenses", when)}`,
      result: `${total("income", when) - total("expenses", when)}`,
    });
    return { currency, ...totals("amount"), previous: totals("previous"), lines };
  });
  return { from, to, compared_with, data };
}

export async function readBalanceSheet(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof balanceSheetInput>,
): Promise<BalanceSheet> {
  const { as_of = todayIn(merchant.time_zone) } = input;
  const compared_with = addDays(input.compare === "year" ? addMonths(addDays(as_of, 1), -12) : monthStartOf(as_of), -1);
  const figuresOf = async (day: Day) =>
    (await readRows(db, merchant, `${day.slice(0, 4)}-01-01`, addDays(day, 1), input.depth)).flatMap(
      ({ account, currency, ...row }): Figure[] => {
        if (!isResult(account)) return [{ key: account, currency, amount: BigInt(row.balance) }];
        const ofYear = BigInt(row.credits) - BigInt(row.debits);
        const earlier = BigInt(row.credit_balance) - BigInt(row.debit_balance) - ofYear;
        return [
          { key: "equity:~earlier", currency, amount: earlier },
          { key: "equity:~year", currency, amount: ofYear },
        ];
      },
    );
  const sheets = compared(
    await loadChart(db, merchant),
    input.language,
    await figuresOf(as_of),
    await figuresOf(compared_with),
  );
  const data = sheets.map(({ currency, lines, total }) => {
    const totals = (when: "amount" | "previous") => ({
      assets: `${total("assets", when)}`,
      liabilities: `${total("liabilities", when)}`,
      equity: `${total("equity", when)}`,
    });
    return { currency, ...totals("amount"), previous: totals("previous"), lines };
  });
  return { as_of, compared_with, data };
}
