import type { Config } from "../config/config.ts";
import { OPERATIONS } from "../config/operations.ts";
import type { Operation } from "../merchants/operation.ts";
import { visibleTo } from "../merchants/personal-data.ts";
import type { Services } from "../merchants/services.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Database } from "../platform/db/database.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { VERSION } from "../platform/version.ts";
import type { CheckToken } from "./access.ts";
import { type Api, authenticate, createApi } from "./api.ts";
import { type BodyReader, bodyOf, refuseIfCompressed } from "./body.ts";
import { loggedRequest, refusalReply, requestId, respond, toRefusal } from "./errors.ts";
import { healthRoutes } from "./health.ts";
import { say } from "./messages.ts";
import { type MetricsOf, metricsOperation } from "./metrics.ts";
import type { Receive } from "./receive.ts";
import { addRoute } from "./route.ts";
import { webhookRoutes } from "./webhooks.ts";

export interface AppOptions {
  config: Config;
  database: Database;

  receive: Receive;
  bodies: BodyReader;
  metricsOf: MetricsOf;
  services: Services;

  checkToken: CheckToken;
}

export function createApp({ config, database, receive, bodies, metricsOf, services, checkToken }: AppOptions): {
  api: Api;
  openApi(): object;
} {
  const { log } = services;
  const api = createApi();
  api.onError((error, c) => {
    const { status, reason, problems } = toRefusal(error, loggedRequest(c), log);
    const token: Token | undefined = c.get("token");
    const refusal = { status, reason, problems };
    return respond(c, refusalReply(token ? visibleTo(token, refusal) : refusal, requestId(c)));
  });
  api.notFound((c) => respond(c, refusalReply(new Refusal(404, "route_unknown", say.route_unknown()), requestId(c))));

  webhookRoutes(api, config, receive);
  healthRoutes(api, database.intake);
  api.use("/metrics", authenticate(checkToken));

  api.use("/v1/*", authenticate(checkToken), (c, next) => {
    refuseIfCompressed(c.req.header("content-encoding"));
    c.set("readBody", (limit) => bodies.read(bodyOf(c), limit));

    return next();
  });
  for (const [id, operation] of Object.entries<Operation>({ ...OPERATIONS, getMetrics: metricsOperation(metricsOf) }))
    addRoute(api, services, id, operation);

  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  let document: object | undefined;
  function openApi(): object {
    document ??= api.getOpenAPI31Document({
      openapi: "3.1.0",
      info: { title: "Asiento", version: VERSION },
      ...(config.public_url && { servers: [{ url: config.public_url.origin + config.public_url.path }] }),
    });
    return document;
  }
  api.get("/openapi.json", (c) => c.json(openApi()));
  return { api, openApi };
}
