import { once } from "node:events";
import { createServer, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { Clock } from "../../../platform/values/clock.ts";
import { asWebhook, type ListedKind } from "../rows.ts";
import { MONO_SIGNATURE } from "../signature.ts";
import { failure, newId, pageOfRows, type Row, shaped } from "./rows.ts";
import { WRITES } from "./writes.ts";

const KEY_LIFETIME_MS = 24 * 3_600_000;
const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

/** `drop` and `hang` do the work and lose the answer; `stall` never does it; an object answers in its place. */
export type Fault = "drop" | "hang" | "stall" | { status: number; retry_after?: string; body?: object };

type Call = Context<{ Bindings: HttpBindings }>;

const BANKS = [
  { code: "007", name: "Banco de Ejemplo", supported_account_types: ["savings_account", "checking_account"] },
  { code: "507", name: "BILLETERA DE EJEMPLO S.A.", supported_account_types: ["savings_account"] },
];

const LISTS: [path: string, ListedKind, array: string][] = [
  ["/v1/transfers", "bank_transfer", "transfers"],
  ["/v1/collection_intents", "collection_intent", "collection_intents"],
  ["/api/v1/outgoing_transfers", "outgoing_transfer", "transfers"],
  ["/api/v1/collections/attempts", "collection_attempt", "attempts"],
  ["/v1/ledger/accounts/:id/transactions", "ledger_transaction", "transactions"],
];

/**
 * A local Mono that keeps its documented rules. It takes a repeated `entity_id` for a new transfer, which Mono may not,
 * so that nothing but the idempotency key stands between a retry and a second payment. Its Bre-B ignores the key, and a
 * resource's row, answer and webhook differ as Mono's do.
 */
export class StandIn {
  readonly rows: Record<ListedKind, Row[]> = {
    bank_transfer: [],
    collection_intent: [],
    outgoing_transfer: [],
    collection_attempt: [],
    ledger_transaction: [],
  };
  readonly collections: Row[] = [];
  readonly links: Row[] = [];
  /** Live balances, by account id. */
  readonly balances = new Map<string, number>();
  /** What happens to the next writes, and to the next reads. */
  readonly faults: { writes: Fault[]; reads: Fault[] } = { writes: [], reads: [] };
  readonly calls: {
    method: string;
    path: string;
    query: Record<string, string>;
    bearer: string;
    key: string;
    body: string;
    at_ms: number;
  }[] = [];
  readonly tokens = new Set<string>();
  /** Runs after a write is carried out and before it is answered. */
  beforeAnswer: () => Promise<unknown> = async () => {};
  asksForCode = false;
  webhook: { url: string; secret: string } | undefined;
  env: Record<string, string> = {};

  readonly #answers = new Map<string, { body: string; answer: object; until_ms: number }>();
  readonly #server = createServer(getRequestListener(this.#routes().fetch));
  readonly #secret = newId("secret");

  constructor(private readonly clock: Clock = Date.now) {}

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    const breb = { MONO_BREB_URL: url, MONO_BREB_CLIENT_ID: "stand-in", MONO_BREB_CLIENT_SECRET: this.#secret };
    this.env = { MONO_API_URL: url, MONO_API_KEY: this.#secret, ...breb };
    return this;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  add(kind: ListedKind, fields: object): Row {
    const now = new Date().toISOString();
    const row = {
      id: newId(kind === "bank_transfer" ? "trn" : "res"),
      state: "created",
      inserted_at: now,
      updated_at: now,
      ...fields,
    };
    this.rows[kind].push(row);
    return row;
  }

  /** Takes in a resource as a webhook reports it, unless a later state of it is known. */
  learn({ type, data }: { type: string; data: object }): void {
    const row = data as Row;
    const kind = LISTS.find(([, each]) => type.startsWith(each))?.[1];
    const known =
      kind &&
      (this.rows[kind].find(({ id }) => id === row.id) ?? this.add(kind, { inserted_at: row.updated_at, ...row }));
    if (known && String(known.updated_at) < String(row.updated_at)) Object.assign(known, row);
  }

  /** Moves a resource on, and sends its signed webhook unless that is to be lost. Resolves to the webhook's status. */
  async move(kind: ListedKind, row: Row, state: string, { isLost = false } = {}): Promise<number | undefined> {
    Object.assign(row, {
      state,
      updated_at: new Date(Math.max(Date.now(), Date.parse(String(row.updated_at)) + 1)).toISOString(),
    });
    return isLost ? undefined : this.#send(asWebhook(kind, shaped(kind, "webhook", row)));
  }

  /** Sends an event about the batch that a transfer is in, such as `batch_canceled`. */
  tellOfBatch(type: string, { batch }: Row): Promise<number | undefined> {
    return this.#send(Buffer.from(JSON.stringify({ event: { type, data: batch }, timestamp: new Date() })));
  }

  async #send(body: Buffer): Promise<number | undefined> {
    if (!this.webhook) return undefined;
    const { headers } = MONO_SIGNATURE.sign(this.webhook.secret, body, {
      id: "",
      time: String(Math.floor(Date.now() / 1000)),
    });
    return (await fetch(this.webhook.url, { method: "POST", headers, body })).status;
  }

  async #write(c: Call, create: (typeof WRITES)[string]): Promise<Response> {
    const key = c.req.header("x-idempotency-key") ?? "";
    const body = await c.req.text();
    if (!UUID_V4.test(key)) return c.json(failure(400, "The key must be a UUID v4"), 400);
    if (JSON.parse(body).transfers?.length > 1000)
      return c.json(failure(422, "A batch has at most 1000 transfers"), 422);
    const stored = c.req.path.startsWith("/api/") ? undefined : this.#answers.get(key);
    const isKnown = stored && stored.until_ms > this.clock();
    if (isKnown)
      return stored.body === body
        ? c.json(stored.answer)
        : c.json(failure(409, "The key was used for another payload"), 409);
    const answer = structuredClone(create(this, JSON.parse(body)));
    this.#answers.set(key, { body, answer, until_ms: this.clock() + KEY_LIFETIME_MS });
    await this.beforeAnswer();
    return c.json(answer);
  }

  #routes(): Hono<{ Bindings: HttpBindings }> {
    const app = new Hono<{ Bindings: HttpBindings }>();
    app.post("/api/v1/oauth/token", async (c) => {
      if ((await c.req.json()).client_secret !== this.#secret) return c.json(failure(401, "Unknown client"), 401);
      const access_token = newId("token");
      this.tokens.add(access_token);
      return c.json({ access_token, expires_in: 3600 });
    });
    app.use(async (c, next) => {
      const { method, path } = c.req;
      const bearer = c.req.header("authorization")?.slice("Bearer ".length) ?? "";
      this.calls.push({
        method,
        path,
        query: c.req.query(),
        bearer,
        key: c.req.header("x-idempotency-key") ?? "",
        body: await c.req.text(),
        at_ms: this.clock(),
      });
      if (path.startsWith("/api/") ? !this.tokens.has(bearer) : !bearer.startsWith(this.#secret))
        return c.json(failure(401, "Unknown key"), 401);
      const fault = this.faults[method === "GET" ? "reads" : "writes"].shift();
      if (typeof fault === "object") {
        const headers = fault.retry_after ? { "retry-after": fault.retry_after } : undefined;
        return Response.json(fault.body ?? failure(fault.status, STATUS_CODES[fault.status] ?? ""), {
          status: fault.status,
          headers,
        });
      }
      if (fault !== "stall") await next();
      if (fault === "drop") c.env.incoming.socket.destroy();
      return fault ? new Promise<undefined>(() => {}) : undefined;
    });
    for (const [path, create] of Object.entries(WRITES)) app.post(path, (c) => this.#write(c, create));
    const list = (c: Call, rows: Row[], array: string, kind?: ListedKind) => {
      const page = pageOfRows(rows, array, c.req.query(), kind);
      return page ? c.json(page) : c.json(failure(400, "page_size must be from 10 to 500"), 400);
    };
    for (const [path, kind, array] of LISTS) app.get(path, (c) => list(c, this.rows[kind], array, kind));
    app.get("/api/v1/outgoing_transfers/:id", (c) => {
      const row = this.rows.outgoing_transfer.find(({ id }) => id === c.req.param("id"));
      return row ? c.json(shaped("outgoing_transfer", "row", row)) : c.json(failure(404, "Not found"), 404);
    });
    app.get("/v1/collection_links", (c) => list(c, this.links, "collection_links"));
    app.delete("/api/v1/collections/:id", (c) => {
      const collection = this.collections.find(({ id }) => id === c.req.param("id"));
      const isPaid = this.rows.collection_attempt.some(
        (row) => row.collection_id === collection?.id && row.state === "successful",
      );
      if (!collection || isPaid || collection.state === "discarded")
        return c.json({ errors: [{ error_code: isPaid ? "has_payments" : "collection_invalid_state" }] }, 409);
      collection.state = "discarded";
      return c.body(null, 204);
    });
    app.get("/v1/accounts", (c) =>
      list(
        c,
        [...this.balances.keys()].map((id) => ({ id })),
        "accounts",
      ),
    );
    app.get("/v1/accounts/:id/balances", (c) =>
      c.json({ available: { amount: this.balances.get(c.req.param("id")), currency: "COP" } }),
    );
    app.get("/v1/banks", (c) =>
      c.json({
        banks: BANKS.map((bank) => (c.req.query("kind") === "pse" ? { code: `1${bank.code}`, name: bank.name } : bank)),
      }),
    );
    return app;
  }
}
