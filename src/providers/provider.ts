import type { z } from "zod";
import type { Fact } from "../lifecycle/resource.ts";
import type { Kinds } from "../lifecycle/tables.ts";
import type { Message } from "../platform/values/message.ts";
import type { Connect, Operation } from "./api.ts";

/** All that Asiento knows of a provider. One is a folder that exports this, and a line in the registry. */
export interface Provider {
  /** Its name in messages. */
  title: string;
  /** The source that exists, with no config file, once the variable `secret_env` is set. */
  builtIn: { source: string; secret_env: string };

  /** What is wrong with a secret as it was configured, if anything. */
  checkSecret(secret: string): string | undefined;
  /** Throws a 401 unless one of the secrets signed the request. Gives the sender's id for it, if that is signed. */
  checkSignature(request: WebhookRequest, secrets: readonly string[]): { delivery_id?: string };
  /** The headers that a sender would add. */
  sign(secret: string, body: Uint8Array, signed: { time: string; id: string }): Record<string, string>;

  /** Finds the event in a body. What it gives decides the event's stored id, and so must never change. */
  open(body: Uint8Array): Opened;
  translate(envelope: Envelope): Translation;
  /** Its own kinds of resource, beside a payment and its parts. */
  kinds?: Kinds;
  /** Types of event whose body may hold a one-time code, and is never shown in the console. */
  secretTypes?: readonly string[];

  api?: ProviderApi;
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
}

/** A body that has a problem is still stored, under its `event_id` if it has one. */
export type Opened = { event_id?: string | undefined } & (
  | { envelope: Envelope; problem?: undefined }
  | { envelope?: Envelope; problem: Message }
);

export type Translation = (
  | { outcome: "facts"; facts: [Fact, ...Fact[]] }
  | { outcome: "ignored" | "invalid"; reason: Message }
) & {
  /** The batch that the event belongs to, and whether the event says that it will not be paid. */
  batch?: { id: string | null; end?: "canceled" | "duplicated" | undefined };
};

export interface ProviderApi {
  /** The fields that it adds to a source in the config file. */
  settings: z.ZodRawShape;
  /** Those fields for the built-in source, from plain variables. */
  builtInSettings(env: { urlIn(variable: string): string | undefined; isSet(variable: string): boolean }): object;
  /** How to connect with these settings, or undefined if they name no API. */
  prepare(settings: object, secretIn: (variable: string) => string): Connect | undefined;
  /** What to set in order to reach the API, or one channel of it. */
  variablesFor(channel?: string): string;
  /** The commands that it takes, by kind. */
  operations?: Record<string, Operation>;
}
