import { z } from "zod";
import type { Db } from "../../platform/db/database.ts";
import { pageOf, shortPageInput } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import type { Tokens } from "../../tokens/find.ts";
import { createToken, listTokens, newTokenView, revokeToken, tokenInput, tokenView } from "../../tokens/manage.ts";
import type { Api } from "../api.ts";
import { bearerOf } from "../api.ts";
import { routesOf } from "../route.ts";

export function tokenRoutes(api: Api, db: Db, tokens: Tokens): void {
  const route = routesOf(api, "Tokens");
  const scope = "admin";
  route(
    "GET /v1/tokens",
    { id: "listTokens", summary: "List tokens", scope, query: shortPageInput, answer: pageOf(tokenView) },
    ({ merchant, query }) => listTokens(db, tokens, merchant, query),
  );
  route(
    "POST /v1/tokens",
    {
      id: "createToken",
      summary: "Make a token, and see its secret once",
      scope,
      key: "optional",
      status: 201,
      body: tokenInput,
      answer: newTokenView,
    },
    ({ token, caller, body, c }) => createToken(db, tokens, token, caller, body, bearerOf(c) ?? ""),
  );
  route(
    "POST /v1/tokens/{name}/revocation",
    {
      id: "revokeToken",
      summary: "Revoke a token, and end its sessions",
      scope,
      key: "optional",
      params: z.object({ name: idInput }),
      answer: tokenView,
    },
    ({ caller, params }) => revokeToken(db, tokens, caller, params.name),
  );
}
