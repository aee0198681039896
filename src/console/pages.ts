import type { Logger } from "pino";
import type { z } from "zod";
import { template } from "../commands/batches/columns.ts";
import { batchResults, batchResultsInput, sheetInput } from "../commands/batches/results.ts";
import {
  accountStatementContents,
  type Contents,
  statementExportFilter,
  trialBalanceContents,
} from "../ledger/exports/contents.ts";
import {
  download,
  downloadJournals,
  downloadSheet,
  formatInput,
  journalsExportInput,
} from "../ledger/exports/export.ts";
import { trialBalanceInput } from "../ledger/reports/trial-balance.ts";
import { checked } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { downloadReconciliation, reconciliationExportInput } from "../reconcile/statements/report.ts";
import { type Page, type PageRequest, periodOf } from "./page-request.ts";
import { batchList, batchPage } from "./pages/batches/batch.tsx";
import { close } from "./pages/close.tsx";
import { commands } from "./pages/commands.tsx";
import { events, replaying } from "./pages/events.tsx";
import { exceptions } from "./pages/exceptions.tsx";
import { expectedList, expectedOrder } from "./pages/expected.tsx";
import { gateways } from "./pages/gateways.tsx";
import { health } from "./pages/health.tsx";
import { journal, journals } from "./pages/journals.tsx";
import { newJournal } from "./pages/new-journal.tsx";
import { overview } from "./pages/overview.tsx";
import { payload } from "./pages/payments/payload.tsx";
import { results } from "./pages/payments/search.tsx";
import { timeline } from "./pages/payments/timeline.tsx";
import { personalData } from "./pages/personal-data.tsx";
import { reclassifying } from "./pages/reclassify.tsx";
import { reconciliation, run } from "./pages/reconciliation.tsx";
import { balances, statement, trialBalance } from "./pages/reports.tsx";
import { differences, matches } from "./pages/statements/matching.tsx";
import { report } from "./pages/statements/report.tsx";
import { rules } from "./pages/statements/rules.tsx";
import { tokensPage } from "./pages/tokens.tsx";

export function allPages(log: Logger): Page[] {
  const exporting = <T extends z.ZodType>(
    name: string,
    filter: T,
    read: (db: PageRequest["db"], token: PageRequest["token"], filter: z.output<T>) => Contents | Promise<Contents>,
  ): Page => ({
    path: `/exports/${name}`,
    show: async ({ db, token, query }) =>
      download(await read(db, token, checked(filter, query)), token, checked(formatInput, query), log),
  });
  return [
    overview,
    results,
    timeline,
    payload,
    exceptions,
    balances,
    statement,
    trialBalance,
    journals,
    newJournal,
    reclassifying,
    journal,
    expectedList,
    expectedOrder,
    reconciliation,
    run,
    differences,
    matches,
    rules,
    report,
    gateways,
    close,
    health,
    events,
    replaying,
    commands,
    batchList,
    batchPage,
    tokensPage,
    personalData,
    {
      path: "/exports/batch-template",
      async show({ query }) {
        const input = checked(sheetInput, query);
        return downloadSheet(template(input.language), input, log);
      },
    },
    {
      path: "/exports/batch",
      async show(v) {
        const input = checked(batchResultsInput, v.query);
        return downloadSheet(await batchResults(v.db, v.token, checked(idInput, v.query.id), input, v), input, log);
      },
    },
    {
      path: "/exports/journals",
      show({ db, token, query }) {
        const period = query.through && periodOf(query);
        return downloadJournals(
          db,
          token,
          checked(journalsExportInput, { ...query, ...(period || {}), currency: query.only_pesos && "COP" }),
          log,
        );
      },
    },
    {
      path: "/exports/reconciliation",
      show: ({ db, token, query }) => downloadReconciliation(db, token, checked(reconciliationExportInput, query), log),
    },
    exporting("statement", statementExportFilter, accountStatementContents),
    exporting("trial-balance", trialBalanceInput, trialBalanceContents),
  ];
}
