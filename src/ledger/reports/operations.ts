import { defineOperation, tagged } from "../../merchants/operation.ts";
import { accountStatementInput, accountStatementView, readAccountStatement } from "./account-statement.ts";
import { dailyTotalsInput, dailyTotalsView, readDailyTotals } from "./daily-totals.ts";
import {
  balanceSheetInput,
  balanceSheetView,
  incomeStatementInput,
  incomeStatementView,
  readBalanceSheet,
  readIncomeStatement,
} from "./financial.ts";
import { readTrialBalance, trialBalanceInput, trialBalanceView } from "./trial-balance.ts";

export const reportOperations = tagged("Reports", {
  getAccountStatement: defineOperation({
    route: "GET /v1/reports/statement",
    summary: "Read an account's statement",
    query: accountStatementInput,
    answer: accountStatementView,
    run: ({ db, merchant, query }) => readAccountStatement(db, merchant, query),
  }),
  getTrialBalance: defineOperation({
    route: "GET /v1/reports/trial-balance",
    summary: "Read the trial balance",
    query: trialBalanceInput,
    answer: trialBalanceView,
    run: ({ db, merchant, query }) => readTrialBalance(db, merchant, query),
  }),
  getIncomeStatement: defineOperation({
    route: "GET /v1/reports/income-statement",
    summary: "Read the income statement, beside an earlier period's",
    query: incomeStatementInput,
    answer: incomeStatementView,
    run: ({ db, merchant, query }) => readIncomeStatement(db, merchant, query),
  }),
  getBalanceSheet: defineOperation({
    route: "GET /v1/reports/balance-sheet",
    summary: "Read the balance sheet, beside an earlier day's",
    query: balanceSheetInput,
    answer: balanceSheetView,
    run: ({ db, merchant, query }) => readBalanceSheet(db, merchant, query),
  }),
  getDailyTotals: defineOperation({
    route: "GET /v1/reports/daily-totals",
    summary: "Read an account's totals by day",
    query: dailyTotalsInput,
    answer: dailyTotalsView,
    run: ({ db, merchant, query }) => readDailyTotals(db, merchant, query),
  }),
});
