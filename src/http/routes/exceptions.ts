import { createRoute } from "@hono/zod-openapi";
import type { Db } from "../../db/database.ts";
import { pageOf } from "../../db/page.ts";
import { exceptionsInput, exceptionView, listExceptions } from "../../exceptions/list.ts";
import { type Api, answers, needs } from "../api.ts";

const tags = ["Exceptions"];

export function exceptionRoutes(api: Api, db: Db): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/exceptions",
      tags,
      summary: "List what needs a person",
      ...needs("read"),
      request: { query: exceptionsInput },
      responses: answers(200, pageOf(exceptionView)),
    }),
    async (c) => c.json(await listExceptions(db, c.var.merchant, c.req.valid("query")), 200),
  );
}
