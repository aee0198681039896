import type { Logger } from "pino";
import type { Outbox } from "../commands/outbox.ts";
import type { Config, Token } from "../config/config.ts";
import type { Database } from "../platform/db/database.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { visibleTo } from "../privacy/hide.ts";
import type { Tokens } from "../tokens/find.ts";
import { VERSION } from "../version.ts";
import type { CheckToken } from "./access.ts";
import { type Api, authenticate, createApi } from "./api.ts";
import { type BodyReader, bodyOf, refuseIfCompressed } from "./body.ts";
import { loggedRequest, refusalReply, requestId, respond, toRefusal } from "./errors.ts";
import { say } from "./messages.ts";
import type { MetricsOf } from "./metrics.ts";
import type { Receive } from "./receive.ts";
import { batchRoutes } from "./routes/batches.ts";
import { commandRoutes, feedRoutes } from "./routes/commands.ts";
import { eventRoutes } from "./routes/events.ts";
import { exceptionRoutes } from "./routes/exceptions.ts";
import { expectedPaymentRoutes } from "./routes/expected.ts";
import { gatewayRoutes } from "./routes/gateways.ts";
import { healthRoutes } from "./routes/health.ts";
import { ledgerRoutes } from "./routes/ledger.ts";
import { operationRoutes } from "./routes/operations.ts";
import { privacyRoutes } from "./routes/privacy.ts";
import { reconciliationRoutes } from "./routes/reconcile.ts";
import { reportRoutes } from "./routes/reports.ts";
import { resourceRoutes } from "./routes/resources.ts";
import { statementRoutes } from "./routes/statements.ts";
import { tokenRoutes } from "./routes/tokens.ts";
import { webhookRoutes } from "./routes/webhooks.ts";

export interface AppOptions {
  config: Config;
  database: Database;
  log: Logger;
  receive: Receive;
  bodies: BodyReader;
  metricsOf: MetricsOf;
  outbox: Outbox;
  tokens: Tokens;
  checkToken: CheckToken;
}

export function createApp({
  config,
  database,
  log,
  receive,
  bodies,
  metricsOf,
  outbox,
  tokens,
  checkToken,
}: AppOptions): {
  api: Api;
  openApi(): object;
} {
  const { db } = database;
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
  eventRoutes(api, db);
  resourceRoutes(api, db);
  ledgerRoutes(api, db);
  expectedPaymentRoutes(api, db);
  reportRoutes(api, db, log);
  exceptionRoutes(api, db);
  commandRoutes(api, outbox);
  batchRoutes(api, outbox, log);
  tokenRoutes(api, db, tokens);
  feedRoutes(api, outbox);
  reconciliationRoutes(api, outbox);
  gatewayRoutes(api, outbox);
  statementRoutes(api, db, log);
  privacyRoutes(api, db);
  operationRoutes(api, outbox, metricsOf);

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
