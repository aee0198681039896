import { creates, defineOperation, numbered, tagged } from "../merchants/operation.ts";
import { requireScope } from "../merchants/tokens/token.ts";
import { pageOf, shortPageInput } from "../platform/db/page.ts";
import { downloadSheet, sheetInput } from "../sheets/write/download.ts";
import { moveInput, moveResource, moveView } from "./allocation/move.ts";
import { reclassificationInput, reclassificationView, requestReclassification } from "./allocation/reclassify.ts";
import { balancesInput, balancesView, listBalances } from "./balances.ts";
import { closingView, listClosings, reopeningInput, reopenPeriod } from "./closing.ts";
import { doubtsInput, doubtsView, findDoubts } from "./doubts.ts";
import { journalsFileInput, journalsFileView, journalsTemplate, uploadJournals } from "./journal-files/upload.ts";
import { getJournal, journalView } from "./journals.ts";
import { manualJournalInput, postManualJournal, scopeOfJournal } from "./manual.ts";

export const ledgerOperations = tagged("Ledger", {
  listBalances: defineOperation({
    route: "GET /v1/balances",
    summary: "List balances",
    query: balancesInput,
    answer: balancesView,
    run: ({ db, merchant, query }) => listBalances(db, merchant, query),
  }),
  getJournal: defineOperation({
    route: "GET /v1/journals/{id}",
    summary: "Read a journal",
    params: numbered,
    answer: journalView,
    run: ({ db, merchant, params }) => getJournal(db, merchant, params.id),
  }),
  findDoubts: defineOperation({
    route: "GET /v1/doubts",
    summary: "See what a person should confirm before posting: a future date, or a new account",
    scope: ["read", "post"],
    query: doubtsInput,
    answer: doubtsView,
    run: async ({ db, merchant, query }) => ({ doubts: await findDoubts(db, merchant, query) }),
  }),
  postJournal: defineOperation({
    route: "POST /v1/journals",
    summary: "Post a manual journal",
    scope: "post",
    ...creates,
    body: manualJournalInput,
    answer: journalView,
    run: ({ db, token, caller, body }) => {
      requireScope(token, scopeOfJournal(body));
      return postManualJournal(db, caller, body);
    },
  }),
  uploadJournals: defineOperation({
    route: "POST /v1/journals/files",
    summary: "Post opening balances or other journals from a spreadsheet, each once",
    scope: "post",
    key: "optional",
    status: 201,
    query: journalsFileInput,
    upload: "A CSV or XLSX file of date, account, description, debit and credit.",
    answer: journalsFileView,
    run: ({ db, caller, query, file }) => uploadJournals(db, caller, query, file),
  }),
  getJournalsTemplate: defineOperation({
    route: "GET /v1/exports/journals-template",
    summary: "Download an empty spreadsheet for journals",
    query: sheetInput,
    answer: "The file.",
    run: async ({ log, query }) => downloadSheet(journalsTemplate(query.language), query, log),
  }),
  reclassify: defineOperation({
    route: "POST /v1/reclassifications",
    summary: "Put a period's movements under today's posting rules",
    key: "optional",
    body: reclassificationInput,
    answer: reclassificationView,
    run: ({ db, caller, body }) => requestReclassification(db, caller, body),
  }),
  moveResource: defineOperation({
    route: "POST /v1/moves",
    summary: "Move one payment to another account, or back",
    key: "optional",
    body: moveInput,
    answer: moveView,
    run: ({ db, caller, body }) => moveResource(db, caller, body),
  }),
  reopenPeriod: defineOperation({
    route: "POST /v1/reopenings",
    summary: "Reopen the period of the latest closing",
    scope: "admin",
    key: "optional",
    status: 201,
    body: reopeningInput,
    answer: closingView,
    run: ({ db, caller, body }) => reopenPeriod(db, caller, body),
  }),
  listClosings: defineOperation({
    route: "GET /v1/closings",
    summary: "List closings, latest first, with those that were reopened",
    query: shortPageInput,
    answer: pageOf(closingView),
    run: ({ db, merchant, query }) => listClosings(db, merchant, query),
  }),
});
