import type { Logger } from "pino";
import {
  accountStatementContents,
  statementExportFilter,
  trialBalanceContents,
} from "../../ledger/exports/contents.ts";
import { download, downloadJournals, formatInput, journalsExportInput } from "../../ledger/exports/export.ts";
import {
  accountStatementInput,
  accountStatementView,
  readAccountStatement,
} from "../../ledger/reports/account-statement.ts";
import { dailyTotalsInput, dailyTotalsView, readDailyTotals } from "../../ledger/reports/daily-totals.ts";
import { readTrialBalance, trialBalanceInput, trialBalanceView } from "../../ledger/reports/trial-balance.ts";
import type { Db } from "../../platform/db/database.ts";
import { overviewView, readOverview } from "../../reconcile/overview.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

export function reportRoutes(api: Api, db: Db, log: Logger): void {
  const route = routesOf(api, "Reports");
  route(
    "GET /v1/reports/statement",
    {
      id: "getAccountStatement",
      summary: "Read an account's statement",
      query: accountStatementInput,
      answer: accountStatementView,
    },
    ({ merchant, query }) => readAccountStatement(db, merchant, query),
  );
  route(
    "GET /v1/reports/trial-balance",
    { id: "getTrialBalance", summary: "Read the trial balance", query: trialBalanceInput, answer: trialBalanceView },
    ({ merchant, query }) => readTrialBalance(db, merchant, query),
  );
  route(
    "GET /v1/reports/daily-totals",
    {
      id: "getDailyTotals",
      summary: "Read an account's totals by day",
      query: dailyTotalsInput,
      answer: dailyTotalsView,
    },
    ({ merchant, query }) => readDailyTotals(db, merchant, query),
  );

  route(
    "GET /v1/reports/overview",
    {
      id: "getOverview",
      summary: "Read today's cash, what gateways owe and what is owed to sellers",
      answer: overviewView,
    },
    ({ merchant }) => readOverview(db, merchant),
  );

  const answer = "The file. If it fails midway, the connection is cut.";
  route(
    "GET /v1/exports/journals",
    { id: "exportJournals", summary: "Export journals", query: journalsExportInput, answer },
    ({ token, query }) => downloadJournals(db, token, query, log),
  );
  route(
    "GET /v1/exports/statement",
    {
      id: "exportAccountStatement",
      summary: "Export an account's statement",
      query: statementExportFilter.safeExtend(formatInput.shape),
      answer,
    },
    async ({ token, query }) => download(await accountStatementContents(db, token, query), token, query, log),
  );
  route(
    "GET /v1/exports/trial-balance",
    {
      id: "exportTrialBalance",
      summary: "Export the trial balance",
      query: trialBalanceInput.extend(formatInput.shape),
      answer,
    },
    async ({ token, query }) => download(await trialBalanceContents(db, token, query), token, query, log),
  );
}
