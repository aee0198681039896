import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import type { Merchant, Scope, Token } from "../config/config.ts";
import { canonicalJson, MAX_JSON_DEPTH, parseJson, TooDeep } from "../values/json.ts";
import { Refusal } from "../values/refusal.ts";
import { requireScope, tokenFinder } from "./access.ts";
import { errorView } from "./errors.ts";

export interface ApiEnv {
  Variables: {
    token: Token;
    merchant: Merchant;
    request_id: string;
    readBody(limit?: number): Promise<Uint8Array>;
    /** The JSON body in canonical form. */
    content: string;
  };
}

export type Api = OpenAPIHono<ApiEnv>;

export function createApi(): Api {
  return new OpenAPIHono<ApiEnv>({
    defaultHook: (result) => {
      if (!result.success) throw Refusal.invalid(result.error);
    },
  });
}

export function authenticate(tokens: readonly Token[]): MiddlewareHandler<ApiEnv> {
  const find = tokenFinder(tokens);
  return (c, next) => {
    const token = find(/^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1]);
    if (!token) {
      c.header("www-authenticate", "Bearer");
      throw new Refusal(401, "token_invalid", "Send a known API token as Authorization: Bearer <token>.");
    }
    c.set("token", token);
    c.set("merchant", token.merchant);
    return next();
  };
}

/** Hands the validator a body that is bounded in size and depth, and whose numbers were not rounded. */
const readJson: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const bytes = await c.var.readBody();
  // The validator would take a body of any other type for an empty one, and an empty filter matches everything.
  if (bytes.length && !/^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "")) {
    throw new Refusal(415, "content_type", "Send the body as JSON, with Content-Type: application/json.");
  }
  const json = bytes.length ? parseJson(bytes) : {};
  if (json === undefined) throw new Refusal(400, "malformed_json", "The body is not valid JSON.");
  try {
    c.set("content", canonicalJson(json));
  } catch (error) {
    throw error instanceof TooDeep
      ? new Refusal(400, "too_deep", `The body nests deeper than ${MAX_JSON_DEPTH} levels.`)
      : error;
  }
  Object.assign(c.req.bodyCache, { text: Promise.resolve(c.var.content) });
  await next();
};

/** The part of a route that says who may call it. With `json`, it also reads the body. */
export function needs(scope: Scope, body?: "json") {
  const hasScope: MiddlewareHandler<ApiEnv> = (c, next) => {
    requireScope(c.var.token, scope);
    return body ? readJson(c, next) : next();
  };
  return { middleware: hasScope, security: [{ token: [] }], description: `Needs the scope \`${scope}\`.` };
}

export function json<T extends z.ZodType>(schema: T) {
  return { required: true, content: { "application/json": { schema } } };
}

export const refusals = { default: { description: "A refusal, with its cause.", content: json(errorView).content } };

export function answers<S extends 200 | 201 | 202, T extends z.ZodType>(status: S, schema: T) {
  const answer = { description: "Done.", content: json(schema).content };
  return Object.assign({ [status]: answer }, refusals as object) as Record<S, typeof answer>;
}

/** The path of something that Asiento numbers. */
export const numbered = z.object({ id: z.coerce.number({ error: "must be a number" }).int().min(1) });
