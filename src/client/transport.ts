import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { keyToHeader } from "../merchants/requests/keys.ts";
import { RETRIED_STATUSES, RETRIES_S, retryAt } from "../platform/calls/retry.ts";

/** Longer than the longest wait for the provider's answer. */
const TIMEOUT_MS = 60_000;

export interface ClientOptions {
  /** Where Asiento is served, with any path that it is mounted under. */
  url: string;
  token: string;
  /** After a lost connection, a timeout, a 408, a 429, a 500, a 502, a 503 or a 504. At most 5, which is the default. */
  retries?: number;
  /** For each attempt, until its answer has been read, or for a download begun. By default a minute; 0 for none. */
  timeout_ms?: number;
}

/** A refusal, or with the status 0 no answer at all. */
export class AsientoError extends Error {
  override readonly name = "AsientoError";
  /** The first problem's `error_code`, such as `insufficient_funds`. */
  readonly code: string | undefined;

  constructor(
    message: string,
    readonly status: number,
    readonly errors: { error_code: string; message: string; path: string | null }[],
    /** A write's idempotency key. Give it again to learn what became of a request that got no answer. */
    readonly key: string | undefined,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.code = errors[0]?.error_code;
  }
}

export interface Call {
  method: "GET" | "POST";
  /** With `{name}` for each of `path`. */
  route: string;
  path?: object | undefined;
  query?: object | undefined;
  /** Bytes or text go as they are, and anything else as JSON. */
  body?: unknown;
  key?: string | undefined;
  wait_s?: number | undefined;
  signal?: AbortSignal | undefined;
}

function urlOf(base: string, { route, path = {}, query = {} }: Call): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(Reflect.get(path, name))));
  return `${base.replace(/\/+$/, "")}${filled}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** The error for a refusal, or for an answer that a proxy or another program wrote. */
export async function errorOf(response: Response, key?: string): Promise<AsientoError> {
  const body = (await response.json().catch(() => null)) as {
    code?: string;
    message?: string;
    errors?: AsientoError["errors"];
  } | null;
  const message = body?.code
    ? `${body.code}: ${body.message}`
    : `${new URL(response.url).origin} answered ${response.status}${response.ok ? ", and not as Asiento does. Check the URL's path" : ""}.`;
  return new AsientoError(message, response.status, body?.errors ?? [], key);
}

/** Sends a request until it has an answer, with the same key and bytes each time. Gives its JSON, or a download's response. */
export async function send(
  { url, token, retries = RETRIES_S.length, timeout_ms = TIMEOUT_MS }: ClientOptions,
  call: Call,
): Promise<unknown> {
  const { method, signal, wait_s } = call;
  const key = method === "POST" ? (call.key ?? randomUUID()) : undefined;
  const isRaw = call.body instanceof Uint8Array || typeof call.body === "string";
  const body =
    method === "POST" ? (isRaw ? (call.body as Uint8Array | string) : JSON.stringify(call.body ?? {})) : undefined;
  const headers = new Headers({
    authorization: `Bearer ${token}`,
    ...(key && { "content-type": "application/json", "x-idempotency-key": keyToHeader(key) }),
    ...(wait_s && { prefer: `wait=${wait_s}` }),
  });
  const target = new URL(urlOf(url, call));

  for (let tries = 1; ; tries++) {
    signal?.throwIfAborted();
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    const timer = timeout_ms ? setTimeout(abort, timeout_ms) : undefined;
    signal?.addEventListener("abort", abort);
    let failure: AsientoError;
    let retry_after: string | null = null;
    try {
      const response = await fetch(target, { method, headers, body, redirect: "manual", signal: attempt.signal });
      const type = response.headers.get("content-type");
      const isDownload = response.headers.has("content-disposition") || type === "application/octet-stream";
      if (response.ok && isDownload) return response;
      if (response.ok && type?.startsWith("application/json")) return await response.json();
      retry_after = response.headers.get("retry-after");
      failure = await errorOf(response, key);
    } catch (cause) {
      signal?.throwIfAborted();
      failure = new AsientoError(`No Asiento answers at ${url}.`, 0, [], key, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    const isRetried = !failure.status || RETRIED_STATUSES.includes(failure.status);
    const next_ms = isRetried ? retryAt(RETRIES_S.slice(0, retries), tries, { retry_after }, Date.now()) : undefined;
    if (!next_ms) throw failure;
    await sleep(Math.min(next_ms - Date.now(), 2 ** 31 - 1), undefined, { signal });
  }
}
