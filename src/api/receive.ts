import type { IncomingMessage, ServerResponse } from "node:http";
import type { Merchant, Source } from "../config/config.ts";
import type { Intake } from "../inbox/intake.ts";
import { identify } from "../inbox/read.ts";
import { isGzipped } from "../platform/values/json.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { HeaderReader, Signed } from "../providers/provider.ts";
import { PROVIDERS } from "../providers/registry.ts";
import { checkSignature } from "../providers/signature.ts";
import { type BodyReader, type Incoming, refuseIfCompressed } from "./body.ts";
import { gatherer } from "./gather.ts";
import type { MetricsOf } from "./metrics.ts";

/** Verifies a delivery and stores it. Resolves after the commit. */
export type Receive = (
  source: string,
  header: HeaderReader,
  body: Incoming,
) => Promise<{ event_id: string; status: string }>;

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
    throw new Refusal(
      404,
      "source_unknown",
      "No source has this name. Check the URL, and that the source's secret is set.",
    );
  };
}

function authenticate({ provider, secrets }: Source, header: HeaderReader, body: Uint8Array): Signed {
  try {
    return checkSignature(PROVIDERS[provider], secrets, { header, body, now_ms: Date.now() });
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
}): Receive {
  const { merchants, intake, bodies, metricsOf } = options;
  const findSource = sourceFinder(merchants);
  const gather = gatherer();

  return async (name, header, incoming) => {
    const { merchant, source } = findSource(name);
    const began_ms = performance.now();
    let status = "internal_error";
    try {
      const body = await bodies.read(incoming);
      await gather(body.length);
      const signed = authenticate(source, header, body);
      // Lets the others that were gathered be verified first.
      await undefined;
      const { event_id, type, content_hash, reading } = identify(source, body, signed.id);
      status = await intake.receive({
        merchant: merchant.id,
        source: source.name,
        body,
        event_id,
        type,
        content_hash,
        reading,
      });
      return { event_id, status };
    } catch (error) {
      if (error instanceof Refusal) status = error.code;
      throw error;
    } finally {
      metricsOf(merchant).delivered(source.name, status, performance.now() - began_ms);
    }
  };
}

/** Why the direct way refused a request, for the route to say. */
export const refusedDirectly = new WeakMap<object, unknown>();

function readAll(request: IncomingMessage): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
    request.on("end", () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
  });
}

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Takes ordinary deliveries straight from Node, past the web framework's cost. All else, refusals too, goes to `app`. */
export function directly(receive: Receive, app: Handler): Handler {
  return (request, response) => {
    const declared = request.headers["content-length"];
    const source = request.method === "POST" && declared && /^\/webhooks\/([\w-]+)$/.exec(request.url ?? "")?.[1];
    if (!source) return app(request, response);
    const body = { declared, read: () => readAll(request), hangUp: () => response.setHeader("connection", "close") };
    return receive(source, (name) => request.headers[name]?.toString(), body).then(
      (receipt) => {
        const text = JSON.stringify(receipt);
        response
          .writeHead(200, ["content-type", "application/json", "content-length", String(Buffer.byteLength(text))])
          .end(text);
      },
      (error: unknown) => {
        refusedDirectly.set(request, error);
        app(request, response);
      },
    );
  };
}
