import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { pageOf } from "../../db/page.ts";
import { KINDS } from "../../lifecycle/tables.ts";
import { findResources, resourcesInput, resourceView } from "../../resources/find.ts";
import { getResource, resourceDetailView } from "../../timeline/resource.ts";
import { idInput } from "../../values/text.ts";
import { type Api, answers, needs } from "../api.ts";

const tags = ["Resources"];

export function resourceRoutes(api: Api, db: Db): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/resources",
      tags,
      summary: "Find payments by your own reference, or by any id",
      ...needs("read"),
      request: { query: resourcesInput },
      responses: answers(200, pageOf(resourceView)),
    }),
    async (c) => c.json(await findResources(db, c.var.merchant, c.req.valid("query")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/resources/{source}/{kind}/{id}",
      tags,
      summary: "Read a resource with its history and journals",
      ...needs("read"),
      request: {
        params: z.object({ source: idInput, kind: z.enum(KINDS), id: idInput }),
        query: z.object({ payment_id: idInput.optional() }),
      },
      responses: answers(200, resourceDetailView),
    }),
    async (c) =>
      c.json(await getResource(db, c.var.merchant, { ...c.req.valid("param"), ...c.req.valid("query") }), 200),
  );
}
