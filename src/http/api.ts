import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import type { Token } from "../config/config.ts";
import { Refusal } from "../values/refusal.ts";
import { tokenFinder } from "./access.ts";

export interface ApiEnv {
  Variables: {
    token: Token;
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
    return next();
  };
}
