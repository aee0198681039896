import { z } from "zod";
import { type Answer, failureOf, isSuccess } from "../../platform/calls/call.ts";
import { isRecord } from "../../platform/values/json.ts";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import {
  ApiClient,
  type ApiRequest,
  bearing,
  type ClientOptions,
  type Endpoint,
  isRetried,
  jsonWrite,
  type Priority,
  type ReadRequest,
} from "../client.ts";
import { label } from "../fields.ts";
import { say as sayOfAny } from "../messages.ts";
import { everyPage } from "../pages.ts";
import { say } from "./messages.ts";
import type { MonoAccess } from "./settings.ts";

const PAGE_SIZE = 500;

/** Banking and Core share a host and a key. Bre-B has its own, and OAuth. */
type Product = "banking" | "breb";

export type MonoRequest = ReadRequest & { product: Product };

/** The `log_…` id that Mono's support asks for. */
export const requestIdOf = (answer: Answer): string | null =>
  answer.status !== null && !isSuccess(answer) ? label(answer.json, "id") : null;

/** With Mono's own words. They may quote a payee's details, so they are stored and never logged. */
export function describeFailure(answer: Answer): Message {
  if (answer.status === null) return answer.error;
  const errors = isRecord(answer.json) && Array.isArray(answer.json.errors) ? answer.json.errors.slice(0, 5) : [];
  const details = errors.map((error) =>
    [label(error, "error_code"), label(error, "path")?.replace(/^#\/?$/, ""), label(error, "message")]
      .filter(Boolean)
      .join(" "),
  );
  const summary = sayOfAny.provider_answered({ provider: "Mono", status: answer.status });
  const quote = details.join("; ") || label(answer.json, "message");
  return quote ? sayOfAny.with_quote({ summary, quote }) : summary;
}

/** A write as Mono takes it. */
export const writeOf = (body: string, key: string): ApiRequest["write"] =>
  jsonWrite(body, { "x-idempotency-key": key });

const COMMON = {
  title: "Mono",
  error_code: "mono_unavailable",
  describeFailure(answer: Answer): Message {
    const cause = describeFailure(answer);
    const request_id = requestIdOf(answer);
    return request_id ? sayOfAny.with_request_id({ cause, request_id }) : cause;
  },
};

function bankingEndpoint({ url, key, interactive_key }: NonNullable<MonoAccess["banking"]>): Endpoint {
  const credential = (priority: Priority | undefined) => (priority === "interactive" && interactive_key) || key;
  return { ...COMMON, url, credential, authorize: async (priority) => bearing(credential(priority)) };
}

const grant = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.coerce.number().catch(300) });

function brebEndpoint(
  { url, client_id, client_secret, scope }: NonNullable<MonoAccess["breb"]>,
  { call, clock }: ClientOptions,
): Endpoint {
  type Token = { value: string; until_ms: number } | Answer;
  let token: Promise<Token> | undefined;

  async function requestToken(signal: AbortSignal): Promise<Token> {
    const body = JSON.stringify({ client_id, client_secret, grant_type: "client_credentials", scope });
    const headers = { "content-type": "application/json" };
    const answer = await call(`${url}/api/v1/oauth/token`, { method: "POST", headers, body, signal });
    const granted = answer.status !== null && isSuccess(answer) ? grant.safeParse(answer.json).data : undefined;
    if (granted) return { value: granted.access_token, until_ms: clock() + granted.expires_in * 900 };
    const error = say.no_token({ cause: failureOf(answer) });
    return { status: null, error, is_unsent: true, is_final: !isRetried(answer), retry_after: answer.retry_after };
  }

  return {
    ...COMMON,
    url,
    // A client stays the same when its secret is changed.
    credential: () => client_id,
    async authorize(_priority, signal) {
      const held = token;
      const old = await held;
      const isGood = old && "value" in old && old.until_ms > clock();
      // Of many who find it spent at once, the first renews it.
      if (!token || (!isGood && token === held)) token = requestToken(signal);
      const current = await token;
      return "value" in current ? bearing(current.value) : current;
    },
    forgetToken() {
      token = undefined;
    },
  };
}

const pagination = z.object({ pagination: z.object({ total_pages: z.int(), total_items: z.int() }) });

export class MonoClient {
  readonly #clients: Partial<Record<string, ApiClient>>;

  constructor(
    readonly access: MonoAccess,
    options: ClientOptions,
  ) {
    this.#clients = {
      banking: access.banking && new ApiClient(bankingEndpoint(access.banking), options),
      breb: access.breb && new ApiClient(brebEndpoint(access.breb, options), options),
    };
  }

  of(product: string): ApiClient {
    const client = this.#clients[product];
    if (!client) throw new Error(`Mono's ${product} is not configured`);
    return client;
  }

  read(request: MonoRequest, signal?: AbortSignal): Promise<unknown> {
    return this.of(request.product).read(request, signal);
  }

  /** Every page of a list. Pages are offsets, so a row may come twice. Throws unless it has had them all. */
  pages(request: MonoRequest, array: string, signal?: AbortSignal): AsyncGenerator<unknown[]> {
    let page = 1;
    const fail = (cause: Message) =>
      new Refusal(502, "mono_unreadable", say.page_unreadable({ path: request.path, page, cause }));
    return everyPage(fail, async ({ number, offset }) => {
      page = number;
      const query = { ...request.query, page_number: String(page), page_size: String(PAGE_SIZE) };
      const json = await this.read({ ...request, query }, signal);
      const rows = isRecord(json) ? json[array] : undefined;
      const paging = pagination.safeParse(json).data?.pagination;
      if (!Array.isArray(rows)) throw fail(say.list_missing({ name: array }));
      if (!paging && rows.length >= PAGE_SIZE) throw fail(say.page_count_missing());
      const count = offset + rows.length;
      const has_more = Boolean(paging && page < paging.total_pages && rows.length);
      if (paging && !has_more && count < paging.total_items)
        throw fail(say.list_cut_short({ count, total: paging.total_items }));
      return { rows, has_more };
    });
  }
}
