import { say } from "../messages.ts";
import { parseJson } from "../values/json.ts";
import type { Message } from "../values/message.ts";

const MAX_ANSWER_BYTES = 16 * 2 ** 20;

export type Answer =
  | { status: number; json: unknown; retry_after: string | null; headers?: Headers }
  /** `is_unsent` only where it is certain that the other side never got the request. */
  | { status: null; error: Message; is_unsent: boolean; is_final?: boolean; retry_after?: string | null };

export const isSuccess = ({ status }: Answer): boolean => status !== null && status >= 200 && status < 300;

/** The body of an answer that succeeded. */
export const jsonOf = (answer: Answer): unknown =>
  answer.status !== null && isSuccess(answer) ? answer.json : undefined;

/** The status with which a proxy refused to open a tunnel, somewhere among an error's causes. */
function proxyRefusal(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return /^Proxy response \((\d+)\)/.exec(error.message)?.[1] ?? proxyRefusal(error.cause);
}

function toFailure(error: unknown): Answer {
  const refusal = proxyRefusal(error);
  if (refusal) return { status: null, error: say.proxy_refused({ status: refusal }), is_unsent: true };
  const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  const code = cause?.code ?? (name === "TimeoutError" ? "timeout" : name === "AbortError" ? "interrupted" : "failed");
  const is_unsent =
    cause?.syscall === "connect" || /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/.test(code);
  return { status: null, error: (is_unsent ? say.no_connection : say.no_answer)({ cause: code }), is_unsent };
}

/** Why a call did not succeed. */
export const failureOf = (answer: Answer): Message =>
  answer.status === null ? answer.error : say.answered({ status: answer.status });

interface CallOptions {
  method: "GET" | "POST" | "PUT" | "DELETE";
  headers: Record<string, string>;
  body?: string | Uint8Array | undefined;
  signal: AbortSignal;
  ignoresAnswerBody?: boolean;
}

/** One HTTP request, which never throws and follows no redirect. */
export type Call = (url: string, options: CallOptions) => Promise<Answer>;

/** The way out for every call: straight, or through the company's proxy. */
export async function openCalls(proxy: ProxySettings | undefined): Promise<{ call: Call; close(): Promise<void> }> {
  if (!proxy) return { call: (url, options) => call(fetch, url, options), close: async () => {} };
  // Loaded on demand: most servers have no proxy.
  const undici = await import("undici");
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: proxy.url,
    httpsProxy: proxy.url,
    noProxy: proxy.except,
  });
  const throughProxy = (url: string, init: object) => undici.fetch(url, { ...init, dispatcher }) as Promise<Response>;
  return { call: (url, options) => call(throughProxy, url, options), close: () => dispatcher.destroy() };
}

async function call(
  send: (url: string, init: RequestInit) => Promise<Response>,
  url: string,
  { ignoresAnswerBody, ...init }: CallOptions,
): Promise<Answer> {
  try {
    const response = await send(url, { ...init, redirect: "manual" });
    const chunks: Uint8Array[] = [];
    let size = 0;
    if (ignoresAnswerBody) await response.body?.cancel();
    else {
      for await (const chunk of response.body ?? []) {
        size += chunk.length;
        if (size > MAX_ANSWER_BYTES) break;
        chunks.push(chunk);
      }
    }
    return {
      status: response.status,
      json: parseJson(Buffer.concat(chunks)),
      retry_after: response.headers.get("retry-after"),
      headers: response.headers,
    };
  } catch (error) {
    return toFailure(error);
  }
}

/** Runs `work` under a signal that aborts with `parent`, or after the timeout. */
export async function within<T>(
  timeout_ms: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // Not AbortSignal.any, which in Node 20 leaks on a long-lived parent and can lose its timeout to the collector.
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = setTimeout(() => stopper.abort(new DOMException("timeout", "TimeoutError")), timeout_ms);
  if (parent?.aborted) stop();
  parent?.addEventListener("abort", stop);
  try {
    return await work(stopper.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener("abort", stop);
  }
}

/** The proxy for calls out, and the hosts that are called without it. */
export interface ProxySettings {
  url: string;
  except: string;
}
