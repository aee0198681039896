import { createHmac, randomUUID } from "node:crypto";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { sleep, until } from "./wait.ts";

export const SECRETS = {
  ASIENTO_API_TOKEN: `token_${randomUUID()}`,
  MONO_WEBHOOK_SECRET: `whsec_${randomUUID()}`,
  PAYMENTS_WEBHOOK_SECRET: `whsec_${btoa(randomUUID())}`,
};

export const GATEWAY_SECRETS = {
  STRIPE_WEBHOOK_SECRET: `whsec_${randomUUID()}`,
  WOMPI_EVENTS_SECRET: `prod_events_${randomUUID()}`,
  MERCADOPAGO_WEBHOOK_SECRET: randomUUID(),
};

export const textOf = (body) => (typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));

/** Signed without the product's code: by their own packages for Stripe and Standard Webhooks, else by hand. */
export function signatureOf(
  { source, body },
  { secret = undefined, at = new Date(), id = body.event_id ?? randomUUID() } = {},
) {
  const time = Math.floor(at.getTime() / 1000);
  if (source === "stripe") {
    const signing = { payload: textOf(body), secret: secret ?? GATEWAY_SECRETS.STRIPE_WEBHOOK_SECRET, timestamp: time };
    return { "stripe-signature": Stripe.webhooks.generateTestHeaderString(signing) };
  }
  if (source === "wompi") return {};
  if (source === "mercadopago") {
    const manifest = `id:${body.data.id};request-id:${id};ts:${at.getTime()};`;
    const digest = createHmac("sha256", secret ?? GATEWAY_SECRETS.MERCADOPAGO_WEBHOOK_SECRET)
      .update(manifest)
      .digest("hex");
    return { "x-request-id": id, "x-signature": `ts=${at.getTime()},v1=${digest}` };
  }
  if (source.startsWith("mono")) {
    const digest = createHmac("sha256", secret ?? SECRETS.MONO_WEBHOOK_SECRET)
      .update(`${time}.`)
      .update(textOf(body))
      .digest("hex");
    return { "mono-signature": `t=${time},v1=${digest}` };
  }
  const signature = new Webhook(secret ?? SECRETS.PAYMENTS_WEBHOOK_SECRET).sign(id, at, textOf(body));
  return { "webhook-id": id, "webhook-timestamp": String(time), "webhook-signature": signature };
}

/** Uses a running server as its users do. */
const pathOf = ({ source, body }) =>
  `/webhooks/${source}${source === "mercadopago" ? `?data.id=${body.data.id}&type=payment` : ""}`;

export class Client {
  constructor(url, token = SECRETS.ASIENTO_API_TOKEN) {
    this.url = url;
    this.token = token;
  }

  async request(method, path, body, headers) {
    const response = await fetch(this.url + path, {
      method,
      body: body === undefined ? undefined : textOf(body),
      headers: { "content-type": "application/json", authorization: `Bearer ${this.token}`, ...headers },
      signal: AbortSignal.timeout(120_000),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const json = response.headers.get("content-type")?.includes("json") ? JSON.parse(bytes) : undefined;
    return { status: response.status, headers: response.headers, bytes, json, code: json?.errors?.[0]?.error_code };
  }

  async get(path, query = {}) {
    const { status, json, bytes } = await this.request("GET", `${path}?${new URLSearchParams(query)}`);
    if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${bytes}`);
    return json ?? bytes;
  }

  post(path, body = {}, key = randomUUID()) {
    return this.request("POST", path, body, { "x-idempotency-key": key });
  }

  async list(path, query = {}) {
    const page = await this.get(path, { limit: 1000, ...query });
    return page.next_cursor
      ? [...page.data, ...(await this.list(path, { ...query, cursor: page.next_cursor }))]
      : page.data;
  }

  deliver(event, headers = event.headers ?? signatureOf(event)) {
    return this.request("POST", pathOf(event), event.body, headers);
  }

  /** The same at a third of `fetch`'s cost, for storms. */
  deliverLightly(event) {
    const headers = { "content-type": "application/json", ...(event.headers ?? signatureOf(event)) };
    return new Promise((resolve, reject) => {
      const options = { method: "POST", headers, signal: AbortSignal.timeout(120_000) };
      request(this.url + pathOf(event), options, (response) =>
        json(response).then((answer) => resolve({ status: response.statusCode, json: answer }), reject),
      )
        .on("error", reject)
        .end(textOf(event.body));
    });
  }

  settled(timeout_s = 60) {
    return until("an empty queue", async () => (await this.get("/v1/status")).events.pending === 0, timeout_s);
  }

  event({ source, event_id }) {
    return this.get(`/v1/events/${source}/${encodeURIComponent(event_id)}`);
  }

  /** Delivers events one by one, each processed before the next, and returns each as it then stood. */
  async play(...events) {
    const stored = [];
    for (const event of events) {
      const { status, json } = await this.deliver(event);
      if (status !== 200) throw new Error(`a delivery was answered ${status}: ${json?.message}`);
      await this.settled();
      stored.push({ ...(await this.event({ source: event.source, ...json })), answer: json.status });
    }
    return stored;
  }

  async replay(filter = {}) {
    const { json } = await this.post("/v1/replays", filter);
    await this.settled();
    return json.matched;
  }

  /** Starts a verification or a reconciliation, and returns it when it has ended. */
  async run(path, body, timeout_s = 100) {
    const { status, json } = await this.post(path, body);
    if (status !== 202) throw new Error(`POST ${path} answered ${status}: ${json?.message}`);
    return until(
      "the run's end",
      async () => {
        const run = await this.get(`${path}/${json.id}`);
        return run.state === "running" ? sleep(50) : run;
      },
      timeout_s,
    );
  }

  /** Closes the books, whatever the checklist says. */
  close(through) {
    return this.post("/v1/closings", { through, force: true, note: "Reconciled elsewhere" });
  }

  verify() {
    return this.run("/v1/verifications", undefined, 900);
  }

  /** Debits less credits of an account and all below it, in one currency. */
  async net(account, { currency = "COP", ...query } = {}) {
    const rows = (await this.list("/v1/balances", { account, ...query })).filter((row) => row.currency === currency);
    return rows.reduce((sum, { debits, credits }) => sum + BigInt(debits) - BigInt(credits), 0n);
  }

  /** Each account's debits less credits, without those that come to nothing. */
  async nets(currency = "COP") {
    const rows = (await this.list("/v1/balances")).filter(
      (row) => row.currency === currency && row.debits !== row.credits,
    );
    return Object.fromEntries(
      rows.map(({ account, debits, credits }) => [account, Number(BigInt(debits) - BigInt(credits))]),
    );
  }

  async exceptionsOf(resourceId, query = {}) {
    return (await this.list("/v1/exceptions", query)).filter(({ resource_id }) => resource_id === resourceId);
  }
}

export const legsOf = ({ postings }) =>
  postings.map(({ direction, account, amount }) => `${direction} ${account} ${amount}`);
