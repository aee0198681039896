import { prometheusContentType } from "prom-client";
import type { Db } from "../../db/database.ts";
import { pageInput, pageOf } from "../../db/page.ts";
import type { MetricsOf } from "../../metrics/metrics.ts";
import { auditView, listAudit } from "../../requests/audit.ts";
import { readStatus, statusView } from "../../timeline/status.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

export function operationRoutes(api: Api, db: Db, metricsOf: MetricsOf): void {
  const route = routesOf(api, "Operations");
  route("GET /v1/status", { summary: "See what is left to do", answer: statusView }, ({ merchant }) =>
    readStatus(db, merchant),
  );
  route(
    "GET /v1/audit",
    { summary: "List every write, newest first", query: pageInput, answer: pageOf(auditView) },
    ({ merchant, query }) => listAudit(db, merchant, query),
  );
  route("GET /metrics", { summary: "Read Prometheus metrics", answer: "Prometheus text." }, async ({ merchant, c }) => {
    const status = await readStatus(db, merchant).catch(() => undefined);
    return c.body(await metricsOf(merchant).render(status), 200, { "content-type": prometheusContentType });
  });
}
