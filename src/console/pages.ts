import type { AnswerOf, OperationId } from "../config/operations.ts";
import type { RawInput } from "../merchants/operation.ts";
import { type Page, type PageRequest, periodOf } from "./page-request.ts";
import { accountsPage } from "./pages/accounts.tsx";
import { batchList, batchPage } from "./pages/batches/batch.tsx";
import { close } from "./pages/close.tsx";
import { commands } from "./pages/commands.tsx";
import { events, replaying } from "./pages/events.tsx";
import { exceptions } from "./pages/exceptions.tsx";
import { expectedList, expectedOrder } from "./pages/expected.tsx";
import { incomePage, positionPage, thirdPartiesPage } from "./pages/financial.tsx";
import { gateways } from "./pages/gateways.tsx";
import { health } from "./pages/health.tsx";
import { journal, journals } from "./pages/journals.tsx";
import { newJournal } from "./pages/new-journal.tsx";
import { overview } from "./pages/overview.tsx";
import { partyList } from "./pages/parties/list.tsx";
import { partyPage } from "./pages/parties/party.tsx";
import { partyStatement } from "./pages/parties/statement.tsx";
import { payload } from "./pages/payments/payload.tsx";
import { results } from "./pages/payments/search.tsx";
import { timeline } from "./pages/payments/timeline.tsx";
import { personalData } from "./pages/personal-data.tsx";
import { reclassifying } from "./pages/reclassify.tsx";
import { reconciliation, run } from "./pages/reconciliation.tsx";
import { balances, statement, trialBalance } from "./pages/reports.tsx";
import { sourcesPage } from "./pages/sources.tsx";
import { differences, matches } from "./pages/statements/matching.tsx";
import { report } from "./pages/statements/report.tsx";
import { rules } from "./pages/statements/rules.tsx";
import { tokensPage } from "./pages/tokens.tsx";
import { vouchersPage } from "./pages/vouchers.tsx";

type Download = { [Id in OperationId]: AnswerOf<Id> extends Response ? Id : never }[OperationId];

const exporting = (name: string, id: Download, inputOf = ({ query }: PageRequest): RawInput => ({ query })): Page => ({
  path: `/exports/${name}`,
  show: (v) => v.ask(id, inputOf(v)),
});

export const PAGES: Page[] = [
  overview,
  results,
  timeline,
  payload,
  exceptions,
  balances,
  statement,
  trialBalance,
  incomePage,
  positionPage,
  thirdPartiesPage,
  accountsPage,
  vouchersPage,
  journals,
  newJournal,
  reclassifying,
  journal,
  expectedList,
  expectedOrder,
  partyList,
  partyPage,
  partyStatement,
  reconciliation,
  run,
  differences,
  matches,
  rules,
  report,
  gateways,
  close,
  sourcesPage,
  health,
  events,
  replaying,
  commands,
  batchList,
  batchPage,
  tokensPage,
  personalData,
  exporting("accounts", "exportChart"),
  exporting("journals-template", "getJournalsTemplate"),
  exporting("income-statement", "exportIncomeStatement"),
  exporting("balance-sheet", "exportBalanceSheet"),
  exporting("third-parties", "exportThirdParties"),
  exporting("pack", "exportPack"),
  exporting("parties-template", "getPartiesTemplate"),
  exporting("party-statement", "exportPartyStatement"),
  exporting("batch-template", "getBatchTemplate"),
  exporting("batch", "exportBatchResults", ({ query }) => ({ params: { id: query.id }, query })),
  exporting("journals", "exportJournals", ({ query }) => ({
    query: { ...query, ...(query.through ? periodOf(query) : {}), currency: query.only_pesos && "COP" },
  })),
  exporting("reconciliation", "exportBankReconciliation"),
  exporting("statement", "exportAccountStatement"),
  exporting("trial-balance", "exportTrialBalance"),
];
