import { z } from "zod";
import type { Outbox } from "../../commands/outbox.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import { cancelRun } from "../../platform/runs/runs.ts";
import {
  getReconciliation,
  listReconciliations,
  reconciliationInput,
  reconciliationSummaryView,
  reconciliationView,
  requestReconciliation,
} from "../../reconcile/provider/reconcile.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function reconciliationRoutes(api: Api, outbox: Outbox): void {
  const route = routesOf(api, "Reconciliation");
  const { db } = outbox;
  route(
    "POST /v1/reconciliations",
    {
      id: "startReconciliation",
      summary: "Compare the books with a provider's API, and heal them",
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
    "POST /v1/reconciliations/{id}/cancellation",
    {
      id: "cancelReconciliation",
      summary: "Stop a reconciliation; what it has healed stays",
      key: "optional",
      params: numbered,
      answer: reconciliationView,
    },
    async ({ caller, merchant, params }) => {
      await cancelRun(db, caller, "reconciliation", params.id);
      return getReconciliation(db, merchant, params.id);
    },
  );
}
