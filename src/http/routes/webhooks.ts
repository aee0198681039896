import { z } from "zod";
import type { Merchant } from "../../config/config.ts";
import type { Intake } from "../../inbox/intake.ts";
import { identify } from "../../inbox/read.ts";
import type { MetricsOf } from "../../metrics/metrics.ts";
import { PROVIDERS } from "../../providers/registry.ts";
import { verifySignature } from "../../providers/verify.ts";
import { Refusal } from "../../values/refusal.ts";
import type { Api } from "../api.ts";
import type { BodyReader } from "../body.ts";
import { answers, json } from "../route.ts";

const receiptView = z.object({ event_id: z.string(), status: z.enum(["accepted", "duplicate", "conflict"]) });

export interface WebhookOptions {
  merchants: readonly Merchant[];
  intake: Intake;
  bodies: BodyReader;
  metricsOf: MetricsOf;
}

export function webhookRoutes(api: Api, { merchants, intake, bodies, metricsOf }: WebhookOptions): void {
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
    const began_ms = performance.now();
    let outcome = "internal_error";
    try {
      const body = await bodies.read(c);
      const header = (name: string) => c.req.header(name);
      const signed = verifySignature(PROVIDERS[source.provider], source.secrets, { header, body, now_ms: Date.now() });
      const identity = identify(source, body, signed.id);
      outcome = await intake.receive({ merchant: merchant.id, source: source.name, body, ...identity });
      return c.json({ event_id: identity.event_id, status: outcome });
    } catch (error) {
      if (error instanceof Refusal) outcome = error.code;
      throw error;
    } finally {
      metricsOf(merchant).delivered(source.name, outcome, performance.now() - began_ms);
    }
  });
}
