import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import type * as Api from "./routes.ts";
import { type Call, type ClientOptions, send } from "./transport.ts";

export type * from "./routes.ts";
export { AsientoError, type ClientOptions } from "./transport.ts";

type Get = Api.Routes["get"];
type Post = Api.Routes["post"];

interface Stoppable {
  signal?: AbortSignal;
}

interface Writing extends Stoppable {
  /** An idempotency key of your own, which also covers a restart of your program. By default, a new one for each call. */
  key?: string;
  /** For a command: the seconds to wait for the provider's answer, up to 25. */
  wait_s?: number;
}

/** The input may be left out where none of it is needed. */
type Given<Input> = object extends Input ? [input?: Input] : [input: Input];

/** The lists that end. The feed does not. */
type ListRoute = {
  [Route in keyof Get]: Get[Route]["answer"] extends { data: unknown[]; next_cursor: string | null } ? Route : never;
}[Exclude<keyof Get, "/v1/changes">];
type RowOf<Route extends keyof Get> = Get[Route]["answer"] extends { data: (infer Row)[] } ? Row : never;

interface ChangeData {
  "journal.posted": Api.Journal;
  "exception.opened": Api.Exception;
  "resource.changed": Api.ResourceChange;
  "command.changed": Api.CommandChange;
  "expected_payment.changed": Api.ExpectedPaymentChange;
  "attempt.failed": Api.FailedAttempt;
}

/** A change whose `type` tells its `data`. */
export type TypedChange = {
  [Type in Api.Change["type"]]: Omit<Api.Change, "type" | "data"> & { type: Type; data: ChangeData[Type] };
}[Api.Change["type"]];

export interface Client {
  /** Resolves to the answer, or for a download to its `Response`. A refusal is an `AsientoError`. */
  get<Route extends keyof Get>(
    route: Route,
    ...input: Given<Get[Route]["input"] & Stoppable>
  ): Promise<Get[Route]["answer"]>;
  post<Route extends keyof Post>(
    route: Route,
    ...input: Given<Post[Route]["input"] & Writing>
  ): Promise<Post[Route]["answer"]>;
  /** Every row of a list, a page at a time. */
  list<Route extends ListRoute>(
    route: Route,
    ...input: Given<Get[Route]["input"] & Stoppable>
  ): AsyncGenerator<RowOf<Route>>;
  /**
   * Follows the feed from `cursor`, or from its start, until `signal` aborts. Keep each page's `cursor` once you have
   * handled its changes.
   */
  follow(
    options?: Stoppable & { cursor?: string | undefined; poll_ms?: number },
  ): AsyncGenerator<{ changes: TypedChange[]; cursor: string }>;
}

type Input = Omit<Call, "method" | "route">;
type Page = { data: unknown[]; next_cursor: string | null };

/**
 * A client for one token. Writes carry an idempotency key, and every retry sends the same one.
 *
 * @example
 * const asiento = createClient({ url: "http://127.0.0.1:3000", token });
 * await asiento.post("/v1/expected-payments", { body: { reference: "order-1", amount: "1000000", currency: "COP" } });
 * for await (const { account, balance } of asiento.list("/v1/balances")) console.log(account, balance);
 */
export function createClient(options: ClientOptions): Client {
  const get = (route: string, input?: Input) => send(options, { ...input, method: "GET", route });

  async function* list(route: string, input: Input = {}): AsyncGenerator<unknown> {
    for (let position = {}; ; ) {
      const { data, next_cursor } = (await get(route, { ...input, query: { ...input.query, ...position } })) as Page;
      yield* data;
      if (!next_cursor) return;
      position = { cursor: next_cursor };
    }
  }

  async function* follow({ cursor, poll_ms = 1000, signal }: Parameters<Client["follow"]>[0] = {}) {
    try {
      for (;;) {
        const { data, next_cursor } = (await get("/v1/changes", {
          query: { cursor },
          signal,
        })) as Get["/v1/changes"]["answer"];
        cursor = next_cursor;
        if (data.length) yield { changes: data as TypedChange[], cursor };
        else await sleep(poll_ms, undefined, { signal });
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }

  return {
    get,
    post: (route: string, input?: Input) => send(options, { ...input, method: "POST", route }),
    list,
    follow,
  } as Client;
}

/**
 * The change in a push, or undefined unless `secret` signed these very bytes in the last five minutes. It may be several,
 * joined by commas.
 *
 * @example
 * const change = readPush(process.env.ASIENTO_NOTIFY_SECRET, await text(request), request.headers);
 * if (!change) return response.writeHead(401).end();
 */
export function readPush(
  secret: string,
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
): TypedChange | undefined {
  // As the server reads its secrets: several with commas, and base64 with or without its padding.
  const keys = secret.split(",").map((each) => Buffer.from(each.trim().replace(/^whsec_/, ""), "base64"));
  const verifiers = keys.map((key) => new Webhook(key, { format: "raw" }));
  const entries =
    headers instanceof Headers ? [...headers] : Object.entries(headers).map(([name, value]) => [name, String(value)]);
  for (const verifier of verifiers) {
    try {
      return verifier.verify(Buffer.from(body).toString(), Object.fromEntries(entries)) as TypedChange;
    } catch {
      // Another of the secrets may have signed it.
    }
  }
  return undefined;
}
