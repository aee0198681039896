import type { Logger } from "pino";
import type { z } from "zod";
import {
  type Contents,
  journalContents,
  journalsFilter,
  statementContents,
  trialBalanceContents,
} from "../exports/contents.ts";
import { download, formatInput } from "../exports/export.ts";
import { statementFilter } from "../reports/statement.ts";
import { trialBalanceInput } from "../reports/trial-balance.ts";
import { checked } from "../values/refusal.ts";
import { bankStatement } from "./pages/bank-statement.tsx";
import { commands } from "./pages/commands.tsx";
import { events, replaying } from "./pages/events.tsx";
import { exceptions } from "./pages/exceptions.tsx";
import { health } from "./pages/health.tsx";
import { journal, journals } from "./pages/journals.tsx";
import { newJournal } from "./pages/new-journal.tsx";
import { overview } from "./pages/overview.tsx";
import { reconciliation, run } from "./pages/reconciliation.tsx";
import { balances, statement, trialBalance } from "./pages/reports.tsx";
import { results, timeline } from "./pages/timeline.tsx";
import type { Page, Visit } from "./visit.ts";

export function allPages(log: Logger): Page[] {
  const exporting = <T extends z.ZodType>(
    name: string,
    filter: T,
    read: (db: Visit["db"], merchant: Visit["merchant"], filter: z.output<T>) => Contents | Promise<Contents>,
  ): Page => ({
    path: `/exports/${name}`,
    show: async ({ db, merchant, query }) =>
      download(await read(db, merchant, checked(filter, query)), merchant, checked(formatInput, query), log),
  });
  return [
    overview,
    results,
    timeline,
    exceptions,
    balances,
    statement,
    trialBalance,
    journals,
    newJournal,
    journal,
    reconciliation,
    run,
    bankStatement,
    health,
    events,
    replaying,
    commands,
    exporting("journals", journalsFilter, journalContents),
    exporting("statement", statementFilter, statementContents),
    exporting("trial-balance", trialBalanceInput, trialBalanceContents),
  ];
}
