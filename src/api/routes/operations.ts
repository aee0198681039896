import { prometheusContentType } from "prom-client";
import { z } from "zod";
import type { Outbox } from "../../commands/outbox.ts";
import { sendTestAlert } from "../../exceptions/alerts/send.ts";
import { readTroubleTotals } from "../../platform/books/trouble.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import { auditView, listAudit } from "../../platform/requests/audit.ts";
import { readStatus, statusView } from "../../timeline/status.ts";
import type { Api } from "../api.ts";
import type { MetricsOf } from "../metrics.ts";
import { routesOf } from "../route.ts";

export function operationRoutes(api: Api, { db, call }: Outbox, metricsOf: MetricsOf): void {
  const route = routesOf(api, "Operations");
  route("GET /v1/status", { id: "getStatus", summary: "See what is left to do", answer: statusView }, ({ merchant }) =>
    readStatus(db, merchant),
  );
  route(
    "GET /v1/audit",
    { id: "listAudit", summary: "List every write, newest first", query: pageInput, answer: pageOf(auditView) },
    ({ merchant, query }) => listAudit(db, merchant, query),
  );
  route(
    "POST /v1/alerts/tests",
    { id: "sendTestAlert", summary: "Send a test alert", answer: z.object({ sent: z.boolean() }) },
    ({ merchant }) => sendTestAlert(call, merchant),
  );
  route(
    "GET /metrics",
    { id: "getMetrics", summary: "Read Prometheus metrics", answer: "Prometheus text." },
    async ({ merchant, c }) => {
      const stored = await Promise.all([readStatus(db, merchant), readTroubleTotals(db, merchant)]).then(
        ([status, totals]) => ({ status, totals }),
        () => undefined,
      );
      return c.body(await metricsOf(merchant).render(stored), 200, { "content-type": prometheusContentType });
    },
  );
}
