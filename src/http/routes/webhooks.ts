import { z } from "zod";
import type { Merchant } from "../../config/config.ts";
import type { Intake } from "../../inbox/intake.ts";
import { identify } from "../../inbox/read.ts";
import { PROVIDERS } from "../../providers/registry.ts";
import { verifySignature } from "../../providers/verify.ts";
import { Refusal } from "../../values/refusal.ts";
import { type Api, answers, json } from "../api.ts";
import type { BodyReader } from "../body.ts";

const receiptView = z.object({ event_id: z.string(), status: z.enum(["accepted", "duplicate", "conflict"]) });

export interface WebhookOptions {
  merchants: readonly Merchant[];
  intake: Intake;
  bodies: BodyReader;
}

export function webhookRoutes(api: Api, { merchants, intake, bodies }: WebhookOptions): void {
  const receiving = merchants.flatMap((merchant) =>
    [...merchant.sources.values()]
      .filter(({ secrets }) => secrets.length)
      .map((source) => [source.name, { merchant, source }] as const),
  );
  const sources = new Map(receiving);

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
    const known = sources.get(c.req.param("source"));
    if (!known)
      throw new Refusal(
        404,
        "source_unknown",
        "No source has this name. Check the URL, and that the source's secret is set.",
      );
    const { merchant, source } = known;
    const body = await bodies.read(c);
    const header = (name: string) => c.req.header(name);
    const signed = verifySignature(PROVIDERS[source.provider], source.secrets, { header, body, now_ms: Date.now() });
    const identity = identify(source, body, signed.id);
    const status = await intake.receive({ merchant: merchant.id, source: source.name, body, ...identity });
    return c.json({ event_id: identity.event_id, status });
  });
}
