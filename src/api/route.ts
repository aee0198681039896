import type { RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import { authorize, invoke, type Operation, scopeNeededFor } from "../merchants/operation.ts";
import { keyFromHeader } from "../merchants/requests/keys.ts";
import type { Services } from "../merchants/services.ts";
import {
  canonicalJson,
  hasTooManyValues,
  isRecord,
  isTooDeep,
  MAX_JSON_DEPTH,
  MAX_JSON_VALUES,
  parseJson,
} from "../platform/values/json.ts";
import { describeIssue, Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { MAX_FILE_BYTES } from "../sheets/read/isolated.ts";
import { localeOf } from "../wording/locale.ts";
import { type Api, type ApiEnv, bearerOf } from "./api.ts";
import { errorView, headersFor, JSON_HEADERS, requestId } from "./errors.ts";
import { say } from "./messages.ts";
import { readQuery, withFilters, withFiltersOfCursor } from "./query.ts";

export const json = <T extends z.ZodType>(schema: T) => ({
  required: true,
  content: { "application/json": { schema } },
});

/** An answer's schema, or for one that is not JSON its description. */
export function answers(status: number, answer: z.ZodType | string): RouteConfig["responses"] {
  return {
    [status]:
      typeof answer === "string" ? { description: answer } : { description: "Done.", content: json(answer).content },
    default: { description: "A refusal, with its cause.", content: json(errorView).content },
  };
}

/** The body in canonical form: bounded in size and depth, and with no number rounded. */
async function readJson(c: Context<ApiEnv>, limit: number | undefined): Promise<string> {
  const bytes = await c.get("readBody")(limit);
  if (bytes.length && !/^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "")) {
    throw new Refusal(415, "content_type", say.json_expected());
  }
  if (hasTooManyValues(bytes))
    throw new Refusal(400, "too_many_values", say.json_too_many_values({ limit: MAX_JSON_VALUES }));
  const body = bytes.length ? parseJson(bytes) : {};
  if (body === undefined) throw new Refusal(400, "malformed_json", say.json_malformed());
  if (isTooDeep(body)) throw new Refusal(400, "too_deep", say.json_too_deep({ levels: MAX_JSON_DEPTH }));
  return canonicalJson(body);
}

function readKey(c: Context, need: Operation["key"]): string | undefined {
  const header = c.req.header("x-idempotency-key") ?? c.req.header("idempotency-key");
  if (!need || (header === undefined && need === "optional")) return undefined;
  if (!header) throw new Refusal(400, "idempotency_key_missing", say.idempotency_key_missing());
  const key = keyFromHeader(header);
  const issue = idInput.safeParse(key).error?.issues[0];
  if (issue) throw new Refusal(400, "invalid_field", describeIssue(issue, ["X-Idempotency-Key"]));
  return key;
}

function describe(operation: Operation): NonNullable<RouteConfig["request"]> {
  const { params, query, documented_body: body = operation.body, upload, key } = operation;
  const file = {
    description: upload ?? "",
    content: { "application/octet-stream": { schema: { type: "string" as const, format: "binary" } } },
  };
  const headers = {
    ...(key && { "x-idempotency-key": key === "required" ? z.string() : z.string().optional() }),
    ...Object.fromEntries(
      Object.entries(operation.headers ?? {}).map(([name, text]) => [name, z.string().optional().describe(text)]),
    ),
  };
  return {
    ...(params && { params }),
    ...(query && { query }),
    ...(body ? { body: json(body) } : upload && { body: file }),
    headers: z.object(headers),
  };
}

/** The request's address, up to the path of Asiento's own that starts with `root`. */
export const baseUrlOf = (c: Context, root: string): string =>
  new URL(c.req.url).origin + c.req.path.slice(0, Math.max(0, c.req.path.indexOf(root)));

/** Serves an operation to those who have a token, and documents it. */
export function addRoute(api: Api, services: Services, id: string, operation: Operation): void {
  const [method, path] = operation.route.toLowerCase().split(" ") as ["get" | "post", string];
  const { summary, tag = "", status = 200, upload } = operation;
  api.openAPIRegistry.registerPath({
    method,
    path,
    operationId: id,
    tags: [tag],
    summary,
    description: `Needs the scope \`${[scopeNeededFor(operation)].flat().join("` or `")}\`.`,
    security: [{ token: [] }],
    request: describe(operation),
    responses: answers(status, operation.answer),
  });

  const parameters = Object.keys(operation.query?.shape ?? {});
  api[method](path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
    const token = c.get("token");
    // Before a body is read, which may be large.
    authorize(operation, token);
    const json = method === "post" && !upload ? await readJson(c, operation.max_body_bytes) : undefined;
    // A scraper may add parameters of its own to /metrics.
    const query = path.startsWith("/v1/")
      ? withFiltersOfCursor(readQuery(c.req.queries(), parameters), parameters)
      : {};
    const asker = {
      token,
      request_id: requestId(c),
      key: readKey(c, operation.key),
      content: operation.body && json,
      secret: bearerOf(c),
      base_url: baseUrlOf(c, "/v1/"),
      prefer: c.req.header("prefer"),
      reader: "language" in query && query.language === "es" ? localeOf("es", token.merchant.time_zone) : undefined,
    };
    const file = upload ? await c.get("readBody")(MAX_FILE_BYTES) : undefined;
    const answer = await invoke(operation, services, asker, {
      params: c.req.param(),
      query,
      body: json && JSON.parse(json),
      file,
    });

    const headers = headersFor(asker.request_id);
    if (answer instanceof Response) {
      for (const [name, value] of Object.entries(headers)) answer.headers.set(name, value);
      return answer;
    }
    if (isRecord(answer) && typeof answer.next_cursor === "string")
      answer.next_cursor = withFilters(answer.next_cursor, query);
    return new Response(JSON.stringify(answer), { status, headers: { ...JSON_HEADERS, ...headers } });
  });
}
