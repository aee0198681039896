import { randomUUID } from "node:crypto";
import { z } from "zod";
import { pageOf, shortPageInput } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { defineOperation, tagged } from "../operation.ts";
import { createToken, listTokens, newTokenView, revokeToken, tokenInput, tokenView } from "./manage.ts";

const scope = "admin";

export const tokenOperations = tagged("Tokens", {
  listTokens: defineOperation({
    route: "GET /v1/tokens",
    summary: "List tokens",
    scope,
    query: shortPageInput,
    answer: pageOf(tokenView),
    run: ({ db, tokens, merchant, query }) => listTokens(db, tokens, merchant, query),
  }),
  createToken: defineOperation({
    route: "POST /v1/tokens",
    summary: "Make a token, and see its secret once",
    scope,
    key: "optional",
    status: 201,
    body: tokenInput,
    answer: newTokenView,
    // Without the maker's secret, as in the console, a repeat cannot be given the same new secret.
    run: ({ db, tokens, token, caller, body, secret }) =>
      createToken(db, tokens, token, secret ? caller : { ...caller, key: undefined }, body, secret ?? randomUUID()),
  }),
  revokeToken: defineOperation({
    route: "POST /v1/tokens/{name}/revocation",
    summary: "Revoke a token, and end its sessions",
    scope,
    key: "optional",
    params: z.object({ name: idInput }),
    answer: tokenView,
    run: ({ db, tokens, caller, params }) => revokeToken(db, tokens, caller, params.name),
  }),
});
