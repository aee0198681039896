import { exceptionsInput, exceptionView, listExceptions } from "../exceptions/list.ts";
import { defineOperation, numbered, tagged } from "../merchants/operation.ts";
import { bulkView } from "../merchants/requests/bulk.ts";
import { pageOf } from "../platform/db/page.ts";
import { resolutionInput, resolutionsInput, resolveException, resolveExceptions } from "./resolve-exception.ts";
import { requestVoiding, voidingInput, voidingView } from "./voiding/voiding.ts";

export const exceptionOperations = tagged("Exceptions", {
  listExceptions: defineOperation({
    route: "GET /v1/exceptions",
    summary: "List what needs a person",
    query: exceptionsInput,
    answer: pageOf(exceptionView),
    run: ({ db, merchant, query }) => listExceptions(db, merchant, query),
  }),
  resolveException: defineOperation({
    route: "POST /v1/exceptions/{id}/resolution",
    summary: "Resolve an exception",
    key: "optional",
    params: numbered,
    body: resolutionInput,
    answer: exceptionView,
    run: ({ db, caller, params, body }) => resolveException(db, caller, params.id, body),
  }),
  resolveExceptions: defineOperation({
    route: "POST /v1/exceptions/resolutions",
    summary: "Resolve several exceptions",
    key: "optional",
    body: resolutionsInput,
    answer: bulkView,
    run: ({ db, caller, body }) => resolveExceptions(db, caller, body),
  }),
});

export const voidingOperations = tagged("Events", {
  voidEvents: defineOperation({
    route: "POST /v1/voidings",
    summary: "Void events, so that the books are as if they had never come; or take that back",
    key: "optional",
    body: voidingInput,
    answer: voidingView,
    run: ({ db, caller, body }) => requestVoiding(db, caller, body),
  }),
});
