import { trialBalanceInput } from "../ledger/reports/trial-balance.ts";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { accountStatementContents, statementExportFilter, trialBalanceContents } from "./contents.ts";
import { download, downloadJournals, formatInput, journalsExportInput } from "./export.ts";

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
  exportTrialBalance: defineOperation({
    route: "GET /v1/exports/trial-balance",
    summary: "Export the trial balance",
    query: trialBalanceInput.extend(formatInput.shape),
    answer,
    run: async ({ db, log, token, query }) => download(await trialBalanceContents(db, token, query), token, query, log),
  }),
});
