import { exceptionsInput, exceptionView, listExceptions } from "../../exceptions/list.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageOf } from "../../platform/db/page.ts";
import { bulkView } from "../../platform/requests/bulk.ts";
import {
  resolutionInput,
  resolutionsInput,
  resolveException,
  resolveExceptions,
} from "../../posting/resolve-exception.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function exceptionRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Exceptions");
  route(
    "GET /v1/exceptions",
    {
      id: "listExceptions",
      summary: "List what needs a person",
      query: exceptionsInput,
      answer: pageOf(exceptionView),
    },
    ({ merchant, query }) => listExceptions(db, merchant, query),
  );
  route(
    "POST /v1/exceptions/{id}/resolution",
    {
      id: "resolveException",
      summary: "Resolve an exception",
      key: "optional",
      params: numbered,
      body: resolutionInput,
      answer: exceptionView,
    },
    ({ caller, params, body }) => resolveException(db, caller, params.id, body),
  );
  route(
    "POST /v1/exceptions/resolutions",
    {
      id: "resolveExceptions",
      summary: "Resolve several exceptions",
      key: "optional",
      body: resolutionsInput,
      answer: bulkView,
    },
    ({ caller, body }) => resolveExceptions(db, caller, body),
  );
}
