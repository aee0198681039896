import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Logger } from "pino";
import { z } from "zod";
import { causeOfOutage, isOutage, loggable } from "../platform/db/errors.ts";
import { wordingOutput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

export const errorView = z
  .object({
    code: z.string().meta({ example: "409 Conflict" }),
    message: wordingOutput,
    id: z.string().describe("The request's id, which the server's log also has."),
    errors: z.array(z.object({ error_code: z.string(), message: wordingOutput, path: z.string().nullable() })),
  })
  .meta({ id: "Error" });

/** An answer in JSON, which either door can send. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export const JSON_HEADERS = { "content-type": "application/json" };

/** What every answer of the API has. */
export const headersFor = (request_id: string): Record<string, string> => ({
  "x-request-id": request_id,
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
});

/** The id that a proxy or a caller gave the request, or a new one. */
export const toRequestId = (given: string | undefined): string =>
  given && /^[\w-]{1,64}$/.test(given) ? given : `req_${randomUUID()}`;

export function requestId(c: Context): string {
  if (!c.get("request_id")) c.set("request_id", toRequestId(c.req.header("x-request-id")));
  return c.get("request_id");
}

/** What the log says of a request. Its route, and not its path, which may hold a reference. */
export interface LoggedRequest {
  request_id: string;
  method: string;
  route: string;
}

export const loggedRequest = (c: Context): LoggedRequest => ({
  request_id: requestId(c),
  method: c.req.method,
  route: c.req.routePath,
});

/** Logs a failed request, and says what the caller may be told. */
export function toRefusal(error: unknown, request: LoggedRequest, log: Logger): Refusal {
  if (error instanceof HTTPException && error.status < 500) {
    const reason = say.refused_by_framework({ english: error.message || `${STATUS_CODES[error.status]}.` });
    return toRefusal(new Refusal(error.status as Refusal["status"], "bad_request", reason), request, log);
  }
  if (error instanceof Refusal) {
    log.info({ ...request, status: error.status, error_code: error.code }, "request refused");
    return error;
  }
  log.error({ ...request, ...loggable(error) }, "request failed");
  return isOutage(error)
    ? new Refusal(503, "database_unavailable", say.try_again_shortly({ cause: causeOfOutage(error) }))
    : new Refusal(500, "internal_error", say.internal_error());
}

export function refusalReply(
  { status, reason, problems }: Pick<Refusal, "status" | "reason" | "problems">,
  id: string,
): Reply {
  const body: z.infer<typeof errorView> = {
    code: `${status} ${STATUS_CODES[status]}`,
    message: reason,
    id,
    errors: problems,
  };
  const headers = { ...JSON_HEADERS, ...headersFor(id), ...(status === 503 && { "retry-after": "2" }) };
  return { status, headers, body: JSON.stringify(body) };
}

export const respond = (c: Context, { status, headers, body }: Reply): Response =>
  c.body(body, status as Refusal["status"], headers);
