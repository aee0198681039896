import { z } from "zod";
import { defineOperation, numbered, tagged } from "../../merchants/operation.ts";
import { cancelRun } from "../../merchants/runs/runs.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import {
  getReconciliation,
  listReconciliations,
  reconciliationInput,
  reconciliationSummaryView,
  reconciliationView,
  requestReconciliation,
} from "./reconcile.ts";

export const reconciliationOperations = tagged("Reconciliation", {
  startReconciliation: defineOperation({
    route: "POST /v1/reconciliations",
    summary: "Compare the books with a provider's API, and heal them",
    key: "optional",
    status: 202,
    body: reconciliationInput,
    answer: z.object({ id: z.string() }),
    run: ({ services, caller, body }) => requestReconciliation(services, caller, body),
  }),
  listReconciliations: defineOperation({
    route: "GET /v1/reconciliations",
    summary: "List reconciliations, newest first",
    query: pageInput,
    answer: pageOf(reconciliationSummaryView),
    run: ({ db, merchant, query }) => listReconciliations(db, merchant, query),
  }),
  getReconciliation: defineOperation({
    route: "GET /v1/reconciliations/{id}",
    summary: "Read a reconciliation with its differences",
    params: numbered,
    answer: reconciliationView,
    run: ({ db, merchant, params }) => getReconciliation(db, merchant, params.id),
  }),
  cancelReconciliation: defineOperation({
    route: "POST /v1/reconciliations/{id}/cancellation",
    summary: "Stop a reconciliation; what it has healed stays",
    key: "optional",
    params: numbered,
    answer: reconciliationView,
    run: async ({ db, merchant, caller, params }) => {
      await cancelRun(db, caller, "reconciliation", params.id);
      return getReconciliation(db, merchant, params.id);
    },
  }),
});
