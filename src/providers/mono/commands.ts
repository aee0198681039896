import { z } from "zod";
import { isSuccess, jsonOf } from "../../platform/calls/call.ts";
import { coded } from "../../platform/values/message.ts";
import { moneyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import type { CommandKind, ItemAnswer, Params } from "../api.ts";
import { accountIdInput, inner, label, urlIn } from "../fields.ts";
import type { CheckoutParams, Money } from "../gateway-commands.ts";
import { accepted, acceptedLink, checkoutInput, pesosInput } from "../gateway-commands.ts";
import { firstOf, readItem, readLists, withoutPeople } from "./answers.ts";
import { BANK_BATCHING, BREB_BATCHING } from "./batching.ts";
import { describeFailure, requestIdOf } from "./client.ts";
import { MONO_KINDS } from "./kinds.ts";
import { say } from "./messages.ts";
import { outcomeOfCollection, outcomeOfPayout } from "./outcomes.ts";
import type { ListedKind } from "./rows.ts";

export type MonoKind =
  | "bank_transfer"
  | "breb_transfer"
  | "disbursement"
  | "collection_link"
  | "breb_collection"
  | "checkout"
  | "breb_checkout"
  | "card";

interface MonoCommand extends CommandKind {
  path: string;
  /** What a GET of the same path lists, by which it can be looked up. */
  listed_as?: ListedKind;
}

const money = moneyInput
  .refine(({ amount }) => amount <= Number.MAX_SAFE_INTEGER, {
    error: coded(say.amount_too_large_for_mono()),
    path: ["amount"],
  })
  // Mono takes a JSON number, which is exact up to that bound.
  .transform(({ amount, currency }) => ({ amount: Number(amount), currency }));

const ours = z.never({ error: coded(say.set_by_asiento()) }).optional();
const oneOnly = z.never({ error: coded(say.one_item_only()) }).optional();
const fields = <T extends z.ZodRawShape>(shape: T) =>
  z.looseObject({ ...shape, entity_id: ours, external_id: ours, transfers: oneOnly, collections: oneOnly });

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

const exactlyOne = (first: string, second: string) =>
  z.refine<Params>(
    (params) => isGiven(params[first]) !== isGiven(params[second]),
    coded(say.needs_one_of({ first, second })),
  );

const askedBy: CommandKind["askedBy"] = ({ body, amount }) => {
  const json: unknown = JSON.parse(body);
  const validation = label(json, "amount_validation") ?? "fixed";
  return {
    account_id: label(json, "tenant_account_id") ?? label(json, "account_id"),
    least: validation === "fixed" || validation === "can_be_greater" ? (amount ?? 0n) : 0n,
    most: validation === "fixed" || validation === "can_be_less" ? amount : null,
  };
};

const COMMON = {
  repeating: { by: "key", lifetime_ms: 24 * 3_600_000 } as const,
  amountOf: (params: Params) => moneyInput.safeParse(params.amount).data,
  askedBy,
  describeFailure,
  requestIdOf,
  withoutPeople,
};
const BANKING = { ...COMMON, channel: "banking", replaysAnswers: true, renewsToken: false };
// Bre-B may ignore the key, and then reject a target because an earlier attempt used it.
const BREB = { ...COMMON, channel: "breb", replaysAnswers: false, renewsToken: true };

const PAYS: Pick<CommandKind, "sendsMoney" | "outcomeOf"> = {
  sendsMoney: true,
  outcomeOf: (resources, { amount }, batchState) => outcomeOfPayout(resources, amount, batchState),
};
const COLLECTS: typeof PAYS = {
  sendsMoney: false,
  outcomeOf: (resources, command) => outcomeOfCollection(resources, askedBy(command).least),
};

const linking =
  (links: Record<string, "id" | "parent_id">): CommandKind["linkOf"] =>
  ({ kind }) =>
    links[kind];

const readCollection = readLists(["created"], "rejected", "duplicated");

const keyOf = (collection: unknown): string | null => label(firstOf(collection, "keys"), "value");

/** A collection cannot be paid before it has its key. The same request brings it again, as it then stands. */
export function readBrebCheckout(said: ItemAnswer): ItemAnswer {
  if (said.outcome !== "accepted") return said;
  const key = keyOf(said.item);
  return key ? accepted(said.provider_id, { key }) : { outcome: "unclear", reason: say.collection_without_key() };
}

export const readPseCheckout = (json: unknown): ItemAnswer => acceptedLink(label(json, "id"), urlIn(json, "link"));

const inCents = ({ amount, currency }: Money) => ({ amount: Number(amount), currency });

const CHECKOUT = {
  ...COLLECTS,
  spanish: "enlace de pago",
  collects: true,
  canLookUp: true,
  amountOf: ({ amount }: Params) => amount as Money,
};

export const MONO_COMMANDS: Record<MonoKind, MonoCommand> = {
  bank_transfer: {
    ...BANKING,
    ...PAYS,
    spanish: "transferencia",
    movementOf(body) {
      const payee = inner(firstOf(body, "transfers"), "payee");
      return {
        lifecycle: MONO_KINDS.lifecycles.bank_transfer,
        state: "approved",
        counterparty_name: label(payee, "name"),
        counterparty_document: label(payee, "document_number"),
      };
    },
    refunds: "any_receipt",
    canLookUp: true,
    batching: BANK_BATCHING,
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
    body({ account_id, ...item }, { id: entity_id }) {
      // Turbo reaches only people at some banks, and Mono tries another rail only if it is given one.
      const fallback_routing = item.fallback_routing ?? (item.routing === "turbo" ? ["ach"] : undefined);
      return { account_id, transfers: [{ ...item, fallback_routing, entity_id }] };
    },
    read: (json) => readItem(firstOf(json, "transfers"), json),
    listed_as: "bank_transfer",
    linkOf: linking({ bank_transfer: "id" }),
  },
  breb_transfer: {
    ...BREB,
    ...PAYS,
    spanish: "transferencia Bre-B",
    movementOf: () => ({ lifecycle: MONO_KINDS.lifecycles.outgoing_transfer, state: "successful" }),
    refunds: "any_receipt",
    canLookUp: true,
    batching: BREB_BATCHING,
    path: "/api/v1/outgoing_transfers",
    params: fields({
      tenant_account_id: accountIdInput,
      amount: money.nullish(),
      query: z.looseObject({ format: idInput, value: idInput }).nullish(),
      target_id: idInput.nullish(),
    })
      .check(exactlyOne("query", "target_id"))
      .refine(({ amount, target_id }) => isGiven(amount ?? target_id), {
        error: coded(say.needed_with_query()),
        path: ["amount"],
      }),
    body: ({ tenant_account_id, ...item }, { id: external_id }) => ({
      tenant_account_id,
      transfers: [{ ...item, external_id }],
    }),
    read: readLists(["accepted_transfers", "transfers"], "rejected_transfers", "duplicated_transfers"),
    listed_as: "outgoing_transfer",
    linkOf: linking({ outgoing_transfer: "id" }),
  },
  disbursement: {
    ...BANKING,
    ...PAYS,
    spanish: "desembolso",
    movementOf: () => ({ lifecycle: MONO_KINDS.lifecycles.ledger_transaction, state: "debit", purpose: "payout" }),
    isLooselyLinked: true,
    amountOf: (params) => moneyInput.safeParse(params.source_amount ?? params.target_amount).data,
    path: "/v1/core/payouts",
    params: fields({
      account_id: accountIdInput,
      method: idInput,
      target: z.looseObject({}),
      amount: z
        .never({ error: coded(say.needs_one_of({ first: "source_amount", second: "target_amount" })) })
        .optional(),
      source_amount: money.nullish(),
      target_amount: money.nullish(),
    }).check(exactlyOne("source_amount", "target_amount")),
    body: (params, { id: external_id }) => ({ ...params, external_id }),
    read: (json) => readItem(json),
    // Assumed: a payout's ledger transaction names it in id_in_origin. A fee may too, and says nothing of its fate.
    linkOf: ({ kind, purpose, parent_id }) =>
      kind === "ledger_transaction" && purpose === "payout" && parent_id ? "parent_id" : undefined,
  },
  collection_link: {
    ...BANKING,
    ...COLLECTS,
    spanish: "enlace de pago",
    collects: true,
    path: "/v1/collection_links",
    params: fields({
      account_id: accountIdInput,
      amount: money.nullish(),
      amount_validation: z.enum(["free", "fixed", "can_be_less", "can_be_greater"]).nullish(),
      redirect_url: z.url().nullish(),
    }),
    // Left out, it is free at Mono, and the payer types any amount.
    body: (params, { id: external_id }) => ({
      ...params,
      amount_validation: params.amount_validation ?? (params.amount ? "fixed" : undefined),
      external_id,
    }),
    read: (json) => readItem(json),
    linkOf: linking({ collection_intent: "parent_id" }),
  },
  breb_collection: {
    ...BREB,
    ...COLLECTS,
    spanish: "recaudo Bre-B",
    collects: true,
    path: "/api/v1/collections",
    params: fields({ tenant_account_id: accountIdInput, usage_mode: idInput }),
    body: ({ tenant_account_id, ...item }, { id: external_id }) => ({
      tenant_account_id,
      collections: [{ ...item, external_id }],
    }),
    read: readCollection,
    linkOf: linking({ collection: "id", collection_attempt: "parent_id" }),
  },
  checkout: {
    ...BANKING,
    ...CHECKOUT,
    link: {},
    variantFor: (params) => ("tenant_account_id" in params ? "breb_checkout" : undefined),
    path: "/v1/collection_links",
    params: checkoutInput.extend({ amount: pesosInput, account_id: accountIdInput }),
    body({ account_id, ...params }, { id }) {
      const { amount, expires_at, return_url } = params as CheckoutParams;
      return {
        account_id,
        amount: inCents(amount),
        amount_validation: "fixed",
        external_id: id,
        expires_at,
        redirect_url: return_url,
      };
    },
    read: readPseCheckout,
    linkOf: linking({ collection_intent: "parent_id" }),
  },
  breb_checkout: {
    ...BREB,
    ...CHECKOUT,
    shownAs: "checkout",
    link: { isSingleUse: true, page: (answer) => ({ key: label(answer, "key") ?? "" }) },
    isRetried: (answer) =>
      isSuccess(answer) ? readBrebCheckout(readCollection(jsonOf(answer))).outcome === "unclear" : undefined,
    path: "/api/v1/collections",
    params: checkoutInput.extend({ amount: pesosInput, tenant_account_id: accountIdInput }),
    body({ tenant_account_id, ...params }, { id }) {
      const { amount, expires_at } = params as CheckoutParams;
      const bounds = { total_minimum_amount: inCents(amount), total_maximum_amount: inCents(amount) };
      return { tenant_account_id, collections: [{ external_id: id, usage_mode: "single_use", expires_at, ...bounds }] };
    },
    read: (json) => readBrebCheckout(readCollection(json)),
    linkOf: linking({ collection: "id", collection_attempt: "parent_id" }),
  },
  card: {
    ...BANKING,
    ...COLLECTS,
    spanish: "tarjeta",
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
    linkOf: linking({}),
  },
};
