import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { MonoAccess } from "../../config/config.ts";
import { type Answer, type Call, isSuccess, within } from "../../platform/calls/call.ts";
import { fingerprintOf, type Pace } from "../../platform/calls/pace.ts";
import { floorOf, retryAt } from "../../platform/calls/retry.ts";
import { type Clock, instantAt } from "../../platform/values/clock.ts";
import { isRecord } from "../../platform/values/json.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { label } from "../fields.ts";

export const MONO_RETRIES_S = [1, 2, 4, 8, 16];
const RETRIED = [408, 429, 500, 502, 503, 504];
/** A read that is told to wait longer fails, since waiting would hold up every later run. */
const MAX_READ_WAIT_MS = 900_000;
const PAGE_SIZE = 500;

/** Banking and Core share a host and a key. Bre-B has its own, and OAuth. */
export type Product = "banking" | "breb";
export type Priority = "interactive" | "batch";

export interface MonoRequest {
  product: Product;
  path: string;
  query?: Record<string, string>;
  priority?: Priority;
  /** Makes it a POST. */
  write?: { body: string; key: string };
}

export const isRetried = (answer: Answer): boolean =>
  answer.status === null ? !answer.is_final : RETRIED.includes(answer.status);

/** The `log_…` id that Mono's support asks for. */
export const requestIdOf = (answer: Answer): string | null =>
  answer.status !== null && !isSuccess(answer) ? label(answer.json, "id") : null;

/** Mono's own words. They may quote a payee's details, so they are stored and never logged. */
export function describeAnswer(answer: Answer): string {
  if (answer.status === null) return answer.error;
  const errors = isRecord(answer.json) && Array.isArray(answer.json.errors) ? answer.json.errors.slice(0, 5) : [];
  const details = errors.map((error) =>
    [label(error, "error_code"), label(error, "path")?.replace(/^#\/?$/, ""), label(error, "message")]
      .filter(Boolean)
      .join(" "),
  );
  return [`Mono answered ${answer.status}`, details.join("; ") || label(answer.json, "message")]
    .filter(Boolean)
    .join(": ");
}

const grant = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.coerce.number().catch(300) });
const pagination = z.object({ pagination: z.object({ total_pages: z.int(), total_items: z.int() }) });

export type Pacing = Pick<Pace, "fingerprint" | "takeTurn" | "hold" | "heldUntil">;

/** One source's way to Mono's API. */
export class MonoClient {
  #token: Promise<{ value: string; until_ms: number } | Answer> | undefined;

  constructor(
    readonly access: MonoAccess,
    private readonly options: {
      clock: Clock;
      timeout_ms: number;
      call: Call;
      paceOf(fingerprint: string, gap_s: number): Pacing;
    },
  ) {}

  #bankingKey(priority: Priority | undefined): string {
    const { banking } = this.access;
    return (priority === "interactive" && banking?.interactive_key) || (banking?.key ?? "");
  }

  /** The pace of the credential that this request would use. A Bre-B client stays the same when its secret is changed. */
  paceFor({ product, priority }: Pick<MonoRequest, "product" | "priority">): Pacing {
    const credential = product === "banking" ? this.#bankingKey(priority) : (this.access.breb?.client_id ?? "");
    const fingerprint = fingerprintOf(this.access[product]?.url ?? "", credential);
    return this.options.paceOf(fingerprint, 1 / this.access.requests_per_second);
  }

  async #requestToken(signal: AbortSignal): Promise<{ value: string; until_ms: number } | Answer> {
    const { url, client_id, client_secret, scope } = this.access.breb as NonNullable<MonoAccess["breb"]>;
    const body = JSON.stringify({ client_id, client_secret, grant_type: "client_credentials", scope });
    const answer = await this.options.call(`${url}/api/v1/oauth/token`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
      signal,
    });
    const granted = answer.status !== null && isSuccess(answer) ? grant.safeParse(answer.json).data : undefined;
    if (granted) return { value: granted.access_token, until_ms: this.options.clock() + granted.expires_in * 900 };
    const error = `Bre-B gave no token: ${answer.status === null ? answer.error : `it answered ${answer.status}`}`;
    return { status: null, error, is_unsent: true, is_final: !isRetried(answer), retry_after: answer.retry_after };
  }

  async #bearer({ product, priority }: MonoRequest, signal: AbortSignal): Promise<string | Answer> {
    if (product === "banking") return this.#bankingKey(priority);
    const held = this.#token;
    const old = await held;
    const isGood = old && "value" in old && old.until_ms > this.options.clock();
    // Of many who find it spent at once, the first renews it.
    if (!this.#token || (!isGood && this.#token === held)) this.#token = this.#requestToken(signal);
    const token = await this.#token;
    return "value" in token ? token.value : token;
  }

  /** One request, neither paced nor retried. A Retry-After in its answer holds the credential. */
  async send(request: MonoRequest, stopping?: AbortSignal): Promise<Answer> {
    const { product, path, query, write } = request;
    const answer = await within(this.options.timeout_ms, stopping, async (signal) => {
      const bearer = await this.#bearer(request, signal);
      if (typeof bearer !== "string") return bearer;
      const headers = {
        authorization: `Bearer ${bearer}`,
        ...(write && { "content-type": "application/json", "x-idempotency-key": write.key }),
      };
      const url = `${this.access[product]?.url}${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
      return this.options.call(url, { method: write ? "POST" : "GET", headers, body: write?.body, signal });
    });
    if (product === "breb" && answer.status === 401) this.#token = undefined;
    const now_ms = this.options.clock();
    const floor_ms = isSuccess(answer) ? now_ms : floorOf(answer, now_ms);
    if (floor_ms > now_ms) await this.paceFor(request).hold(floor_ms);
    return answer;
  }

  /** Waits for the credential's turn, and out of any hold on it that ends within `patience_ms`. */
  async #waitForTurn(request: MonoRequest, patience_ms: number, signal: AbortSignal | undefined): Promise<void> {
    const pace = this.paceFor(request);
    for (;;) {
      await pace.takeTurn(signal);
      const until_ms = await pace.heldUntil();
      const wait_ms = until_ms - this.options.clock();
      if (wait_ms <= 0) return;
      if (wait_ms > patience_ms)
        throw new Refusal(
          502,
          "mono_unavailable",
          `GET ${request.path}: Mono asked not to be called until ${instantAt(until_ms)}`,
        );
      await sleep(wait_ms, undefined, { signal });
    }
  }

  /** A GET, paced and retried. Resolves to undefined on a 404 where `mayLack`; any other failure is a Refusal. */
  async read(
    request: MonoRequest & { mayLack?: boolean; schedule?: number[] },
    signal?: AbortSignal,
  ): Promise<unknown> {
    for (let tries = 1, hasRenewed = false; ; tries++) {
      await this.#waitForTurn(request, request.schedule?.length === 0 ? 0 : MAX_READ_WAIT_MS, signal);
      const answer = await this.send(request, signal);
      if (answer.status !== null && isSuccess(answer) && answer.json !== undefined) return answer.json;
      if (answer.status === 404 && request.mayLack) return undefined;
      if (answer.status === 401 && request.product === "breb" && !hasRenewed) {
        hasRenewed = true;
        continue;
      }
      const now_ms = Date.now();
      const next_ms = isRetried(answer)
        ? retryAt(request.schedule ?? MONO_RETRIES_S, tries, answer, now_ms)
        : undefined;
      if (next_ms === undefined || next_ms - now_ms > MAX_READ_WAIT_MS) {
        throw new Refusal(
          502,
          "mono_unavailable",
          `GET ${request.path}: ${describeAnswer(answer)} ${requestIdOf(answer) ?? ""}`.trim(),
        );
      }
      await sleep(next_ms - now_ms, undefined, { signal });
    }
  }

  /** Every page of a list. Pages are offsets, so a row may come twice. Throws unless it has had them all. */
  async *pages(request: MonoRequest, array: string, signal?: AbortSignal): AsyncGenerator<unknown[]> {
    for (let [number, count] = [1, 0]; ; number++) {
      const json = await this.read(
        { ...request, query: { ...request.query, page_number: String(number), page_size: String(PAGE_SIZE) } },
        signal,
      );
      const [rows, paging] = [isRecord(json) ? json[array] : undefined, pagination.safeParse(json).data?.pagination];
      const fail = (why: string) => new Refusal(502, "mono_unreadable", `GET ${request.path}, page ${number}: ${why}`);
      if (!Array.isArray(rows)) throw fail(`the answer has no list named ${array}`);
      if (!paging && rows.length >= PAGE_SIZE) throw fail("the answer does not say how many pages there are");
      count += rows.length;
      yield rows;
      if (paging && number < paging.total_pages && rows.length) continue;
      if (paging && count < paging.total_items)
        throw fail(`the list ended after ${count} of its ${paging.total_items} rows`);
      return;
    }
  }
}
