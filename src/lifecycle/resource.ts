import type { Instant } from "../platform/values/instant.ts";
import { type Flow, isPartOfPayment, type Lifecycle } from "./tables.ts";

/** Where a fact stands among the facts about its resource. */
export interface Position {
  state: string;
  /** The provider's time. */
  occurred_at: Instant;
  /** The fact names the state that it replaces. */
  is_correction: boolean;
}

/** What one event says about one resource, in no provider's words. */
export interface Fact extends Position {
  lifecycle: Lifecycle;
  /** Its lifecycle's name. */
  kind: string;
  id: string;
  parent_id: string | null;
  amount: bigint | null;
  currency: string | null;
  fee: bigint;
  /** The provider's id for the account that the money enters or leaves. */
  account_id: string | null;
  /**
   * What a movement is for, where its kind does not say. A payment is an `authorization` when its provider may report the
   * release of what was not captured as a refund, and a capture is one when it came after that; a refund is a `refund` when it is known to be no such release.
   * Both an `authorization` and an `attempt` are one try at paying, which cannot fail and be captured too.
   */
  purpose: (typeof PURPOSES)[number] | null;
  external_id: string | null;
  reference: string | null;
  counterparty_name: string | null;
  counterparty_document: string | null;
  /** What the sender of a deposit wrote. */
  description: string | null;
  /** The whole of its journal, where the provider's ledger gives that. It is never stored. */
  legs?: readonly Leg[] | undefined;
}

export const PURPOSES = [
  "tip",
  "card",
  "fee",
  "payout",
  "authorization",
  "attempt",
  "refund",
  "dispute",
  "running_total",
] as const;

/** A debit, or below zero a credit. `own` is the provider's id for one of the source's accounts. */
export type Leg = { amount: bigint } & ({ account: string } | { own: string | null });

/** The greatest fact seen, and what must be remembered of the others for their order not to matter. */
export interface Resource extends Fact {
  /** The first event about it, which orders lists. */
  first_seq: number;
  /** The event that brought the state. */
  event_seq: number;
  /** Every state that any fact has named, separated by spaces. */
  seen_states: string;
  /** What its settled facts say of the money. They must all agree. */
  settled_terms: string | null;
  /** The greatest fact from before the books' start, which tells whether the opening balance holds the money. */
  before_start: Position | null;
  times_posted: number;
  is_posted: boolean;
  /** A person said that this refund never happened. */
  is_rejected: boolean;
  /** The key of another movement that may be the same money. Only that one is posted. */
  repeats: string | null;
  /** A person has voided every event about it. It is kept for its journals, and the next fact starts it afresh. */
  is_voided: boolean;
  /** The version of the posting rules that it is under, once it is stored. */
  rules_version?: number | null;
  /** A payment's, for each currency. */
  totals: Total[] | null;
}

/** What a payment's captures and refunds come to in one currency. Minor units, as text because it is stored as JSON. */
export interface Total {
  currency: string;
  captured: string;
  /** The captures that were voided, and so are not in `captured`. */
  voided?: string;
  /** The refunds that are in the books. */
  refunded: string;
  /** Orders the currencies by their first capture. */
  first: string;
}

type Identity = Pick<Fact, "kind" | "id" | "parent_id">;

/** The payment within which an id is unique, or nothing. */
export function scopeOf({ kind, parent_id }: Identity): string {
  return isPartOfPayment(kind) ? (parent_id ?? "") : "";
}

const escaped = (id: string): string => (/[%/#]/.test(id) ? id.replace(/[%/#]/g, encodeURIComponent) : id);

/** Names a resource within its source. Journals' stored keys are built on this, so it must never change. */
export function pathOf(resource: Identity): string {
  const scope = scopeOf(resource);
  return `${resource.kind}/${scope && `${escaped(scope)}/`}${escaped(resource.id)}`;
}

/** A payment is decided together with its captures and refunds; any other resource by itself. */
export function familyOf(resource: Identity): string {
  const scope = scopeOf(resource);
  return scope ? `payment/${escaped(scope)}` : pathOf(resource);
}

export type Staged = Pick<Fact, "lifecycle" | "state">;

export function isSettled({ lifecycle, state }: Staged): boolean {
  return lifecycle.settled?.includes(state) ?? false;
}

export function isOpen({ lifecycle, state }: Staged): boolean {
  return lifecycle.open?.includes(state) ?? false;
}

export function flowOf({ lifecycle: { flow }, state }: Staged): Flow {
  return (typeof flow === "object" ? flow[state] : flow) ?? "out";
}

/** Most reports of such a capture give the time of its authorisation, so the latest one dates it. */
export const isDatedByLatest = ({ kind, purpose }: Fact): boolean => kind === "capture" && purpose === "authorization";

export function isInOpeningBalance(resource: Resource): boolean {
  const { lifecycle, before_start } = resource;
  if (before_start === null || !isSettled({ lifecycle, state: before_start.state })) return false;
  return !(isDatedByLatest(resource) && isSettled(resource) && resource.occurred_at > before_start.occurred_at);
}

/** Its money has moved and is in neither a journal nor the opening balance. Only a refund stays so. */
export function isWaiting(resource: Resource): boolean {
  return !resource.is_posted && !isLeftOut(resource) && isSettled(resource) && !isInOpeningBalance(resource);
}

/** Whatever its state, it has no place in the books. */
export const isLeftOut = ({ is_rejected, repeats, is_voided }: Resource): boolean =>
  is_rejected || repeats !== null || is_voided;

/** Its money is expected, or has moved and is not in the books yet. */
export const isPending = (resource: Resource): boolean =>
  !isLeftOut(resource) && (isOpen(resource) || isWaiting(resource));

/** The user's own name for the movement. */
export function referenceOf({ external_id, reference }: Pick<Fact, "external_id" | "reference">): string | null {
  return external_id ?? reference;
}
