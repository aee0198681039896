import { z } from "zod";
import { isRecord } from "../../platform/values/json.ts";
import { moneyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { accountIdInput, label } from "../fields.ts";
import type { MonoRequest, Product } from "./client.ts";

export const COMMAND_KINDS = [
  "bank_transfer",
  "breb_transfer",
  "disbursement",
  "collection_link",
  "breb_collection",
  "card",
] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

/** What an answer says of our one item. `unclear` settles nothing: a duplicate, or a shape that we do not know. */
export type ItemAnswer =
  | {
      outcome: "accepted";
      provider_id: string;
      batch_id: string | null;
      batch_state: string | null;
      item: Record<string, unknown>;
    }
  | { outcome: "rejected" | "unclear"; reason: string };

type Params = Record<string, unknown>;

interface Operation {
  product: Product;
  path: string;
  params: z.ZodType<Params>;
  body(params: Params, external_id: string): object;
  read(json: unknown): ItemAnswer;
  /** How to find it by external id, where Mono offers that. */
  lookup?: Pick<MonoRequest, "path"> & { kind: "bank_transfer" | "outgoing_transfer" };
}

const money = moneyInput
  .refine(({ amount }) => amount <= Number.MAX_SAFE_INTEGER, { error: "must be at most 2^53-1", path: ["amount"] })
  // Mono takes a JSON number, which is exact up to that bound.
  .transform(({ amount, currency }) => ({ amount: Number(amount), currency }));

const ours = z.never({ error: "is set by Asiento; give your own name for it as the command's reference" }).optional();
const oneOnly = z.never({ error: "a command holds one item; give that item's fields in params" }).optional();
const fields = <T extends z.ZodRawShape>(shape: T) =>
  z.looseObject({ ...shape, entity_id: ours, external_id: ours, transfers: oneOnly, collections: oneOnly });

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

const exactlyOne = (first: string, second: string) =>
  z.refine<Params>(
    (params) => isGiven(params[first]) !== isGiven(params[second]),
    `needs either ${first} or ${second}`,
  );

function firstOf(json: unknown, ...arrays: string[]): unknown {
  return arrays.map((name) => (isRecord(json) && Array.isArray(json[name]) ? json[name][0] : undefined)).find(Boolean);
}

const DUPLICATE: ItemAnswer = { outcome: "unclear", reason: "Mono calls it a duplicate of an earlier request" };

function reasonOf(item: unknown): string {
  const holders = [item, firstOf(item, "errors"), isRecord(item) ? item.error : undefined];
  const names = ["declination_reason", "state_reason", "reason", "error", "error_code", "message"];
  const said = holders.flatMap((holder) => names.flatMap((name) => label(holder, name) ?? []));
  return `Mono rejected the item${said.length ? `: ${said.join("; ")}` : ""}`;
}

export function readAccepted(item: unknown, batch: unknown = isRecord(item) ? item.batch : undefined): ItemAnswer {
  const [provider_id, state] = [label(item, "id"), label(item, "state")];
  if (state === "duplicated" || label(batch, "state") === "duplicated") return DUPLICATE;
  if (!provider_id || !isRecord(item)) return { outcome: "unclear", reason: "Mono's answer names no id" };
  return { outcome: "accepted", provider_id, batch_id: label(batch, "id"), batch_state: label(batch, "state"), item };
}

function readItem(item: unknown, batch?: unknown): ItemAnswer {
  const isRefused = ["declined", "rejected", "failed"].includes(label(item, "state") ?? "");
  return isRefused ? { outcome: "rejected", reason: reasonOf(item) } : readAccepted(item, batch);
}

const readLists =
  (accepted: string[], rejected: string, duplicated: string) =>
  (json: unknown): ItemAnswer => {
    const known = firstOf(json, duplicated);
    // A known collection comes back whole. A known transfer is looked up, since it may have ended.
    if (known) return firstOf(known, "keys") ? readItem(known) : DUPLICATE;
    const refused = firstOf(json, rejected);
    return refused ? { outcome: "rejected", reason: reasonOf(refused) } : readItem(firstOf(json, ...accepted));
  };

const withExternalId = (params: Params, external_id: string) => ({ ...params, external_id });

export const OPERATIONS: Record<CommandKind, Operation> = {
  bank_transfer: {
    product: "banking",
    path: "/v1/transfers",
    params: fields({
      account_id: accountIdInput,
      amount: money,
      payee: z.looseObject({
        name: idInput,
        document_type: idInput,
        document_number: idInput,
        bank_account: z.looseObject({ bank_code: idInput, number: idInput, type: idInput }).nullish(),
      }),
    }),
    body: ({ account_id, ...item }, entity_id) => ({ account_id, transfers: [{ ...item, entity_id }] }),
    read: (json) => readItem(firstOf(json, "transfers"), json),
    lookup: { path: "/v1/transfers", kind: "bank_transfer" },
  },
  breb_transfer: {
    product: "breb",
    path: "/api/v1/outgoing_transfers",
    params: fields({
      tenant_account_id: accountIdInput,
      amount: money.nullish(),
      query: z.looseObject({ format: idInput, value: idInput }).nullish(),
      target_id: idInput.nullish(),
    })
      .check(exactlyOne("query", "target_id"))
      .refine(({ amount, target_id }) => isGiven(amount ?? target_id), {
        error: "is needed with a query",
        path: ["amount"],
      }),
    body: ({ tenant_account_id, ...item }, external_id) => ({
      tenant_account_id,
      transfers: [{ ...item, external_id }],
    }),
    read: readLists(["accepted_transfers", "transfers"], "rejected_transfers", "duplicated_transfers"),
    lookup: { path: "/api/v1/outgoing_transfers", kind: "outgoing_transfer" },
  },
  disbursement: {
    product: "banking",
    path: "/v1/core/payouts",
    params: fields({
      account_id: accountIdInput,
      method: idInput,
      target: z.looseObject({}),
      source_amount: money.nullish(),
      target_amount: money.nullish(),
    }).check(exactlyOne("source_amount", "target_amount")),
    body: withExternalId,
    read: (json) => readItem(json),
  },
  collection_link: {
    product: "banking",
    path: "/v1/collection_links",
    params: fields({
      account_id: accountIdInput,
      amount: money.nullish(),
      amount_validation: z.enum(["free", "fixed", "can_be_less", "can_be_greater"]).nullish(),
      redirect_url: z.url().nullish(),
    }),
    // Left out, it is free at Mono, and the payer types any amount.
    body: (params, external_id) => ({
      ...params,
      amount_validation: params.amount_validation ?? (params.amount ? "fixed" : undefined),
      external_id,
    }),
    read: (json) => readItem(json),
  },
  breb_collection: {
    product: "breb",
    path: "/api/v1/collections",
    params: fields({ tenant_account_id: accountIdInput, usage_mode: idInput }),
    body: ({ tenant_account_id, ...item }, external_id) => ({
      tenant_account_id,
      collections: [{ ...item, external_id }],
    }),
    read: readLists(["created"], "rejected", "duplicated"),
  },
  card: {
    product: "banking",
    path: "/v1/ledger/cards",
    params: fields({
      account_id: accountIdInput,
      configuration_group_id: idInput,
      cardholder: z.looseObject({}).nullish(),
      cardholder_id: idInput.nullish(),
    }).check(exactlyOne("cardholder", "cardholder_id")),
    // Mono's cards have no external id: the key alone guards them.
    body: (params) => params,
    read: (json) => readItem(json),
  },
};

export function moneyOf(params: Params): z.infer<typeof moneyInput> | undefined {
  return moneyInput.safeParse(params.amount ?? params.source_amount ?? params.target_amount).data;
}

export const externalIdOf = (row: unknown): string | null => label(row, "entity_id") ?? label(row, "external_id");

/** What a command's stored body asks for: the account, and the bounds on what is paid. */
export function askedBy({ body, amount }: { body: string; amount: bigint | null }): {
  account_id: string | null;
  least: bigint;
  most: bigint | null;
} {
  const json: unknown = JSON.parse(body);
  const validation = label(json, "amount_validation") ?? "fixed";
  return {
    account_id: label(json, "tenant_account_id") ?? label(json, "account_id"),
    least: validation === "fixed" || validation === "can_be_greater" ? (amount ?? 0n) : 0n,
    most: validation === "fixed" || validation === "can_be_less" ? amount : null,
  };
}

const PERSONAL =
  /^(target|query|cardholder|bank_account|(expected_)?(payee|payer|creditor|debtor)s?)$|document|(full|first|last|payer|payee)_name|email|phone/;

/** An answer without the people whom it is about, at any depth, since any token with the scope `read` sees it. */
export function withoutPeople(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPeople);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => (PERSONAL.test(name) ? [] : [[name, withoutPeople(inner)]])),
  );
}
