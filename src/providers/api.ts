// What commands and reconciliation ask of a provider's API.
import type { z } from "zod";
import type { Fact, Resource } from "../lifecycle/resource.ts";
import type { Answer } from "../platform/calls/call.ts";
import type { Instant } from "../platform/values/instant.ts";
import type { Message } from "../platform/values/message.ts";
import type { ClientOptions, Pacing, Priority } from "./client.ts";
import type { FactFields } from "./fields.ts";

/** What a source's settings let it reach. */
export interface Access {
  /** The parts of the API that are configured, each with credentials of its own. */
  channels: readonly string[];
  /** Its provider blocks those who ask much, so it is reconciled only when a person asks. */
  reconcile_daily?: boolean;
  connect(options: ClientOptions): Connection;
}

/** The channel of a checkout that is only signed. Its keys call nothing, and so can read nothing. */
export const SIGNED = "signed";

/** One source's way to its provider's API. */
export interface Connection {
  paceFor(channel: string, priority: Priority): Pacing;
  listings: readonly Listing[];
  readBalances?(signal: AbortSignal): AsyncIterable<{ account_id: string; amount: bigint; currency: string }>;
  listBanks?(kind: string): Promise<Bank[]>;
  sender?: Sender;
  /** One attempt at what a `Fetch` asks for, as events. Undefined where the provider has no such payment. */
  fetch?(id: string, signal: AbortSignal): Promise<Uint8Array[] | undefined>;
  /** Tries what can be tried of Asiento's assumptions about the provider. */
  checks?(writes: Writes): Check[];
}

export interface Bank {
  code: string;
  name: string;
  /** Empty where the provider does not say. */
  account_types: string[];
}

export interface Sender {
  /** The most that one command of this kind may send, where there is a known cap. */
  capOf?(kind: string): bigint | undefined;
  /** One attempt at a command, neither paced nor retried. */
  send(command: Sendable, signal: AbortSignal): Promise<Answer>;
  /** The payouts that were made in a range, a page at a time, as the events that would report them. Without it, no restore is noticed. */
  listPayouts?(range: ListReader["range"], signal: AbortSignal): AsyncIterable<Uint8Array[]>;
  lookUp(command: Sendable, signal: AbortSignal): Promise<Lookup>;
  /** Ends a checkout's link where the provider can, and asks whether anyone has used it. Repeating it is harmless. */
  end?(checkout: Sendable, signal: AbortSignal): Promise<Ending> | undefined;
}

/** What came of ending a link. Where the answer is no success, it is tried again. */
export interface Ending {
  answer: Answer;
  /** The events that report the payments made through it. */
  events: Uint8Array[];
  /** The provider says that it has a payment, whatever the events show. */
  is_used?: boolean;
}

/** What the provider has for a command. */
export interface Lookup {
  answer: Answer;
  found: Accepted[];
  /** The events that report those of them that have ended. */
  events: Uint8Array[];
  /** The answer proves that the provider never carried the command out. */
  is_absent?: boolean;
}

/**
 * What may follow an attempt that the provider may have acted on:
 * - `key`: the same idempotency key and bytes again, until the provider may have forgotten the key
 * - `lookup`: a lookup, and another attempt only if that proves the command absent
 * - `always`: the same again, since a second one does no harm
 * - `never`: lookups, and then a person
 */
export type Repeating = { by: "key"; lifetime_ms: number } | { by: "lookup" | "always" | "never" };

export type Held = Pick<
  Resource,
  "lifecycle" | "kind" | "id" | "parent_id" | "state" | "occurred_at" | "amount" | "currency" | "account_id"
>;

/** The reconciliation that a list is read for. */
export interface ListReader {
  range: { from: Instant; to: Instant };
  signal: AbortSignal;
  /** Compares rows with the books. */
  take(rows: readonly unknown[]): Promise<void>;
  /** The books have this resource, and no row for it has come yet. */
  isUnseen(id: string): boolean;
  /** The provider's ids of the commands that may have caused the fact, the likeliest first. */
  likelyCauses(fact: Fact): Promise<string[]>;
}

/** One of a provider's lists. */
export interface Listing {
  kind: string;
  /** A row as the body of the webhook that would have reported it. */
  toEvent(row: unknown): Buffer;
  /** Reads the range. True when that took the whole list, so that what is unseen is not in it. */
  readRange(reader: ListReader): Promise<boolean>;
  /** Asks for one resource, however old. False where there is no way to. */
  readOne(held: Held, reader: ListReader): Promise<boolean>;
  /** False for a resource that the list would not have shown. */
  covers(held: Held): boolean;
  /** Gives a function that adds to a row what its webhook would have said, and it does not. */
  completer?: ((reader: ListReader) => (row: unknown, fact: Fact) => Promise<unknown>) | undefined;
}

export interface Sendable {
  id: string;
  kind: string;
  priority: Priority;
  body: string;
  key: string;
  /** When it was first free to be sent. */
  created_at: Instant;
  /** What was kept of the provider's answer, as JSON. */
  answer: string | null;
  /** An earlier attempt was made. */
  is_repeat?: boolean;
}

export interface Accepted {
  outcome: "accepted";
  provider_id: string;
  batch_id: string | null;
  batch_state: string | null;
  item: Record<string, unknown>;
}

/** What a 2xx says of our one item. `unclear` settles nothing: a duplicate, or a shape that we do not know. */
export type ItemAnswer = Accepted | { outcome: "rejected" | "unclear"; reason: Message };

/** What became of one thing that the provider made for a command, from the most telling to the least. */
export const FATES = ["paid", "open", "ended", "unclear"] as const;

export interface Outcome {
  fate: (typeof FATES)[number];
  reason: Message | null;
}

export type Params = Record<string, unknown>;
type StoredCommand = { body: string; amount: bigint | null };

/** What a command's body may need beside its params. */
export interface Drafting {
  /** The command's id. */
  id: string;
  reference: string;
  refund_of: string | null;
  /** The source's fields in the config file. */
  settings: Record<string, unknown> | undefined;
}

/** How a checkout's link behaves. */
export interface LinkRules {
  /** It takes one payment, and so needs no ending once that has come. */
  isSingleUse?: boolean;
  /** No call finds it without its answer. */
  cannotBeFound?: boolean;
  /** The provider gives no address, so the buyer opens a page of Asiento's. */
  page?(answer: unknown): HostedPage;
  /** The bounds on its life. */
  minutes?: { least: number; most: number };
}

/** What the buyer needs from a page of Asiento's: a Bre-B key to pay to, or a form to send to the gateway. */
export type HostedPage =
  | { key: string }
  | {
      action: string;
      fields: Record<string, string>;
      /** The names of the fields for the buyer's e-mail, which the page asks for, and for the source's webhook. */
      email_field: string;
      webhook_field: string;
    };

export type PayeeField =
  | "source_account"
  | "name"
  | "document_type"
  | "document"
  | "bank"
  | "account_type"
  | "account_number"
  | "key"
  | "amount"
  | "description"
  | "routing";

/** How several commands of one kind and one account go in one call. */
export interface Batching {
  max_items: number;
  /** Where each of the fields that it takes lies in `params`, as a path with dots. */
  paths: Partial<Record<PayeeField, string>>;
  /** Other params that an item from a file needs, by their paths. */
  constants?: Record<string, string>;
  /** The provider's value for what people write, by a pattern for the folded text. */
  spellings?: Partial<Record<PayeeField, Record<string, RegExp>>>;
  /** The way back from one command's body. */
  paramsIn(body: unknown): Params;
  /** The call's body. Every attempt makes it again from the commands' stored bodies, so this must never change. */
  merge(bodies: readonly unknown[]): object;
  /** Gives for each command the answer that it would have had alone. */
  split(answer: unknown): (id: string) => unknown;
}

/** One kind of command. */
export interface CommandKind {
  /** Its name in Spanish. */
  spanish: string;
  channel: string;
  sendsMoney: boolean;
  /** What the provider will report of the money that it sends, as far as a posting rule looks. */
  movementOf?(
    body: unknown,
  ): Pick<FactFields, "lifecycle" | "state" | "purpose" | "counterparty_name" | "counterparty_document">;
  /** Payments come in under its reference. */
  collects?: boolean;
  /** With `refund_of`, it sends back money that came to any of the merchant's accounts, or a payment of its own source. */
  refunds?: "any_receipt" | "own_payment";
  /** It makes a link that pays an order: it is a checkout. */
  link?: LinkRules;
  /** It captures or cancels the payment `params.payment_id`, which must be in one of these states. */
  actsOn?: readonly string[];
  /** What the provider reports of its refund does not name it, so one of its amount is taken for it. */
  isUnnamed?: boolean;
  /** Its outcome is looked up even once it is accepted, in case no webhook comes. */
  isFollowedUp?: boolean;
  /** The kind that takes its place for these params. That one has `shownAs`. */
  variantFor?(params: Params): string | undefined;
  /** The name that users know it by. */
  shownAs?: string;
  /** Whether an answer is worth another attempt, where the provider has rules of its own. */
  isRetried?(answer: Answer): boolean | undefined;
  /** By default, `never`. */
  repeating?: Repeating;
  canLookUp?: boolean;
  batching?: Batching;
  /** Its movements name neither the command nor the account, and may be converted or split. */
  isLooselyLinked?: boolean;
  /** The provider replays its first response for a repeated idempotency key, so a rejection also holds for earlier attempts. */
  replaysAnswers: boolean;
  /** A 401 is worth one more attempt, with a new token. */
  renewsToken: boolean;

  params: z.ZodType<Params>;
  amountOf(params: Params): { amount: bigint; currency: string } | undefined;
  body(params: Params, drafting: Drafting): object;
  /** What a stored body asks for: the account, and the bounds on what is paid. */
  askedBy(command: StoredCommand): { account_id: string | null; least: bigint; most: bigint | null };

  read(json: unknown): ItemAnswer;
  describeFailure(answer: Answer): Message;
  /** The id that the provider's support asks for. */
  requestIdOf(answer: Answer): string | null;
  /** An answer as any reader may see it. */
  withoutPeople(item: unknown): unknown;

  /** Which of the fact's ids the provider gave the command, if this kind of command brings about such a fact. */
  linkOf(fact: Fact): "id" | "parent_id" | undefined;
  outcomeOf(resources: readonly Resource[], command: StoredCommand, batchState: string | null): Outcome;
}

/** What the user allows a check of assumptions to create. */
export interface Writes {
  /** A checkout, which is ended at once. */
  checkout?: boolean | undefined;
  /** The id of a payment, only to read. */
  payment_id?: string | undefined;
  /** The id of a payment, to refund a little of. */
  refund_of?: string | undefined;
  account_id?: string | undefined;
  tenant_account_id?: string | undefined;
  transfer?: unknown;
}

export type Check = [assumption: string, run: () => Promise<Omit<Finding, "assumption">>];

export interface Finding {
  assumption: string;
  /** `untested` when the sandbox holds nothing to tell by; `failed` when the provider could not be asked. */
  result: "confirmed" | "wrong" | "untested" | "failed";
  detail: string;
}
