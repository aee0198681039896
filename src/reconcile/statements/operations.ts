import { z } from "zod";
import { journalView } from "../../ledger/journals.ts";
import { reversalInput, scopeOfJournal } from "../../ledger/manual.ts";
import { creates, defineOperation, numbered, tagged } from "../../merchants/operation.ts";
import { requireScope } from "../../merchants/tokens/token.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { downloadSheet } from "../../sheets/write/download.ts";
import { bookingInput, bookLine, reverseAndReopen } from "./book.ts";
import { matchByHand, matchInput, unmatch, unmatchInput } from "./by-hand.ts";
import { layoutView, listLayouts, removeLayout } from "./layouts.ts";
import { rematch } from "./matching.ts";
import { statementOptions, uploadOptions } from "./options.ts";
import { previewStatement, previewView } from "./preview.ts";
import { removalInput, removalView, removeStatement } from "./remove.ts";
import {
  bankReconciliationView,
  readBankReconciliation,
  reconciliationExportInput,
  reconciliationSheet,
} from "./report.ts";
import { followReversals, listBankStatements } from "./reversals.ts";
import {
  addRule,
  bookByRules,
  listRules,
  removeRule,
  ruleBookingsInput,
  ruleBookingsView,
  ruleInput,
  ruleView,
} from "./rules.ts";
import { uploadStatement } from "./upload.ts";
import {
  bankStatementView,
  getBankStatement,
  listDifferences,
  listMatches,
  statementDifferenceView,
  statementMatchView,
  statementSummaryView,
} from "./view.ts";

const upload = "A CSV, XLSX or HTML file.";
const changes = { key: "optional", params: numbered, answer: statementSummaryView } as const;
const named = z.object({ name: idInput });

export const reversalOperations = tagged("Ledger", {
  reverseJournal: defineOperation({
    route: "POST /v1/journals/{id}/reversal",
    summary: "Reverse a manual journal",
    scope: "post",
    ...creates,
    params: numbered,
    body: reversalInput,
    answer: journalView,
    run: ({ db, token, caller, params, body }) => {
      requireScope(token, scopeOfJournal(body));
      return reverseAndReopen(db, caller, params.id, body);
    },
  }),
});

export const statementOperations = tagged("Bank statements", {
  uploadBankStatement: defineOperation({
    route: "POST /v1/statements",
    summary: "Match a bank statement with the books",
    query: uploadOptions,
    upload,
    answer: bankStatementView,
    run: async ({ db, caller, query, file }) =>
      getBankStatement(db, caller.merchant, await uploadStatement(db, caller, query, file)),
  }),
  previewBankStatement: defineOperation({
    route: "POST /v1/statements/previews",
    summary: "See how a file would be read, and store nothing",
    showsPeople: true,
    query: statementOptions,
    upload,
    answer: previewView,
    run: ({ db, merchant, query, file }) => previewStatement(db, merchant, query, file),
  }),
  listBankStatements: defineOperation({
    route: "GET /v1/statements",
    summary: "List bank statements, newest first",
    query: pageInput,
    answer: pageOf(statementSummaryView),
    run: ({ db, merchant, query }) => listBankStatements(db, merchant, query),
  }),
  getBankStatement: defineOperation({
    route: "GET /v1/statements/{id}",
    summary: "Read a bank statement's differences",
    params: numbered,
    answer: bankStatementView,
    run: async ({ db, merchant, params }) =>
      getBankStatement(db, merchant, (await followReversals(db, merchant, params.id)).id),
  }),
  listStatementDifferences: defineOperation({
    route: "GET /v1/statements/{id}/differences",
    summary: "List all of a statement's differences",
    params: numbered,
    query: pageInput,
    answer: pageOf(statementDifferenceView),
    run: async ({ db, merchant, params, query }) =>
      listDifferences(db, merchant, (await followReversals(db, merchant, params.id)).id, query),
  }),
  listStatementMatches: defineOperation({
    route: "GET /v1/statements/{id}/matches",
    summary: "List the lines that matched, and why",
    params: numbered,
    query: pageInput,
    answer: pageOf(statementMatchView),
    run: async ({ db, merchant, params, query }) =>
      listMatches(db, merchant, (await followReversals(db, merchant, params.id)).id, query),
  }),
  matchStatementLines: defineOperation({
    route: "POST /v1/statements/{id}/matches",
    summary: "Match lines with journals by hand",
    ...changes,
    body: matchInput,
    run: ({ db, caller, params, body }) => matchByHand(db, caller, params.id, body),
  }),
  unmatchStatementLine: defineOperation({
    route: "POST /v1/statements/{id}/unmatches",
    summary: "Undo a line's match",
    ...changes,
    body: unmatchInput,
    run: ({ db, caller, params, body }) => unmatch(db, caller, params.id, body),
  }),
  rematchBankStatement: defineOperation({
    route: "POST /v1/statements/{id}/rematches",
    summary: "Match a statement again, with today's journals",
    params: numbered,
    answer: statementSummaryView,
    run: ({ db, merchant, params }) => rematch(db, merchant, params.id),
  }),
  removeBankStatement: defineOperation({
    route: "POST /v1/statements/{id}/removal",
    summary: "Remove a statement, with or without what was booked from it",
    ...changes,
    body: removalInput,
    answer: removalView,
    run: ({ db, caller, params, body }) => removeStatement(db, caller, params.id, body),
  }),
  bookStatementLine: defineOperation({
    route: "POST /v1/statements/{id}/bookings",
    summary: "Post a line that is only in the statement",
    key: "required",
    status: 201,
    params: numbered,
    body: bookingInput,
    answer: journalView,
    run: ({ db, caller, params, body }) => bookLine(db, caller, params.id, body),
  }),
  bookStatementByRules: defineOperation({
    route: "POST /v1/statements/{id}/rule-bookings",
    summary: "Post every line that a booking rule covers",
    ...changes,
    body: ruleBookingsInput,
    answer: ruleBookingsView,
    run: ({ db, caller, params, body }) => bookByRules(db, caller, params.id, body),
  }),
  getBankReconciliation: defineOperation({
    route: "GET /v1/statements/{id}/reconciliation",
    summary: "Read the bank's balance, the books', and each item between them",
    params: numbered,
    answer: bankReconciliationView,
    run: ({ db, merchant, params }) => readBankReconciliation(db, merchant, params.id),
  }),
  exportBankReconciliation: defineOperation({
    route: "GET /v1/exports/reconciliation",
    summary: "Export a bank reconciliation",
    query: reconciliationExportInput,
    answer: "The file.",
    run: async ({ db, log, token, query }) =>
      downloadSheet(await reconciliationSheet(db, token, query.statement, query.language), query, log),
  }),
  listBookingRules: defineOperation({
    route: "GET /v1/booking-rules",
    summary: "List the rules that book lines by their description",
    answer: z.object({ data: z.array(ruleView) }),
    run: ({ db, merchant }) => listRules(db, merchant),
  }),
  addBookingRule: defineOperation({
    route: "POST /v1/booking-rules",
    summary: "Add a booking rule",
    key: "optional",
    status: 201,
    body: ruleInput,
    answer: ruleView,
    run: ({ db, caller, body }) => addRule(db, caller, body),
  }),
  removeBookingRule: defineOperation({
    route: "POST /v1/booking-rules/{id}/removal",
    summary: "Remove a booking rule",
    key: "optional",
    params: numbered,
    answer: z.object({ id: z.string() }),
    run: ({ db, caller, params }) => removeRule(db, caller, params.id),
  }),
  listStatementLayouts: defineOperation({
    route: "GET /v1/statement-layouts",
    summary: "List the saved layouts and the banks'",
    answer: z.object({ data: z.array(layoutView) }),
    run: ({ db, merchant }) => listLayouts(db, merchant),
  }),
  removeStatementLayout: defineOperation({
    route: "POST /v1/statement-layouts/{name}/removal",
    summary: "Forget a saved layout",
    key: "optional",
    params: named,
    answer: named,
    run: ({ db, caller, params }) => removeLayout(db, caller, params.name),
  }),
});
