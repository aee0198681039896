import type { Logger } from "pino";
import type { Intake } from "../inbox/intake.ts";
import { identify } from "../inbox/read.ts";
import type { SignatureLog } from "../inbox/signature-failures.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import { isGzipped } from "../platform/values/json.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { isOwnEvent } from "../providers/own-events.ts";
import type { WebhookRequest } from "../providers/provider.ts";
import { webhooksOf } from "../providers/registry.ts";
import { type BodyReader, type Incoming, refuseIfCompressed } from "./body.ts";
import { JSON_HEADERS, type Reply, refusalReply, toRefusal, toRequestId } from "./errors.ts";
import { say } from "./messages.ts";
import type { MetricsOf } from "./metrics.ts";

export const WEBHOOK_ROUTE = "/webhooks/:source";

/** A webhook's request, through whichever door it came. */
interface Webhook extends Pick<WebhookRequest, "header" | "query"> {
  source: string;
  /** A GET has none. */
  incoming: Incoming | undefined;
}

/** Checks a delivery's signature and stores it. Resolves after the commit, or to a refusal; it never rejects. */
export type Receive = (webhook: Webhook) => Promise<Reply>;

/** Finds the source that a webhook's URL names. */
export function sourceFinder(merchants: readonly Merchant[]): (name: string) => { merchant: Merchant; source: Source } {
  const sources = new Map(
    merchants.flatMap((merchant) =>
      [...merchant.sources.values()].map((source) => [source.name, { merchant, source }]),
    ),
  );
  return (name) => {
    const known = sources.get(name);
    if (known?.source.secrets.length) return known;
    throw new Refusal(404, "source_unknown", say.source_unknown());
  };
}

function authenticate(source: Source, { header, query }: Webhook, body: Uint8Array): string | undefined {
  const { provider, secrets } = source;
  try {
    return webhooksOf(provider).checkSignature({ header, query, body, now_ms: Date.now() }, secrets, source)
      .delivery_id;
  } catch (error) {
    // A body that was compressed after it was signed matches no secret, and the secret is not to blame.
    if (error instanceof Refusal && error.code === "signature_mismatch")
      refuseIfCompressed(isGzipped(body) ? "gzip" : header("content-encoding"));
    throw error;
  }
}

export function receiver(options: {
  merchants: readonly Merchant[];
  intake: Intake;
  bodies: BodyReader;
  metricsOf: MetricsOf;
  signatures: SignatureLog;
  log: Logger;
}): Receive {
  const { merchants, intake, bodies, metricsOf, signatures, log } = options;
  const findSource = sourceFinder(merchants);

  async function store(webhook: Webhook): Promise<Reply> {
    const { merchant, source } = findSource(webhook.source);
    const began_ms = performance.now();
    let status = "internal_error";
    try {
      const sent = webhook.incoming ? await bodies.read(webhook.incoming) : new Uint8Array();
      const body = webhooksOf(source.provider).bodyOf?.({ query: webhook.query, body: sent }) ?? sent;
      const delivery_id = authenticate(source, webhook, body);
      if (isOwnEvent(body)) throw new Refusal(400, "body_reserved", say.body_reserved());
      const { event_id, type, content_hash } = identify(source, body, delivery_id);
      status = await intake.receive({ merchant: merchant.id, source: source.name, body, event_id, type, content_hash });
      return { status: 200, headers: JSON_HEADERS, body: JSON.stringify({ event_id, status }) };
    } catch (error) {
      if (error instanceof Refusal) status = error.code;
      if (status.startsWith("signature_"))
        signatures.add({ merchant: merchant.id, source: source.name, cause: status });
      throw error;
    } finally {
      metricsOf(merchant).delivered(source.name, status, performance.now() - began_ms);
    }
  }

  return (webhook) =>
    store(webhook).catch((error: unknown) => {
      const request_id = toRequestId(webhook.header("x-request-id"));
      return refusalReply(toRefusal(error, { request_id, method: "POST", route: WEBHOOK_ROUTE }, log), request_id);
    });
}
