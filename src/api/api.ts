import { OpenAPIHono } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import type { Token } from "../merchants/tokens/token.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { CheckToken } from "./access.ts";
import { requestId } from "./errors.ts";
import { say } from "./messages.ts";

export interface ApiEnv {
  Variables: {
    token: Token;
    request_id: string;
    readBody(limit?: number): Promise<Uint8Array>;
  };
}

export type Api = OpenAPIHono<ApiEnv>;

export const createApi = (): Api => new OpenAPIHono<ApiEnv>();

export function authenticate(checkToken: CheckToken): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    const token = await checkToken(bearerOf(c), { door: "api", request_id: requestId(c) });
    if (!token) {
      c.header("www-authenticate", "Bearer");
      throw new Refusal(401, "token_invalid", say.token_invalid());
    }
    c.set("token", token);
    return next();
  };
}

export const bearerOf = (c: Context): string | undefined =>
  /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
