import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Logger } from "pino";
import { z } from "zod";
import { causeOfOutage, isOutage, loggable } from "../platform/db/errors.ts";
import { Refusal } from "../platform/values/refusal.ts";

export const errorView = z
  .object({
    code: z.string().meta({ example: "409 Conflict" }),
    message: z.string(),
    id: z.string().describe("The request's id, which the server's log also has."),
    errors: z.array(z.object({ error_code: z.string(), message: z.string(), path: z.string().nullable() })),
  })
  .meta({ id: "Error" });

/** The id that a proxy or a caller gave the request, or a new one. */
export function requestId(c: Context): string {
  const given = c.req.header("x-request-id");
  if (!c.get("request_id")) c.set("request_id", given && /^[\w-]{1,64}$/.test(given) ? given : `req_${randomUUID()}`);
  return c.get("request_id");
}

/** Logs a failed request, and says what the caller may be told. The route is logged, as the path may hold a reference. */
export function toRefusal(error: unknown, c: Context, log: Logger): Refusal {
  const request = { request_id: requestId(c), method: c.req.method, route: c.req.routePath };
  if (error instanceof HTTPException && error.status < 500) {
    return toRefusal(
      new Refusal(error.status as Refusal["status"], "bad_request", error.message || `${STATUS_CODES[error.status]}.`),
      c,
      log,
    );
  }
  if (error instanceof Refusal) {
    log.info({ ...request, status: error.status, error_code: error.code }, "request refused");
    return error;
  }
  log.error({ ...request, ...loggable(error) }, "request failed");
  return isOutage(error)
    ? new Refusal(503, "database_unavailable", `${causeOfOutage(error)} Try again shortly.`)
    : new Refusal(500, "internal_error", "Asiento failed to answer. Its log has the cause under this request's id.");
}

export function errorResponse(c: Context, { status, message, problems }: Refusal): Response {
  const body: z.infer<typeof errorView> = {
    code: `${status} ${STATUS_CODES[status]}`,
    message,
    id: requestId(c),
    errors: problems,
  };
  return c.json(body, status, { "x-request-id": body.id, ...(status === 503 && { "retry-after": "2" }) });
}
