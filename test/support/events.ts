import { randomBytes } from "node:crypto";

export const newId = (prefix) => `${prefix}_${randomBytes(11).toString("hex")}`;
export const cop = (amount) => ({ amount, currency: "COP" });

/** Seconds after 10:00 on 10 March 2026 in Bogotá; a time that is already text stays as it is. */
export const at = (time) =>
  typeof time === "string" ? time : new Date(Date.UTC(2026, 2, 10, 15, 0, time)).toISOString().replace("Z", "000Z");

export const mono = (type, data) => ({ source: "mono", body: { event: { type, data }, timestamp: at(9000) } });

export const payment = (type, data, time = 0) => ({
  source: "payments",
  body: { event_id: newId("evt"), type, timestamp: at(time), data },
});
export const capture = (payment_id, amount, more = {}, time = 10) =>
  payment("payment.captured", { payment_id, amount: cop(amount), ...more }, time);
export const refund = (payment_id, refund_id, amount, more = {}, time = 20) =>
  payment("payment.refunded", { payment_id, refund_id, amount: cop(amount), ...more }, time);

export const PERSON = { name: "Example Person", document_type: "CC", document_number: "1000000009" };

const INTENT_TYPES = { approved_in_provider: "confirmed", account_credited: "credited" };
const TRANSFER_TYPES = { approved: "approved", in_progress: "fallback_routing" };

/** For each of Mono's kinds: the event's type, and the fields that name the account and the rest. */
const SHAPES = {
  collection_intent: (state, account, id) => [
    `collection_intent_${INTENT_TYPES[state] ?? state}`,
    {
      account_id: account,
      collection_link_id: `clink_${id}`,
      payer: PERSON,
      note: "Pedido",
      payment: { provider: "pse", transaction_id: "1234567" },
    },
  ],
  bank_transfer: (state, account) => [
    `bank_transfer_${TRANSFER_TYPES[state] ?? "rejected"}`,
    { batch: { id: "bat_1", account_id: account, state: "sent" }, payee: PERSON },
  ],
  outgoing_transfer: (state, account) => [`outgoing_transfer.${state}`, { tenant_account_id: account }],
  collection_attempt: (state, account) => [
    `collection.attempt_${state === "successful" ? "" : "un"}successful`,
    { tenant_account_id: account, collection_id: "bbcol_1" },
  ],
  collection: (_state, account) => ["collection.updated", { tenant_account_id: account, paid_amount: cop(1) }],
};

export function monoFact(kind, { id = newId("res"), state, account = "acc_1", amount = 1000, time = 0, ...more }) {
  const [type, fields] = SHAPES[kind](state, account, id);
  const data = {
    id,
    state,
    amount: cop(amount),
    external_id: `order-${id}`,
    inserted_at: at(0),
    updated_at: at(time),
    ...fields,
    ...more,
  };
  return mono(more.previous_state ? "bank_transfer_change_final_state" : type, data);
}

export const credited = (fields = {}) => monoFact("collection_intent", { state: "account_credited", ...fields });
export const transfer = (state, fields = {}) => monoFact("bank_transfer", { state, ...fields });

export const deposit = ({ id = newId("tx"), account = "acc_1", amount = 1000, time = 0, ...more } = {}) =>
  mono("account_credited", {
    id,
    account: { id: account },
    amount: cop(amount),
    transaction_at: at(time),
    payer: PERSON,
    ...more,
  });

export const coreMovement = (operation_type, origin, { id = newId("ltx"), amount = 1000, time = 0, ...more } = {}) =>
  mono("ledger_account_transaction_created", {
    id,
    operation_type,
    origin,
    amount: cop(amount),
    transaction_at: at(time),
    ...more,
  });

export const manual = (debited, credited, amount, effective_at = "2026-03-15", more = {}) => ({
  description: "GMF de marzo",
  effective_at,
  postings: [
    { account: debited, direction: "debit", amount: String(amount), currency: "COP" },
    { account: credited, direction: "credit", amount: String(amount), currency: "COP" },
  ],
  ...more,
});
