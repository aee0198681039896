import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, type Call, isSuccess, jsonOf, within } from "../platform/calls/call.ts";
import { fingerprintOf, type Pace } from "../platform/calls/pace.ts";
import { RETRIED_STATUSES, RETRIES_S, retryAfterOf, retryAt } from "../platform/calls/retry.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import { isRecord } from "../platform/values/json.ts";
import type { Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

/** A read that is told to wait longer fails, since waiting would hold up every later run. */
const MAX_READ_WAIT_MS = 900_000;

export const PRIORITIES = ["interactive", "batch"] as const;
export type Priority = (typeof PRIORITIES)[number];

export const isRetried = (answer: Answer): boolean =>
  answer.status === null ? !answer.is_final : RETRIED_STATUSES.includes(answer.status);

export type Pacing = Pick<Pace, "fingerprint" | "takeTurn" | "hold" | "heldUntil">;

export interface ClientOptions {
  clock: Clock;
  timeout_ms: number;
  call: Call;
  paceOf(fingerprint: string): Pacing;
}

/** One host of a provider's, and how to be known there. */
export interface Endpoint {
  title: string;
  url: string;

  /** The lasting name of the credential that a request of this priority uses. */
  credential(priority: Priority | undefined): string;
  /** The headers that every request carries, its credentials among them; or the answer that says why there are none. */
  authorize(priority: Priority | undefined, signal: AbortSignal): Promise<{ headers: Record<string, string> } | Answer>;
  /** Where tokens expire: forgets the one that got a 401. */
  forgetToken?: (() => void) | undefined;
  describeFailure(answer: Answer): Message;
  /** The `error_code` of a read that fails. */
  error_code: string;
}

export const bearing = (token: string, more?: Record<string, string>) => ({
  headers: { ...more, authorization: `Bearer ${token}` },
});

export const jsonWrite = (body: string, headers?: Record<string, string>, method: "POST" | "PUT" = "POST") => ({
  method,
  body,
  headers: { "content-type": "application/json", ...headers },
});

export interface ApiRequest {
  path: string;
  query?: Record<string, string>;
  priority?: Priority;
  /** Without it, the request is a GET. The headers give the body's encoding, and any idempotency key. */
  write?: { method: "POST" | "PUT" | "DELETE"; body?: string; headers: Record<string, string> };
}

export type ReadRequest = ApiRequest & { mayLack?: boolean; schedule?: number[] };

/** Calls to one endpoint, with the pacing, retries and deadlines that every provider gets. */
export class ApiClient {
  constructor(
    private readonly endpoint: Endpoint,
    private readonly options: ClientOptions,
  ) {}

  paceFor(priority?: Priority): Pacing {
    return this.options.paceOf(fingerprintOf(this.endpoint.url, this.endpoint.credential(priority)));
  }

  /** One request, neither paced nor retried. A Retry-After in its answer holds the credential. */
  async send({ path, query, priority, write }: ApiRequest, stopping?: AbortSignal): Promise<Answer> {
    const answer = await within(this.options.timeout_ms, stopping, async (signal) => {
      const authorized = await this.endpoint.authorize(priority, signal);
      if ("status" in authorized) return authorized;
      const headers = { ...authorized.headers, ...write?.headers };
      const url = `${this.endpoint.url}${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
      return this.options.call(url, { method: write?.method ?? "GET", headers, body: write?.body, signal });
    });
    if (answer.status === 401) this.endpoint.forgetToken?.();
    const now_ms = this.options.clock();
    const until_ms = isSuccess(answer) ? now_ms : retryAfterOf(answer, now_ms);
    if (until_ms > now_ms) await this.paceFor(priority).hold(until_ms);
    return answer;
  }

  #failure({ path }: ApiRequest, cause: Message): Refusal {
    return new Refusal(502, this.endpoint.error_code, say.read_failed({ path, cause }));
  }

  /** Waits for the credential's turn, and out of any hold on it that ends within `patience_ms`. */
  async waitForTurn(
    request: ApiRequest,
    signal: AbortSignal | undefined,
    patience_ms = MAX_READ_WAIT_MS,
  ): Promise<void> {
    const pace = this.paceFor(request.priority);
    for (;;) {
      await pace.takeTurn(signal);
      const until_ms = await pace.heldUntil();
      const wait_ms = until_ms - this.options.clock();
      if (wait_ms <= 0) return;
      if (wait_ms > patience_ms)
        throw this.#failure(request, say.asked_to_wait({ provider: this.endpoint.title, until: instantAt(until_ms) }));
      await sleep(wait_ms, undefined, { signal });
    }
  }

  /** A GET, paced and retried. Resolves to undefined on a 404 where `mayLack`; any other failure is a Refusal. */
  async read(request: ReadRequest, signal?: AbortSignal): Promise<unknown> {
    for (let tries = 1, hasRenewed = false; ; tries++) {
      await this.waitForTurn(request, signal, request.schedule?.length === 0 ? 0 : undefined);
      const answer = await this.send(request, signal);
      if (answer.status !== null && isSuccess(answer) && answer.json !== undefined) return answer.json;
      if (answer.status === 404 && request.mayLack) return undefined;
      if (answer.status === 401 && this.endpoint.forgetToken && !hasRenewed) {
        hasRenewed = true;
        continue;
      }
      const now_ms = Date.now();
      const next_ms = isRetried(answer) ? retryAt(request.schedule ?? RETRIES_S, tries, answer, now_ms) : undefined;
      if (next_ms === undefined || next_ms - now_ms > MAX_READ_WAIT_MS)
        throw this.#failure(request, this.endpoint.describeFailure(answer));
      await sleep(next_ms - now_ms, undefined, { signal });
    }
  }
}

/** Authorises with a token that is kept until a call is refused with it. `ask` is the call that gives one, in `field`. */
export function withToken(
  ask: (signal: AbortSignal) => Promise<Answer>,
  field: string,
  refusal: (answer: Answer) => Message,
  headers?: Record<string, string>,
): Pick<Endpoint, "authorize" | "forgetToken"> {
  let token: string | undefined;
  return {
    forgetToken() {
      token = undefined;
    },
    async authorize(_priority, signal) {
      if (token) return bearing(token, headers);
      const answer = await ask(signal);
      const json = jsonOf(answer);
      const given = isRecord(json) && json[field];
      token = typeof given === "string" ? given : undefined;
      return token
        ? bearing(token, headers)
        : { status: null, error: refusal(answer), is_unsent: true, is_final: !isRetried(answer) };
    },
  };
}
