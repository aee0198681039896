import { z } from "zod";
import { findResources, resourcesInput, resourceView } from "../../ledger/resources/find.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { KINDS } from "../../providers/registry.ts";
import { getResource, resourceDetailView } from "../../timeline/resource.ts";
import { search, searchQuery, searchView } from "../../timeline/search.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

export function resourceRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Resources");
  route(
    "GET /v1/search",
    {
      id: "search",
      summary: "Find a payment by whatever a customer knows of it",
      query: searchQuery,
      answer: searchView,
    },
    ({ token, query }) => search(db, token, query),
  );

  route(
    "GET /v1/resources",
    {
      id: "findResources",
      summary: "Find payments by your own reference, or by any id",
      query: resourcesInput,
      answer: pageOf(resourceView),
    },
    ({ merchant, query }) => findResources(db, merchant, query),
  );
  route(
    "GET /v1/resources/{source}/{kind}/{id}",
    {
      id: "getResource",
      summary: "Read a resource with its history and journals",
      params: z.object({ source: idInput, kind: z.enum(KINDS), id: idInput }),
      query: z.object({ payment_id: idInput.optional() }),
      answer: resourceDetailView,
    },
    ({ merchant, params, query }) => getResource(db, merchant, { ...params, ...query }),
  );
}
