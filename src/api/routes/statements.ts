import type { Logger } from "pino";
import { z } from "zod";
import { journalView } from "../../ledger/journals.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { bookingInput, bookLine } from "../../reconcile/statements/book.ts";
import { matchByHand, matchInput, unmatch, unmatchInput } from "../../reconcile/statements/by-hand.ts";
import { MAX_FILE_BYTES } from "../../reconcile/statements/file/isolated.ts";
import { layoutView, listLayouts, removeLayout } from "../../reconcile/statements/layouts.ts";
import { rematch } from "../../reconcile/statements/matching.ts";
import { statementOptions, uploadOptions } from "../../reconcile/statements/options.ts";
import { previewStatement, previewView } from "../../reconcile/statements/preview.ts";
import {
  bankReconciliationView,
  downloadReconciliation,
  readBankReconciliation,
  reconciliationExportInput,
} from "../../reconcile/statements/report.ts";
import { followReversals, listBankStatements } from "../../reconcile/statements/reversals.ts";
import {
  addRule,
  bookByRules,
  listRules,
  removeRule,
  ruleBookingsInput,
  ruleBookingsView,
  ruleInput,
  ruleView,
} from "../../reconcile/statements/rules.ts";
import { uploadStatement } from "../../reconcile/statements/upload.ts";
import {
  bankStatementView,
  getBankStatement,
  listDifferences,
  listMatches,
  statementDifferenceView,
  statementMatchView,
  statementSummaryView,
} from "../../reconcile/statements/view.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function statementRoutes(api: Api, db: Db, log: Logger): void {
  const route = routesOf(api, "Bank statements");
  const upload = "A CSV, XLSX or HTML file.";
  const changes = { key: "optional", params: numbered, answer: statementSummaryView } as const;
  route(
    "POST /v1/statements",
    {
      id: "uploadBankStatement",
      summary: "Match a bank statement with the books",
      query: uploadOptions,
      upload,
      answer: bankStatementView,
    },
    async ({ caller, query, c }) =>
      getBankStatement(
        db,
        caller.merchant,
        await uploadStatement(db, caller, query, await c.var.readBody(MAX_FILE_BYTES)),
      ),
  );
  route(
    "POST /v1/statements/previews",
    {
      id: "previewBankStatement",
      summary: "See how a file would be read, and store nothing",
      showsPeople: true,
      query: statementOptions,
      upload,
      answer: previewView,
    },
    async ({ merchant, query, c }) => previewStatement(db, merchant, query, await c.var.readBody(MAX_FILE_BYTES)),
  );
  route(
    "GET /v1/statements",
    {
      id: "listBankStatements",
      summary: "List bank statements, newest first",
      query: pageInput,
      answer: pageOf(statementSummaryView),
    },
    ({ merchant, query }) => listBankStatements(db, merchant, query),
  );
  route(
    "GET /v1/statements/{id}",
    {
      id: "getBankStatement",
      summary: "Read a bank statement's differences",
      params: numbered,
      answer: bankStatementView,
    },
    async ({ merchant, params }) => getBankStatement(db, merchant, (await followReversals(db, merchant, params.id)).id),
  );
  route(
    "GET /v1/statements/{id}/differences",
    {
      id: "listStatementDifferences",
      summary: "List all of a statement's differences",
      params: numbered,
      query: pageInput,
      answer: pageOf(statementDifferenceView),
    },
    async ({ merchant, params, query }) =>
      listDifferences(db, merchant, (await followReversals(db, merchant, params.id)).id, query),
  );
  route(
    "GET /v1/statements/{id}/matches",
    {
      id: "listStatementMatches",
      summary: "List the lines that matched, and why",
      params: numbered,
      query: pageInput,
      answer: pageOf(statementMatchView),
    },
    async ({ merchant, params, query }) =>
      listMatches(db, merchant, (await followReversals(db, merchant, params.id)).id, query),
  );
  route(
    "POST /v1/statements/{id}/matches",
    { id: "matchStatementLines", summary: "Match lines with journals by hand", ...changes, body: matchInput },
    ({ caller, params, body }) => matchByHand(db, caller, params.id, body),
  );
  route(
    "POST /v1/statements/{id}/unmatches",
    { id: "unmatchStatementLine", summary: "Undo a line's match", ...changes, body: unmatchInput },
    ({ caller, params, body }) => unmatch(db, caller, params.id, body),
  );
  route(
    "POST /v1/statements/{id}/rematches",
    {
      id: "rematchBankStatement",
      summary: "Match a statement again, with today's journals",
      params: numbered,
      answer: statementSummaryView,
    },
    ({ merchant, params }) => rematch(db, merchant, params.id),
  );
  route(
    "POST /v1/statements/{id}/bookings",
    {
      id: "bookStatementLine",
      summary: "Post a line that is only in the statement",
      key: "required",
      status: 201,
      params: numbered,
      body: bookingInput,
      answer: journalView,
    },
    ({ caller, params, body }) => bookLine(db, caller, params.id, body),
  );
  route(
    "POST /v1/statements/{id}/rule-bookings",
    {
      id: "bookStatementByRules",
      summary: "Post every line that a booking rule covers",
      ...changes,
      body: ruleBookingsInput,
      answer: ruleBookingsView,
    },
    ({ caller, params, body }) => bookByRules(db, caller, params.id, body),
  );
  route(
    "GET /v1/statements/{id}/reconciliation",
    {
      id: "getBankReconciliation",
      summary: "Read the bank's balance, the books', and each item between them",
      params: numbered,
      answer: bankReconciliationView,
    },
    ({ merchant, params }) => readBankReconciliation(db, merchant, params.id),
  );
  route(
    "GET /v1/exports/reconciliation",
    {
      id: "exportBankReconciliation",
      summary: "Export a bank reconciliation",
      query: reconciliationExportInput,
      answer: "The file.",
    },
    ({ token, query }) => downloadReconciliation(db, token, query, log),
  );

  route(
    "GET /v1/booking-rules",
    {
      id: "listBookingRules",
      summary: "List the rules that book lines by their description",
      answer: z.object({ data: z.array(ruleView) }),
    },
    ({ merchant }) => listRules(db, merchant),
  );
  route(
    "POST /v1/booking-rules",
    {
      id: "addBookingRule",
      summary: "Add a booking rule",
      key: "optional",
      status: 201,
      body: ruleInput,
      answer: ruleView,
    },
    ({ caller, body }) => addRule(db, caller, body),
  );
  route(
    "POST /v1/booking-rules/{id}/removal",
    {
      id: "removeBookingRule",
      summary: "Remove a booking rule",
      key: "optional",
      params: numbered,
      answer: z.object({ id: z.string() }),
    },
    ({ caller, params }) => removeRule(db, caller, params.id),
  );
  route(
    "GET /v1/statement-layouts",
    {
      id: "listStatementLayouts",
      summary: "List the saved layouts and the banks'",
      answer: z.object({ data: z.array(layoutView) }),
    },
    ({ merchant }) => listLayouts(db, merchant),
  );
  const named = z.object({ name: idInput });
  route(
    "POST /v1/statement-layouts/{name}/removal",
    { id: "removeStatementLayout", summary: "Forget a saved layout", key: "optional", params: named, answer: named },
    ({ caller, params }) => removeLayout(db, caller, params.name),
  );
}
