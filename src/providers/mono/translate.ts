import { z } from "zod";
import type { Fact } from "../../lifecycle/resource.ts";
import { EPOCH, type Instant, instantInput } from "../../platform/values/instant.ts";
import { isRecord } from "../../platform/values/json.ts";
import { coded } from "../../platform/values/message.ts";
import { moneyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { accountIdInput, fact, inner, label, movesNoMoney, reading, stateInput, unknownType } from "../fields.ts";
import { lacksText, openJson } from "../json-body.ts";
import { translatePayment } from "../payment-events.ts";
import type { BATCH_STATES, Envelope, Opened, Translation } from "../provider.ts";
import { MONO_KINDS } from "./kinds.ts";
import { say } from "./messages.ts";

// Each "Assumed" here is listed in docs/mono.md, to be confirmed in Mono's sandbox.

const { lifecycles } = MONO_KINDS;

const moving = z.object({ id: idInput, amount: moneyInput, updated_at: instantInput });
const optionalId = idInput.nullish();
const optionalAccount = accountIdInput.nullish();

/** What every resource of Mono's may say about who it is with and what the user calls it. */
function described(
  data: { id: string; amount?: z.infer<typeof moneyInput> },
  raw: unknown,
  person = inner(raw, "payer"),
) {
  const external_id = label(raw, "external_id");
  const entity_id = label(raw, "entity_id");
  return {
    id: data.id,
    amount: data.amount?.amount,
    currency: data.amount?.currency,
    is_correction: label(raw, "previous_state") !== null,
    external_id: external_id ?? entity_id,
    reference: label(raw, "reference") ?? (external_id === null ? null : entity_id),
    counterparty_name: label(person, "name") ?? label(person, "full_name"),
    counterparty_document: label(person, "document_number"),
  };
}

const bankTransfer = reading(
  moving.extend({
    state: stateInput(lifecycles.bank_transfer),
    batch: z.object({ account_id: optionalAccount }).nullish(),
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.bank_transfer,
      state: data.state,
      occurred_at: data.updated_at,
      account_id: data.batch?.account_id,
      ...described(data, raw, inner(raw, "payee") ?? null),
    }),
  ],
);

// Assumed: collection_intent_confirmed carries the state approved_in_provider.
const collectionIntent = reading(
  moving.extend({
    state: stateInput(lifecycles.collection_intent),
    account_id: optionalAccount,
    collection_link_id: optionalId,
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.collection_intent,
      state: data.state,
      occurred_at: data.updated_at,
      account_id: data.account_id,
      parent_id: data.collection_link_id,
      ...described(data, raw),
    }),
  ],
);

const deposit = reading(
  z.object({
    id: idInput,
    amount: moneyInput,
    transaction_at: instantInput,
    account: z.object({ id: optionalAccount }).nullish(),
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.deposit,
      state: "credited",
      occurred_at: data.transaction_at,
      account_id: data.account?.id,
      description: label(raw, "description"),
      ...described(data, raw),
    }),
  ],
);

// Assumed: data is the REST resource.
const outgoingTransfer = reading(
  moving.extend({ state: stateInput(lifecycles.outgoing_transfer), tenant_account_id: optionalAccount }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.outgoing_transfer,
      state: data.state,
      occurred_at: data.updated_at,
      account_id: data.tenant_account_id,
      ...described(data, raw, inner(inner(raw, "target"), "creditor") ?? inner(raw, "payee") ?? null),
    }),
  ],
);

// Assumed: data is the attempt. A collection's amounts are running totals, and would post the same money twice.
const collectionAttempt = reading(
  moving.extend({
    id: idInput.refine((id) => !id.startsWith("bbcol_"), coded(say.collection_for_attempt())),
    state: stateInput(lifecycles.collection_attempt),
    tenant_account_id: optionalAccount,
    collection_id: optionalId,
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.collection_attempt,
      state: data.state,
      occurred_at: data.updated_at,
      account_id: data.tenant_account_id,
      parent_id: data.collection_id,
      ...described(data, raw),
    }),
  ],
);

const collection = reading(
  z.object({
    id: idInput,
    state: stateInput(lifecycles.collection),
    updated_at: instantInput,
    tenant_account_id: optionalAccount,
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.collection,
      state: data.state,
      occurred_at: data.updated_at,
      account_id: data.tenant_account_id,
      ...described(data, raw),
    }),
  ],
);

function purposeOf(origin: string | null): Fact["purpose"] {
  if (origin?.startsWith("card_")) return "card";
  return origin === "fee" || origin === "payout" ? origin : null;
}

const ledgerTransaction = reading(
  z.object({
    id: idInput,
    amount: moneyInput,
    operation_type: stateInput(lifecycles.ledger_transaction),
    transaction_at: instantInput,
    account_id: optionalAccount,
  }),
  (data, raw) => [
    fact({
      lifecycle: lifecycles.ledger_transaction,
      state: data.operation_type,
      occurred_at: data.transaction_at,
      account_id: data.account_id,
      parent_id: label(raw, "id_in_origin"),
      purpose: purposeOf(label(raw, "origin")),
      ...described(data, raw),
    }),
  ],
);

const cardTransactionAt = reading(
  z.object({ id: idInput, type: stateInput(lifecycles.card_transaction) }),
  (data, raw, occurred_at: Instant) => [
    fact({
      lifecycle: lifecycles.card_transaction,
      state: data.type,
      occurred_at,
      parent_id: label(raw, "original_transaction_id"),
      ...described(data, raw),
    }),
  ],
);

// Assumed: the same purchase also fires a ledger transaction, and that one posts.
function cardTransaction({ data, timestamp }: Envelope): Translation {
  const times = [label(data, "updated_at"), label(data, "transaction_at"), timestamp];
  const occurred_at = times.map((time) => instantInput.safeParse(time).data).find(Boolean) ?? EPOCH;
  return cardTransactionAt(data, occurred_at);
}

const ofData = (read: (data: unknown) => Translation) => (envelope: Envelope) => read(envelope.data);

function inBatch({ data }: Envelope): Translation {
  return Object.assign(bankTransfer(data), { batch: { id: label(inner(data, "batch"), "id") } });
}

const batchIn =
  (state: (typeof BATCH_STATES)[number]) =>
  (envelope: Envelope): Translation => ({
    ...movesNoMoney(envelope),
    batch: { id: label(envelope.data, "id"), state },
  });

/** The first match wins. */
const TYPES: [RegExp, (envelope: Envelope) => Translation][] = [
  [/^collection_intent_/, ofData(collectionIntent)],
  [/^bank_transfer_/, inBatch],
  [/^batch_authorization_requested$/, batchIn("awaiting_code")],
  [/^batch_sent$/, batchIn("sent")],
  [/^batch_canceled$/, batchIn("canceled")],
  [/^batch_duplicated$/, batchIn("duplicated")],
  [/^account_credited$/, ofData(deposit)],
  [/^outgoing_transfer\./, ofData(outgoingTransfer)],
  [/^collection\.attempt_/, ofData(collectionAttempt)],
  [/^collection\./, ofData(collection)],
  [/^ledger_account_transaction_created$/, ofData(ledgerTransaction)],
  [/^card_transaction$/, cardTransaction],
  [/^(card_token_otp|plastic_card_activation)$/, movesNoMoney],
];

/** The envelope's timestamp is no part of the content, since it may change between retries. */
export const openMono = (body: Uint8Array): Opened =>
  openJson(
    body,
    ({ event, timestamp }) =>
      isRecord(event) && typeof event.type === "string"
        ? { type: event.type, data: event.data, timestamp, content: event }
        : lacksText("event.type"),
    "event_id",
  );

export function translateMono(envelope: Envelope): Translation {
  const { type, data, timestamp } = envelope;
  const known = TYPES.find(([pattern]) => pattern.test(type));
  if (known) return known[1](envelope);
  const updatedAt = inner(data, "updated_at");
  const time = updatedAt ? { field: "data.updated_at", value: updatedAt } : { field: "timestamp", value: timestamp };
  return translatePayment(type, data, time) ?? unknownType(type);
}
