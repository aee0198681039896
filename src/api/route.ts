import type { RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import type { Merchant, Needed, Token } from "../config/config.ts";
import type { Caller } from "../platform/requests/audit.ts";
import { keyFromHeader } from "../platform/requests/keys.ts";
import {
  canonicalJson,
  hasTooManyValues,
  isRecord,
  isTooDeep,
  MAX_JSON_DEPTH,
  MAX_JSON_VALUES,
  parseJson,
} from "../platform/values/json.ts";
import { checked, describeIssue, Refusal } from "../platform/values/refusal.ts";
import { idInput, numberInput } from "../platform/values/text.ts";
import { requirePersonalData, visibleTo } from "../privacy/hide.ts";
import { requireScope } from "./access.ts";
import type { Api, ApiEnv } from "./api.ts";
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

/** The path of something that Asiento numbers. */
export const numbered = z.object({ id: numberInput });

/** For a write that takes no body, so that a field which would be ignored is refused. */
const NO_FIELDS = z.strictObject({});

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

interface Operation<P = z.ZodObject, Q = z.ZodObject, B = z.ZodType, A = z.ZodType> {
  /** Generated clients name their methods by it, so it must never change. */
  id: string;
  summary: string;
  /** By default `read` for GET, and `operate` for POST. */
  scope?: Needed;
  /** Refused to a token that sees no personal data. Any other answer has the names taken out for it. */
  showsPeople?: boolean;
  params?: P;
  query?: Q;
  /** Describes the optional headers that the handler reads itself. */
  headers?: Record<string, string>;
  body?: B;
  /** What the document shows, where the handler checks a part of the body itself. */
  documented_body?: z.ZodType;
  max_body_bytes?: number;
  /** Describes a body that is a file, which the handler reads itself. */
  upload?: string;
  key?: "required" | "optional";
  status?: 200 | 201 | 202;
  answer: A | string;
}

interface Call<P, Q, B> {
  token: Token;
  merchant: Merchant;
  caller: Caller;
  params: z.output<P>;
  query: z.output<Q>;
  body: z.output<B>;
  c: Context<ApiEnv>;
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

/** Adds routes that need a token. One set of schemas validates each, types its handler and documents it. */
export function routesOf(api: Api, tag: string) {
  return <P extends z.ZodObject, Q extends z.ZodObject, B extends z.ZodType, A extends z.ZodType = z.ZodNever>(
    line: `${"GET" | "POST"} /${string}`,
    operation: Operation<P, Q, B, A>,
    handle: (call: Call<P, Q, B>) => Promise<NoInfer<z.output<A>> | Response>,
  ): void => {
    const [method, path] = line.toLowerCase().split(" ") as ["get" | "post", string];
    const { summary, scope = method === "get" ? "read" : "operate", status = 200 } = operation;
    api.openAPIRegistry.registerPath({
      method,
      path,
      operationId: operation.id,
      tags: [tag],
      summary,
      description: `Needs the scope \`${[scope].flat().join("` or `")}\`.`,
      security: [{ token: [] }],
      request: describe(operation),
      responses: answers(status, operation.answer),
    });

    let bodyShape: B | undefined;
    const parameters = Object.keys(operation.query?.shape ?? {});
    api[method](path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
      const token = c.get("token");
      requireScope(token, scope);
      if (operation.showsPeople) requirePersonalData(token);
      const content = operation.body && (await readJson(c, operation.max_body_bytes));
      if (method === "post" && !operation.body && !operation.upload)
        checked(NO_FIELDS, JSON.parse(await readJson(c, undefined)));
      // A scraper may add parameters of its own to /metrics.
      const query = path.startsWith("/v1/")
        ? withFiltersOfCursor(readQuery(c.req.queries(), parameters), parameters)
        : {};
      bodyShape ??= operation.body && z.compile(operation.body);
      const input = {
        params: operation.params && checked(operation.params, c.req.param()),
        query: operation.query && checked(operation.query, query),
        body: bodyShape && checked(bodyShape, JSON.parse(content ?? "")),
      } as Pick<Call<P, Q, B>, "params" | "query" | "body">;
      const { merchant } = token;
      const caller = {
        merchant,
        token: token.name,
        stands_for: token.stands_for,
        request_id: requestId(c),
        key: readKey(c, operation.key),
        content,
      };
      const answer: unknown = await handle({ token, merchant, caller, ...input, c });
      const headers = headersFor(caller.request_id);
      if (answer instanceof Response) {
        for (const [name, value] of Object.entries(headers)) answer.headers.set(name, value);
        return answer;
      }
      if (isRecord(answer) && typeof answer.next_cursor === "string")
        answer.next_cursor = withFilters(answer.next_cursor, query);
      return new Response(JSON.stringify(visibleTo(token, answer)), {
        status,
        headers: { ...JSON_HEADERS, ...headers },
      });
    });
  };
}
