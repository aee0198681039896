import { defineOperation, tagged } from "../../merchants/operation.ts";
import { accountStatementInput, accountStatementView, readAccountStatement } from "./account-statement.ts";
import { dailyTotalsInput, dailyTotalsView, readDailyTotals } from "./daily-totals.ts";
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
  getDailyTotals: defineOperation({
    route: "GET /v1/reports/daily-totals",
    summary: "Read an account's totals by day",
    query: dailyTotalsInput,
    answer: dailyTotalsView,
    run: ({ db, merchant, query }) => readDailyTotals(db, merchant, query),
  }),
});
