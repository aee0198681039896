// An operation is declared once, in its feature. The API and the console both run it through `invoke`.

import { z } from "zod";
import type { Reader } from "../platform/values/message.ts";
import { checked } from "../platform/values/refusal.ts";
import { numberInput } from "../platform/values/text.ts";
import type { Merchant } from "./merchant.ts";
import { requirePersonalData, visibleTo } from "./personal-data.ts";
import type { Caller } from "./requests/audit.ts";
import type { Services } from "./services.ts";
import { hasScope, type Needed, requireScope, type Token } from "./tokens/token.ts";

/** Who asks, and what their request says beside its input. */
export interface Asker {
  token: Token;
  request_id: string;
  /** The idempotency key, and the content that a repeat under it must have. */
  key?: string | undefined;
  content?: string | undefined;
  /** The token's secret. A console session does not hold it. */
  secret?: string | undefined;
  /** Where the request reached Asiento. */
  base_url: string;
  /** The header `Prefer`. */
  prefer?: string | undefined;
  /** How to word the messages in a download. By default, in English. */
  reader?: Reader | undefined;
}

/** An operation's input before it is checked. */
export interface RawInput {
  params?: unknown;
  query?: unknown;
  body?: unknown;
  file?: Uint8Array | undefined;
}

type Context<P, Q, B> = Services &
  Pick<Asker, "token" | "secret" | "prefer" | "reader" | "base_url"> & {
    services: Services;
    merchant: Merchant;
    caller: Caller;
    params: z.output<P>;
    query: z.output<Q>;
    body: z.output<B>;
    file: Uint8Array;
  };

export interface Operation<P = z.ZodObject, Q = z.ZodObject, B = z.ZodType, A = z.ZodType | string> {
  route: `${"GET" | "POST"} /${string}`;
  summary: string;
  tag?: string;
  /** By default `read` for GET, and `operate` for POST. */
  scope?: Needed;
  /** Refused to a token that sees no personal data. Any other operation's answer has the names taken out for it. */
  showsPeople?: boolean;
  params?: P;
  query?: Q;
  /** Describes its optional headers. */
  headers?: Record<string, string>;
  body?: B;
  /** What the API's document shows, where `run` checks a part of the body itself. */
  documented_body?: z.ZodType;
  max_body_bytes?: number;
  /** Describes a body that is a file. */
  upload?: string;
  key?: "required" | "optional";
  status?: 200 | 201 | 202;
  /** The answer's schema, or for a download its description. */
  answer: A;
  run(context: Context<P, Q, B>): Promise<NoInfer<A extends z.ZodType ? z.output<A> : Response>>;
}

/**
 * @example
 * getJournal: defineOperation({
 *   route: "GET /v1/journals/{id}",
 *   summary: "Read a journal",
 *   params: numbered,
 *   answer: journalView,
 *   run: ({ db, merchant, params }) => getJournal(db, merchant, params.id),
 * })
 */
export const defineOperation = <
  P extends z.ZodObject,
  Q extends z.ZodObject,
  B extends z.ZodType,
  A extends z.ZodType | string,
>(
  operation: Operation<P, Q, B, A>,
): Operation<P, Q, B, A> => operation;

/** Puts operations under one heading of the API's document. */
export function tagged<T extends Record<string, { tag?: string }>>(tag: string, operations: T): T {
  for (const operation of Object.values(operations)) operation.tag = tag;
  return operations;
}

/** For a write that makes something new, once for each idempotency key. */
export const creates = { key: "required", status: 201 } as const;

/** The path of something that Asiento numbers. */
export const numbered = z.object({ id: numberInput });

type Guarded = Pick<Operation, "route" | "scope" | "showsPeople">;

export const scopeNeededFor = ({ route, scope }: Guarded): Needed =>
  scope ?? (route.startsWith("GET") ? "read" : "operate");

export const mayInvoke = (operation: Guarded, token: Token): boolean =>
  hasScope(token, scopeNeededFor(operation)) && (token.personal_data || !operation.showsPeople);

export function authorize(operation: Guarded, token: Token): void {
  requireScope(token, scopeNeededFor(operation));
  if (operation.showsPeople) requirePersonalData(token);
}

/** A write that takes no body refuses any field, which it would otherwise ignore. */
const NO_FIELDS = z.strictObject({});
const compiledBodies = new WeakMap<z.ZodType, z.ZodType>();

function compiled(body: z.ZodType): z.ZodType {
  if (!compiledBodies.has(body)) compiledBodies.set(body, z.compile(body));
  return compiledBodies.get(body) as z.ZodType;
}

/** Checks the scope and the input, runs the operation, and hides from its answer what the token may not see. */
export async function invoke(operation: Operation, services: Services, asker: Asker, raw: RawInput): Promise<unknown> {
  const { token, request_id, secret, prefer, reader } = asker;
  authorize(operation, token);
  const input = {
    params: operation.params ? checked(operation.params, raw.params ?? {}) : {},
    query: operation.query ? checked(operation.query, raw.query ?? {}) : {},
    body: checked(compiled(operation.body ?? NO_FIELDS), raw.body === undefined ? {} : raw.body),
    file: raw.file ?? new Uint8Array(),
  };
  const { merchant, name, stands_for } = token;
  const caller = { merchant, token: name, stands_for, request_id, key: asker.key, content: asker.content };
  const answer = await operation.run({
    ...services,
    services,
    token,
    secret,
    prefer,
    reader,
    base_url: services.public_url ?? asker.base_url,
    merchant,
    caller,
    ...input,
  });
  return answer instanceof Response ? answer : visibleTo(token, answer);
}
