import { z } from "zod";
import type { Api } from "../api.ts";
import { bodyOf } from "../body.ts";
import { type Receive, refusedDirectly } from "../receive.ts";
import { answers, json } from "../route.ts";

const receiptView = z.object({ event_id: z.string(), status: z.enum(["accepted", "duplicate", "conflict"]) });

export function webhookRoutes(api: Api, receive: Receive): void {
  // Documented apart from its handler, because the body must reach the signature check as bytes, unparsed.
  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/webhooks/{source}",
    tags: ["Events"],
    summary: "Receive a signed delivery",
    description: "The 200 follows the commit. Anything authentic is stored, even if it cannot be read.",
    request: { params: z.object({ source: z.string() }), body: json(z.looseObject({})) },
    responses: answers(200, receiptView),
  });

  api.post("/webhooks/:source", async (c) => {
    const incoming = (c.env as { incoming?: object } | undefined)?.incoming;
    if (incoming && refusedDirectly.has(incoming)) throw refusedDirectly.get(incoming);
    return c.json(await receive(c.req.param("source"), (name) => c.req.header(name), bodyOf(c)));
  });
}
