import type { Db } from "../../db/database.ts";
import { pageOf } from "../../db/page.ts";
import { exceptionsInput, exceptionView, listExceptions } from "../../exceptions/list.ts";
import { resolutionInput, resolveException } from "../../inbox/resolve-exception.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function exceptionRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Exceptions");
  route(
    "GET /v1/exceptions",
    { summary: "List what needs a person", query: exceptionsInput, answer: pageOf(exceptionView) },
    ({ merchant, query }) => listExceptions(db, merchant, query),
  );
  route(
    "POST /v1/exceptions/{id}/resolution",
    {
      summary: "Resolve an exception",
      key: "optional",
      params: numbered,
      body: resolutionInput,
      answer: exceptionView,
    },
    ({ caller, params, body }) => resolveException(db, caller, params.id, body),
  );
}
