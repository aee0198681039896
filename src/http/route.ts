import { createRoute, type RouteConfig } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { z } from "zod";
import type { Merchant, Scope } from "../config/config.ts";
import type { Caller } from "../requests/audit.ts";
import { canonicalJson, MAX_JSON_DEPTH, parseJson, TooDeep } from "../values/json.ts";
import { Refusal } from "../values/refusal.ts";
import { idInput } from "../values/text.ts";
import { requireScope } from "./access.ts";
import type { Api, ApiEnv } from "./api.ts";
import { errorView, requestId } from "./errors.ts";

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
export const numbered = z.object({ id: z.coerce.number({ error: "must be a number" }).int().min(1) });

/** Hands the validator a body that is bounded in size and depth, and whose numbers were not rounded. */
async function readJson(c: Context<ApiEnv>): Promise<void> {
  const bytes = await c.var.readBody();
  // The validator would take a body of any other type for an empty one, and an empty filter matches everything.
  if (bytes.length && !/^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "")) {
    throw new Refusal(415, "content_type", "Send the body as JSON, with Content-Type: application/json.");
  }
  const body = bytes.length ? parseJson(bytes) : {};
  if (body === undefined) throw new Refusal(400, "malformed_json", "The body is not valid JSON.");
  try {
    c.set("content", canonicalJson(body));
  } catch (error) {
    throw error instanceof TooDeep
      ? new Refusal(400, "too_deep", `The body nests deeper than ${MAX_JSON_DEPTH} levels.`)
      : error;
  }
  Object.assign(c.req.bodyCache, { text: Promise.resolve(c.var.content) });
}

function readKey(c: Context, need: Operation["key"]): string | undefined {
  const key = c.req.header("x-idempotency-key") ?? c.req.header("idempotency-key");
  if (!need || (key === undefined && need === "optional")) return undefined;
  if (!key)
    throw new Refusal(
      400,
      "idempotency_key_missing",
      "Send an X-Idempotency-Key header, so that a repeat of this request acts once.",
    );
  const problem = idInput.safeParse(key).error?.issues[0]?.message;
  if (problem) throw new Refusal(400, "invalid_field", `X-Idempotency-Key: ${problem}`);
  return key;
}

interface Operation<P = z.ZodObject, Q = z.ZodObject, B = z.ZodType, A = z.ZodType> {
  summary: string;
  /** By default `read` for GET, and `operate` for POST. */
  scope?: Scope;
  params?: P;
  query?: Q;
  body?: B;
  /** Describes a body that is a file, which the handler reads itself. */
  upload?: string;
  key?: "required" | "optional";
  status?: 200 | 201 | 202;
  answer: A | string;
}

interface Call<P, Q, B> {
  merchant: Merchant;
  caller: Caller;
  params: z.output<P>;
  query: z.output<Q>;
  body: z.output<B>;
  c: Context<ApiEnv>;
}

function describe(operation: Operation): NonNullable<RouteConfig["request"]> {
  const { params, query, body, upload, key } = operation;
  const file = {
    description: upload ?? "",
    content: { "application/octet-stream": { schema: { type: "string" as const, format: "binary" } } },
  };
  const header = z
    .string()
    .optional()
    .openapi({ param: { required: key === "required" } });
  return {
    ...(params && { params }),
    ...(query && { query }),
    ...(body ? { body: json(body) } : upload && { body: file }),
    ...(key && { headers: z.object({ "x-idempotency-key": header }) }),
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
    const middleware: MiddlewareHandler<ApiEnv> = async (c, next) => {
      requireScope(c.var.token, scope);
      if (operation.body) await readJson(c);
      await next();
    };
    const route = createRoute({
      method,
      path,
      tags: [tag],
      summary,
      description: `Needs the scope \`${scope}\`.`,
      security: [{ token: [] }],
      middleware,
      request: describe(operation),
      responses: answers(status, operation.answer),
    });
    api.openapi(route as RouteConfig, async (c: Context<ApiEnv>) => {
      const { merchant, name } = c.var.token;
      const caller = {
        merchant,
        token: name,
        request_id: requestId(c),
        key: readKey(c, operation.key),
        content: c.var.content,
      };
      const valid = (target: "param" | "query" | "json") => c.req.valid(target as never) as never;
      const answer = await handle({
        merchant,
        caller,
        params: valid("param"),
        query: valid("query"),
        body: valid("json"),
        c,
      });
      return (answer instanceof Response ? answer : c.json(answer as object, status)) as never;
    });
  };
}
