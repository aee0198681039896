import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { isRecord, toJson } from "../../platform/values/json.ts";
import { label } from "../fields.ts";
import type { MonoRequest } from "./client.ts";
import type { MonoKind } from "./kinds.ts";
import type { MonoAccess } from "./settings.ts";

/** For each kind that Mono lists, the type of the webhook that reports a state. */
const WEBHOOK_TYPES = {
  bank_transfer: (state: string) =>
    `bank_transfer_${{ declined: "rejected", in_progress: "fallback_routing" }[state] ?? state}`,
  collection_intent: (state: string) =>
    `collection_intent_${{ account_credited: "credited", approved_in_provider: "confirmed" }[state] ?? state}`,
  outgoing_transfer: (state: string) => `outgoing_transfer.${state}`,
  collection_attempt: (state: string) =>
    `collection.attempt_${{ rejected: "unsuccessful", failed: "unsuccessful" }[state] ?? state}`,
  ledger_transaction: () => "ledger_account_transaction_created",
} satisfies Partial<Record<MonoKind, (state: string) => string>>;

export type ListedKind = keyof typeof WEBHOOK_TYPES;

/** A row of Mono's API as the body of the webhook that would have reported it. */
export function asWebhook(kind: ListedKind, row: unknown): Buffer {
  // Assumed: Core's webhooks name no account, so its rows must not either, or the two would post to different ones.
  const data = kind === "ledger_transaction" && isRecord(row) ? { ...row, account_id: undefined } : row;
  return Buffer.from(
    toJson({ event: { type: WEBHOOK_TYPES[kind](label(row, "state") ?? ""), data }, timestamp: new Date() }),
  );
}

/** How one kind is asked for. */
export interface MonoList {
  kind: ListedKind;
  array: string;
  requests(from: Instant, to: Instant): MonoRequest[];
  /** The list takes no range, and so is read from its newest row until it has passed the range. */
  isUnbounded?: boolean;
  /** Reads one by its id, where Mono offers that. The answer is the row, or a list that holds it. */
  byId?(id: string): MonoRequest;
  /** Otherwise: short lists that should hold a resource that is older than the range, the likeliest first. */
  near?(resource: { parent_id: string | null; occurred_at: Instant }): MonoRequest[];
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

export const intentsOfLink = (collection_link_id: string): MonoRequest => ({
  product: "banking",
  path: "/v1/collection_intents",
  query: { state: "all", collection_link_id },
});

const attemptsBetween = (from: Instant, to: Instant): MonoRequest => ({
  product: "breb",
  path: "/api/v1/collections/attempts",
  query: between("inserted_at", from, to),
});

// Assumed: this spelling of a range.
const between = (field: string, from: Instant, to: Instant) => ({ [`${field}[from]`]: from, [`${field}[until]`]: to });

export function listsOf({ banking, breb }: MonoAccess): MonoList[] {
  const lists: (MonoList | false | undefined)[] = [
    banking?.reconcile.includes("bank_transfers") && {
      kind: "bank_transfer",
      array: "transfers",
      requests: (from, to) => [{ product: "banking", path: "/v1/transfers", query: between("inserted_at", from, to) }],
      byId: (id) => ({ product: "banking", path: "/v1/transfers", query: { id } }),
    },
    banking?.reconcile.includes("pse") && {
      kind: "collection_intent",
      array: "collection_intents",
      requests: () => [{ product: "banking", path: "/v1/collection_intents", query: { state: "all" } }],
      isUnbounded: true,
      near: ({ parent_id }) => (parent_id ? [intentsOfLink(parent_id)] : []),
    },
    breb?.scope.includes("outgoing_transfers") && {
      kind: "outgoing_transfer",
      array: "transfers",
      requests: (from, to) => [
        { product: "breb", path: "/api/v1/outgoing_transfers", query: between("transaction_at", from, to) },
      ],
      byId: (id) => ({ product: "breb", path: `/api/v1/outgoing_transfers/${encodeURIComponent(id)}` }),
    },
    breb?.scope.includes("collections") && {
      kind: "collection_attempt",
      array: "attempts",
      requests: (from, to) => [attemptsBetween(from, to)],
      near: ({ occurred_at }) =>
        [MINUTE_MS, DAY_MS].map((before_ms) =>
          attemptsBetween(
            instantAt(Math.max(0, Date.parse(occurred_at) - before_ms)),
            instantAt(Date.parse(occurred_at) + MINUTE_MS),
          ),
        ),
    },
    banking !== undefined &&
      banking.core_accounts.length > 0 && {
        kind: "ledger_transaction",
        array: "transactions",
        requests: (from, to) =>
          banking.core_accounts.map((id) => ({
            product: "banking",
            path: `/v1/ledger/accounts/${encodeURIComponent(id)}/transactions`,
            query: between("transaction_at", from, to),
          })),
      },
  ];
  return lists.flatMap((list) => list || []);
}
