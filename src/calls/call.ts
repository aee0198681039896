import { parseJson } from "../values/json.ts";

const MAX_ANSWER_BYTES = 16 * 2 ** 20;

export type Answer =
  | { status: number; json: unknown; retry_after: string | null }
  /** `is_unsent` only where it is certain that the other side never got the request. */
  | { status: null; error: string; is_unsent: boolean; is_final?: boolean; retry_after?: string | null };

export const isSuccess = ({ status }: Answer): boolean => status !== null && status >= 200 && status < 300;

function toFailure(error: unknown): Answer {
  const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  const code = cause?.code ?? (name === "TimeoutError" ? "timeout" : name === "AbortError" ? "interrupted" : "failed");
  const is_unsent =
    cause?.syscall === "connect" || /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/.test(code);
  return { status: null, error: `${is_unsent ? "no connection" : "no answer"} (${code})`, is_unsent };
}

/** One HTTP request, which never throws and follows no redirect. */
export async function call(url: string, init: RequestInit, options = { readsBody: true }): Promise<Answer> {
  try {
    const response = await fetch(url, { ...init, redirect: "manual" });
    const chunks: Uint8Array[] = [];
    let size = 0;
    if (!options.readsBody) await response.body?.cancel();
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
