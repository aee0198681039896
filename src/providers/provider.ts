import type { z } from "zod";
import type { Fact } from "../lifecycle/resource.ts";
import type { Kinds } from "../lifecycle/tables.ts";
import type { Instant } from "../platform/values/instant.ts";
import type { Message } from "../platform/values/message.ts";
import type { Access, CommandKind } from "./api.ts";
import type { RowTypes } from "./settlement.ts";

/** How a provider's events are checked and read. */
export interface Webhooks {
  /** What is wrong with a secret as it was configured, if anything. */
  checkSecret(secret: string, all: readonly string[], mode: Mode): string | undefined;
  /** For a provider that may send its fields in the URL, with any method: the bytes to check and to store. */
  bodyOf?(request: Pick<WebhookRequest, "query" | "body">): Uint8Array;
  /** Throws a 401 unless one of the secrets signed the request. Gives the sender's id for it, if that is signed. */
  checkSignature(request: WebhookRequest, secrets: readonly string[], source: SourceSettings): { delivery_id?: string };
  /** The request that the provider would make. */
  sign(secret: string, body: Uint8Array, signed: { time: string; id: string }): SignedRequest;
  /** Whether a body looks like one of its own, for a sender that names no source. */
  recognizes?(json: Record<string, unknown>): boolean;

  /** Finds the event in a body. What it gives decides the event's stored id, and so must never change. */
  open(body: Uint8Array): Opened;
  translate(envelope: Envelope, source: SourceSettings): Translation;
  /** Why a payment failed, in its own words or codes, from the `data` of an envelope. */
  declineReason(data: unknown): string | undefined;
  /** Types of event whose body may hold a one-time code, and is never shown in the console. */
  secretTypes?: readonly string[];
}

/** All that Asiento knows of a provider. Each is a folder that exports this, and a line in `all.ts`. */
export interface Provider {
  /** Its name in messages. */
  title: string;
  /** The source that exists, with no config file, once the variable `secret_env` is set. */
  builtIn?: {
    source: string;
    secret_env: string /** The variable that gives each of its `settings`. */;
    variables?: Record<string, string>;
  };
  /** The fields that it adds to a source in the config file, beside those of its API. */
  settings?: z.ZodRawShape;
  webhooks?: Webhooks;
  /** How to reach its API, to read from it and to send it commands. */
  api?: ProviderApi;
  /** The commands that it takes, by kind. Another provider may have a kind of the same name. */
  commands?: Record<string, CommandKind>;
  /** Its own kinds of resource, beside a payment and its parts. */
  kinds?: Kinds;
  /** Set for a card gateway, whose money goes from clearing to its balance and on to the bank. */
  gateway?: {
    /** The words by which a bank names it as the payer of a deposit. */
    payer_names: readonly string[];
    /** Nothing tells of its payouts, so its deposits come straight from its balance. */
    hidesPayouts?: boolean;
    /** What each type of row in its settlement report is, beside the types that any report may have. */
    rowTypes?: RowTypes;
    /** Its rows have ids of their own, which its API gives too. */
    hasRowIds?: boolean;
    /** Its reports give times in a zone that the person chose, and do not say which. */
    hidesZone?: boolean;
    /** The heading that marks its report of payouts, in which money that leaves the balance is positive. */
    payouts_heading?: string;
    /** The reader of a report in a shape of its own, as for `readIsolated`. It gives no lines for any other file. */
    reportReader?: [module: string, name: string];
    /** Its voids are only ever of sales, so one of an unknown payment needs a person. */
    voidsOnlySales?: boolean;
  };
}

interface SignedRequest {
  headers: Record<string, string>;
  body: Uint8Array;
  query?: string;
}

/** From first to last. */
export const BATCH_STATES = ["awaiting_code", "sent", "canceled", "duplicated"] as const;

export const MODES = ["live", "test"] as const;
export type Mode = (typeof MODES)[number];

/** What a translation may know of the source. */
export interface SourceSettings {
  secrets: readonly string[];
  mode?: Mode | undefined;
  /** What it can ask the provider. Left out when an event that the books have taken is read again. */
  api?: Pick<Access, "channels"> | undefined;
  /** The source's fields in the config file. */
  settings?: Record<string, unknown> | undefined;
}

export interface WebhookRequest {
  header(name: string): string | undefined;
  query: URLSearchParams;
  body: Uint8Array;
  now_ms: number;
}

/** The parts of a body that every provider has, wherever it keeps them. */
export interface Envelope {
  type: string;
  data: unknown;
  timestamp: unknown;
  /** What makes two deliveries the same event. */
  content: unknown;
  /** It is an answer of the provider's API, and so needs no signature to vouch for it. */
  is_answer?: boolean;
}

/** A body that has a problem is still stored, under its `event_id` if it has one. */
export type Opened = { event_id?: string | undefined } & (
  | { envelope: Envelope; problem?: undefined }
  | { envelope?: Envelope; problem: Message }
);

/** The first is what the event is about; any other is what that implies about its payment. */
export type Facts = [Fact, ...Fact[]];

/** Another movement that an event tells of. It is stored as an event of its own. */
export interface Part {
  facts: Facts;
  warning?: Message | undefined;
}

/** Something to ask the provider's API for, once the event is stored. */
export interface Fetch {
  /** The payment's id. */
  id: string;
  /** Only where there is an API; without one, nothing is missing. */
  is_optional?: boolean;
  /** What the payment's refunds come to at the provider. Nothing is asked once the books know of as much. */
  refunded?: bigint;
  /** When they came to that. A refund that had failed by then is no part of it. */
  as_of?: Instant | undefined;
}

/** One half of a pair of events that share `key`: one knows the payment, and the other its reference. */
export type Link = { key: string } & ({ payment_id: string } | { reference: string });

export type Translation = ({ outcome: "facts"; facts: Facts } | { outcome: "ignored" | "invalid"; reason: Message }) & {
  /** Where the event says whether it is a test. */
  mode?: Mode | undefined;
  parts?: Part[] | undefined;
  fetch?: Fetch | undefined;
  link?: Link | undefined;

  /** What a person must hear of, though the event was read. */
  warning?: Message | undefined;
  /** The provider's batch that the event belongs to, and what the event says of it. */
  batch?: { id: string | null; state?: (typeof BATCH_STATES)[number] | undefined };
};

export interface ProviderApi {
  /** The fields that it adds to a source in the config file. */
  settings: z.ZodRawShape;
  /** Those fields for the built-in source, from plain variables. */
  builtInSettings(env: { urlIn(variable: string): string | undefined; isSet(variable: string): boolean }): object;
  /** How to connect with these settings, or undefined if they name no API. */
  prepare(settings: object, secretIn: (variable: string) => string): Access | undefined;
  /** What to set in order to reach the API, or one channel of it. */
  variablesFor(channel?: string): string;
}
