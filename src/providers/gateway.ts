import { z } from "zod";
import { isRunningTotal, runningTotalId } from "../lifecycle/payment.ts";
import { PAYMENT_KINDS } from "../lifecycle/tables.ts";
import type { Answer } from "../platform/calls/call.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Instant } from "../platform/values/instant.ts";
import { coded, type Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { baseUrlInput, variableInput } from "../platform/values/settings.ts";
import type { Connection, Listing } from "./api.ts";
import type { ClientOptions, Endpoint } from "./client.ts";
import { ApiClient, bearing } from "./client.ts";
import { type FactFields, fact, invalid, partOf, stateInput } from "./fields.ts";
// What the card gateways have in common.
import { say } from "./messages.ts";
import type { Facts, ProviderApi } from "./provider.ts";
import { CLEARING } from "./settlement.ts";

const { lifecycles } = PAYMENT_KINDS;

/** The most refunds or transactions that one event may list. */
export const MAX_PARTS = 1000;

type Described = Omit<FactFields, "lifecycle" | "state">;

/** A payment that has moved no money, or has been voided. */
export const paymentIn = (state: string, fields: Described): Facts => [
  fact({ purpose: "attempt", ...fields, lifecycle: lifecycles.payment, state, account_id: CLEARING }),
];

/** A payment with one capture, of `captured` where that is less than was asked, and at `captured_at` where that was later. */
export const sale = (fields: Described, captured = fields.amount, captured_at?: Instant): Facts => [
  fact({
    ...fields,
    lifecycle: lifecycles.capture,
    parent_id: fields.id,
    state: "succeeded",
    amount: captured,
    account_id: CLEARING,
    occurred_at: captured_at ?? fields.occurred_at,
    purpose: captured_at ? "authorization" : null,
  }),
  ...paymentIn("captured", fields),
];

/** A payment that is captured in parts, by all that had been captured at a moment. */
export const capturedSoFar = (fields: Described, amount: bigint, at: Instant): Facts => [
  fact({
    ...fields,
    lifecycle: lifecycles.capture,
    id: runningTotalId(fields.id, amount, at),
    parent_id: fields.id,
    state: "succeeded",
    amount,
    account_id: CLEARING,
    occurred_at: at,
    purpose: "running_total",
  }),
  ...paymentIn("captured", fields),
];

export const refundIn = (state: string, payment_id: string, fields: Described): Facts =>
  partOf(payment_id, { ...fields, lifecycle: lifecycles.refund, state, account_id: CLEARING });

export const chargebackIn = (state: string, payment_id: string, fields: Described): Facts =>
  partOf(payment_id, { ...fields, lifecycle: lifecycles.chargeback, state, account_id: CLEARING });

/** A provider's state as ours, by a table. */
export const stateAmong = (states: Record<string, string>): z.ZodType<string> =>
  stateInput({ kind: "", ranks: [Object.keys(states)] }).transform((state) => states[state] as string);

export const unixTimeInput = z
  .int({ error: coded(say.unix_time_expected()) })
  .min(0)
  .max(32_503_679_999)
  .transform((seconds) => instantAt(seconds * 1000));

const KEY_LIKE = /\b([sr]k|prv)_(live|test|prod)_|APP_USR-|TEST-\d/;

/** Says why a gateway's call failed. `quoteOf` finds its own words in an error, which may quote a key, or its two ends. */
export const describingFailures =
  (title: string, quoteOf: (json: unknown) => string | null) =>
  (answer: Answer, key?: string): Message => {
    if (answer.status === null) return answer.error;
    const summary = say.provider_answered({ provider: title, status: answer.status });
    const isOfKey = (word: string) =>
      KEY_LIKE.test(word) || (key && (word.includes(key.slice(0, 8)) || word.includes(key.slice(-4))));
    const quote =
      answer.status !== 401 && quoteOf(answer.json)?.replace(/\S+/g, (word) => (isOfKey(word) ? "…" : word));
    return quote ? say.with_quote({ summary, quote }) : summary;
  };

/** What a gateway's connection has beside its pace. */
export type GatewayConnection = Omit<Connection, "paceFor">;

/** The API of a gateway that takes one key, by default as a bearer token. */
export function gatewayApi(gateway: {
  title: string;
  /** `second` is another credential that it needs, named by `second_key_env`. */
  variables: { key: string; url: string; second?: string };
  defaultUrl(key: string, second: string): string;
  settings?: z.ZodRawShape;
  isAskedSparingly?: boolean;
  authorization?(key: string): { headers: Record<string, string> };
  /** In its place, for a gateway whose tokens expire. */
  logIn?(
    login: { url: string; key: string; second: string },
    options: ClientOptions,
  ): Pick<Endpoint, "authorize" | "forgetToken">;
  describeFailure(answer: Answer, key: string): Message;
  connect(client: ApiClient, key: string, second: string): GatewayConnection;
}): ProviderApi {
  const { title, variables, authorization = bearing } = gateway;
  const second_key_env = variables.second ? variableInput : z.undefined().optional();
  const api = z.strictObject({ key_env: variableInput, second_key_env, url: baseUrlInput.optional() }).optional();
  return {
    settings: { api, ...gateway.settings },
    builtInSettings: ({ urlIn, isSet }) => ({
      api: isSet(variables.key)
        ? { key_env: variables.key, second_key_env: variables.second, url: urlIn(variables.url) }
        : undefined,
    }),
    variablesFor: () => [variables.key, variables.second].filter(Boolean).join(", "),
    prepare(settings, secretIn) {
      const given = z.object({ api }).parse(settings).api;
      if (!given) return undefined;
      const key = secretIn(given.key_env);
      // It may be a webhook's list of secrets too, of which the first is the current one.
      const [second = ""] = given.second_key_env ? secretIn(given.second_key_env).split(/\s*,/) : [];
      // Paths here start with the version, which a gateway's manual may put in its URL.
      const url = (given.url ?? gateway.defaultUrl(key, second)).replace(/\/v1$/, "");
      const endpoint = {
        title,
        url,
        credential: () => key,
        authorize: async () => authorization(key),
        describeFailure: (answer: Answer) => gateway.describeFailure(answer, second || key),
        error_code: "provider_unavailable",
      };
      return {
        channels: ["api"],
        ...(gateway.isAskedSparingly && { reconcile_daily: false }),
        connect(options) {
          const client = new ApiClient({ ...endpoint, ...gateway.logIn?.({ url, key, second }, options) }, options);
          return { paceFor: () => client.paceFor(), ...gateway.connect(client, key, second) };
        },
      };
    },
  };
}

export const unreadableAnswer = (path: string, cause: Message): Refusal =>
  new Refusal(502, "provider_unreadable", say.read_failed({ path, cause }));

/** An answer in the shape that it must have. */
export function answerOf<T>(shape: z.ZodType<T>, json: unknown, path: string): T {
  const parsed = shape.safeParse(json);
  if (!parsed.success) throw unreadableAnswer(path, invalid(parsed.error, "answer").reason);
  return parsed.data;
}

/** The list of a kind that another list brings along. It asks for each resource that the other did not show. */
export function listingById(
  kind: string,
  toEvent: Listing["toEvent"],
  read: (id: string, signal: AbortSignal) => Promise<unknown>,
): Listing {
  return {
    kind,
    toEvent,
    readRange: async () => false,
    async readOne({ id, parent_id }, { take, signal }) {
      const row = await read((kind === "capture" && parent_id) || id, signal);
      if (row !== undefined) await take([row]);
      return true;
    },
    // The API shows only the latest of a payment's running totals, and not when it was reached.
    covers: (held) => !isRunningTotal(held),
  };
}

/** The reads of a gateway that has no list, and gives a payment by its id: its rows, each as an event. */
export function readingById(
  toEvent: Listing["toEvent"],
  read: (id: string, signal: AbortSignal, schedule?: number[]) => Promise<unknown[] | undefined>,
): Pick<GatewayConnection, "listings" | "fetch"> {
  const payments: Listing = {
    ...listingById("payment", toEvent, read),
    async readOne({ id }, { take, signal }) {
      await take((await read(id, signal)) ?? []);
      return true;
    },
  };
  return { listings: [payments], fetch: async (id, signal) => (await read(id, signal, []))?.map(toEvent) };
}
