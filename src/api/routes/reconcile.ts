import { z } from "zod";
import type { Outbox } from "../../commands/outbox.ts";
import { journalView } from "../../ledger/journals.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import {
  getReconciliation,
  listReconciliations,
  reconciliationInput,
  reconciliationSummaryView,
  reconciliationView,
  requestReconciliation,
} from "../../reconcile/provider/reconcile.ts";
import { bookingInput, bookLine } from "../../reconcile/statements/book.ts";
import { MAX_FILE_BYTES } from "../../reconcile/statements/grid.ts";
import { statementOptions } from "../../reconcile/statements/options.ts";
import { uploadStatement } from "../../reconcile/statements/upload.ts";
import {
  bankStatementView,
  getBankStatement,
  listBankStatements,
  statementSummaryView,
} from "../../reconcile/statements/view.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function reconciliationRoutes(api: Api, outbox: Outbox): void {
  const route = routesOf(api, "Reconciliation");
  const { db } = outbox;
  route(
    "POST /v1/reconciliations",
    {
      id: "startReconciliation",
      summary: "Compare the books with Mono's API, and heal them",
      key: "optional",
      status: 202,
      body: reconciliationInput,
      answer: z.object({ id: z.string() }),
    },
    ({ caller, body }) => requestReconciliation(outbox, caller, body),
  );
  route(
    "GET /v1/reconciliations",
    {
      id: "listReconciliations",
      summary: "List reconciliations, newest first",
      query: pageInput,
      answer: pageOf(reconciliationSummaryView),
    },
    ({ merchant, query }) => listReconciliations(db, merchant, query),
  );
  route(
    "GET /v1/reconciliations/{id}",
    {
      id: "getReconciliation",
      summary: "Read a reconciliation with its differences",
      params: numbered,
      answer: reconciliationView,
    },
    ({ merchant, params }) => getReconciliation(db, merchant, params.id),
  );
  route(
    "POST /v1/statements",
    {
      id: "uploadBankStatement",
      summary: "Match a bank statement with the books",
      query: statementOptions,
      upload: "A CSV or XLSX file.",
      answer: bankStatementView,
    },
    async ({ caller, query, c }) => uploadStatement(db, caller, query, await c.var.readBody(MAX_FILE_BYTES)),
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
    ({ merchant, params }) => getBankStatement(db, merchant, params.id),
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
}
