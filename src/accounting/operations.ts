import {
  balanceSheetInput,
  incomeStatementInput,
  readBalanceSheet,
  readIncomeStatement,
} from "../ledger/reports/financial.ts";
import { trialBalanceInput } from "../ledger/reports/trial-balance.ts";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { downloadSheet, sheetInput } from "../sheets/write/download.ts";
import { accountStatementContents, statementExportFilter, trialBalanceContents } from "./contents.ts";
import { download, downloadJournals, formatInput, journalsExportInput } from "./export.ts";
import { incomeSheet, positionSheet } from "./statements.ts";
import { readThirdParties, thirdPartiesInput, thirdPartiesSheet, thirdPartiesView } from "./third-parties.ts";

const answer = "The file. If it fails midway, the connection is cut.";

export const exportOperations = tagged("Reports", {
  exportJournals: defineOperation({
    route: "GET /v1/exports/journals",
    summary: "Export journals",
    query: journalsExportInput,
    answer,
    run: ({ db, log, token, query }) => downloadJournals(db, token, query, log),
  }),
  exportAccountStatement: defineOperation({
    route: "GET /v1/exports/statement",
    summary: "Export an account's statement",
    query: statementExportFilter.safeExtend(formatInput.shape),
    answer,
    run: async ({ db, log, token, query }) =>
      download(await accountStatementContents(db, token, query), token, query, log),
  }),
  exportIncomeStatement: defineOperation({
    route: "GET /v1/exports/income-statement",
    summary: "Export the income statement",
    query: incomeStatementInput.safeExtend(sheetInput.shape),
    answer,
    run: async ({ db, log, merchant, query }) =>
      downloadSheet(incomeSheet(await readIncomeStatement(db, merchant, query), query.language), query, log),
  }),
  exportBalanceSheet: defineOperation({
    route: "GET /v1/exports/balance-sheet",
    summary: "Export the balance sheet",
    query: balanceSheetInput.extend(sheetInput.shape),
    answer,
    run: async ({ db, log, merchant, query }) =>
      downloadSheet(positionSheet(await readBalanceSheet(db, merchant, query), query.language), query, log),
  }),
  getThirdParties: defineOperation({
    route: "GET /v1/reports/third-parties",
    summary: "Read a period's debits and credits by third party and account",
    showsPeople: true,
    query: thirdPartiesInput,
    answer: thirdPartiesView,
    run: ({ db, merchant, query }) => readThirdParties(db, merchant, query),
  }),
  exportThirdParties: defineOperation({
    route: "GET /v1/exports/third-parties",
    summary: "Export the same",
    showsPeople: true,
    query: thirdPartiesInput.safeExtend(sheetInput.shape),
    answer,
    run: async ({ db, log, merchant, query }) =>
      downloadSheet(thirdPartiesSheet((await readThirdParties(db, merchant, query)).data, query), query, log),
  }),
  exportTrialBalance: defineOperation({
    route: "GET /v1/exports/trial-balance",
    summary: "Export the trial balance",
    query: trialBalanceInput.extend(formatInput.shape),
    answer,
    run: async ({ db, log, token, query }) => download(await trialBalanceContents(db, token, query), token, query, log),
  }),
});
