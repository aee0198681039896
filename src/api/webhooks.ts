import { z } from "zod";
import type { Config } from "../config/config.ts";
import { webhooksOf } from "../providers/registry.ts";
import type { Api } from "./api.ts";
import { bodyOf } from "./body.ts";
import { respond } from "./errors.ts";
import { type Receive, sourceFinder, WEBHOOK_ROUTE } from "./receive.ts";
import { answers, json } from "./route.ts";

const receiptView = z.object({ event_id: z.string(), status: z.enum(["accepted", "duplicate", "conflict"]) });

const checkView = z.object({
  source: z.string(),
  production: z.boolean().describe("The server runs with NODE_ENV=production."),
});
export type WebhookCheck = z.infer<typeof checkView>;

const PATHS = [WEBHOOK_ROUTE, `${WEBHOOK_ROUTE}/`];
const params = z.object({ source: z.string() });

export function webhookRoutes(api: Api, config: Config, receive: Receive): void {
  // Documented apart from its handler, because the body must reach the signature check as bytes, unparsed.
  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/webhooks/{source}",
    operationId: "receiveDelivery",
    tags: ["Events"],
    summary: "Receive a signed delivery",
    description: "The 200 follows the commit. Anything authentic is stored, even if it cannot be read.",
    request: { params, body: json(z.looseObject({})) },
    responses: answers(200, receiptView),
  });

  api.openAPIRegistry.registerPath({
    method: "get",
    path: "/webhooks/{source}",
    operationId: "checkWebhookUrl",
    tags: ["Events"],
    summary: "See that a webhook's URL is right",
    description:
      "For a provider that tries the URL, with GET or HEAD, before it saves it. A notice of ePayco's in the query is received.",
    request: { params },
    responses: answers(200, checkView),
  });

  const findSource = sourceFinder(config.merchants);
  api.on(["GET", "POST"], PATHS, async (c) => {
    const query = new URLSearchParams(c.req.query());
    const isPost = c.req.method === "POST";
    const { name, provider } = isPost
      ? { name: "", provider: undefined }
      : findSource(c.req.param("source") ?? "").source;
    if (provider && !webhooksOf(provider).bodyOf?.({ query, body: new Uint8Array() }).length)
      return c.json<WebhookCheck>({ source: name, production: config.is_production });
    const reply = await receive({
      source: c.req.param("source") ?? "",
      header: (name) => c.req.header(name),
      query,
      incoming: isPost ? bodyOf(c) : undefined,
    });
    return respond(c, reply);
  });
}
