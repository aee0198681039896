import { createRoute } from "@hono/zod-openapi";
import { prometheusContentType } from "prom-client";
import type { Db } from "../../db/database.ts";
import { readStatus } from "../../inbox/status.ts";
import type { MetricsOf } from "../../metrics/metrics.ts";
import { type Api, needs, refusals } from "../api.ts";

export function metricRoutes(api: Api, db: Db, metricsOf: MetricsOf): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/metrics",
      tags: ["Operations"],
      summary: "Read Prometheus metrics",
      ...needs("read"),
      responses: { 200: { description: "Prometheus text." }, ...refusals },
    }),
    async (c) => {
      const status = await readStatus(db, c.var.merchant).catch(() => undefined);
      return c.body(await metricsOf(c.var.merchant).render(status), 200, { "content-type": prometheusContentType });
    },
  );
}
