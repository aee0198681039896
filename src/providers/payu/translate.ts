// A sale is known by our reference, since that is the only id that PayU signs.

import { z } from "zod";
import { instantAt } from "../../platform/values/clock.ts";
import { sha256 } from "../../platform/values/json.ts";
import { listInput } from "../../platform/values/list.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { labelsOfReference } from "../command-ids.ts";
import { label, reading } from "../fields.ts";
import { amountAt, bogotaTimeInput, flatFieldsOf, majorUnitsInput, minorUnitsOf } from "../flat-body.ts";
import { MAX_PARTS, paymentIn, refundIn, sale, stateAmong } from "../gateway.ts";
import { say } from "../messages.ts";
import type { Envelope, Opened, SourceSettings, Translation } from "../provider.ts";
import { SANDBOX_KEY, signedValueOf } from "./signature.ts";

const isTest = (fields: unknown): boolean => /^(1|true)$/i.test(label(fields, "test") ?? "");

const noticeInput = z.object({
  reference_sale: idInput,
  value: z.string(),
  currency: currencyInput,
  state_pol: stateAmong({ 4: "captured", 5: "failed", 6: "failed" }),
  transaction_date: bogotaTimeInput,
});

const readNotice = reading(
  noticeInput,
  ({ reference_sale: id, value, currency, state_pol, transaction_date: occurred_at }, raw) => {
    const amount = amountAt("value", value, currency);
    if (typeof amount !== "bigint") return amount;
    const fields = {
      id,
      amount,
      currency,
      occurred_at,
      ...labelsOfReference(id),
      purpose: null,
      counterparty_name: label(raw, "cc_holder"),
      counterparty_document: label(raw, "pse_reference3"),
    };
    return state_pol === "captured" ? sale(fields) : paymentIn(state_pol, fields);
  },
);

const valuesInput = z
  .object({ TX_VALUE: z.object({ value: majorUnitsInput, currency: currencyInput }).optional() })
  .nullish();
const millisecondsInput = z.int().min(0).max(32_503_679_999_000).transform(instantAt);

const transactionInput = z.object({
  id: idInput,
  type: z.string(),
  additionalValues: valuesInput,
  transactionResponse: z.object({ state: z.string(), operationDate: millisecondsInput.nullish() }),
});

export const orderInput = z.object({
  id: z.int(),
  referenceCode: idInput,
  isTest: z.boolean(),
  creationDate: millisecondsInput,
  additionalValues: valuesInput,
  buyer: z.object({ fullName: z.string().nullish(), dniNumber: z.string().nullish() }).nullish(),
  transactions: listInput(z.array(transactionInput), MAX_PARTS),
});
export type Order = z.infer<typeof orderInput>;
type Transaction = Order["transactions"][number];

export const approvalOf = ({ transactions }: Order): Transaction | undefined =>
  transactions.find(
    ({ type, transactionResponse }) =>
      /^(AUTHORIZATION_AND_)?CAPTURE$/.test(type) && transactionResponse.state === "APPROVED",
  );

/** An order shows a refund only once PayU has decided it. */
export const refundsOf = ({ transactions }: Order): Transaction[] =>
  transactions.filter(
    ({ type, transactionResponse }) =>
      /^(PARTIAL_REFUND|REFUND|VOID)$/.test(type) && /^(APPROVED|DECLINED)$/.test(transactionResponse.state),
  );

/** A transaction's own amount, or else its order's. */
export function moneyIn(
  order: Order,
  transaction: Transaction | undefined,
): { amount: bigint | undefined; currency: string } {
  const { value = "", currency = "COP" } =
    transaction?.additionalValues?.TX_VALUE ?? order.additionalValues?.TX_VALUE ?? {};
  return { amount: minorUnitsOf(value, currency), currency };
}

/** The order that counts, of those that have one reference: a real one before a test, then a paid one, then the oldest. */
export const firstOf = (orders: readonly Order[]): Order | undefined =>
  orders.toSorted(
    (a, b) => Number(a.isTest) - Number(b.isTest) || Number(!approvalOf(a)) - Number(!approvalOf(b)) || a.id - b.id,
  )[0];

const readOrders = reading(z.object({ orders: listInput(z.array(orderInput).min(1), MAX_PARTS) }), ({ orders }) => {
  const order = firstOf(orders) as Order;
  const { referenceCode: id, buyer } = order;
  const approval = approvalOf(order);
  const timeOf = (transaction: Transaction | undefined) =>
    transaction?.transactionResponse.operationDate ?? order.creationDate;
  const refunds = refundsOf(order);
  if (![approval, ...refunds].every((each) => moneyIn(order, each).amount))
    return { outcome: "invalid", reason: say.amount_unreadable({ field: "TX_VALUE" }) };
  const fields = {
    id,
    ...moneyIn(order, approval),
    occurred_at: timeOf(approval ?? order.transactions.at(-1)),
    is_correction: true,
    ...labelsOfReference(id),
    purpose: null,
    counterparty_name: label(buyer, "fullName"),
    counterparty_document: label(buyer, "dniNumber"),
  };
  const isOver =
    order.transactions.length > 0 &&
    order.transactions.every(({ transactionResponse }) => /^(DECLINED|ERROR|EXPIRED)$/.test(transactionResponse.state));
  const parts = refunds.map((refund) => ({
    facts: refundIn(refund.transactionResponse.state === "APPROVED" ? "succeeded" : "failed", id, {
      id: refund.id,
      ...moneyIn(order, refund),
      occurred_at: timeOf(refund),
    }),
  }));
  const paid = orders.filter((each) => each.isTest === order.isTest && approvalOf(each));
  return {
    outcome: "facts",
    facts: approval ? sale(fields) : paymentIn(isOver ? "failed" : "created", fields),
    parts,
    mode: order.isTest ? "test" : "live",
    warning:
      paid.length > 1 ? say.reference_paid_twice({ id, orders: paid.map((each) => each.id).join(", ") }) : undefined,
  };
});

/**
 * Whoever has paid holds a valid signature, and can send it again under any transaction's id. So all approvals of one
 * reference are one event, and another id is a conflict for a person.
 */
export function openPayu(body: Uint8Array): Opened {
  const fields = flatFieldsOf(body);
  if (!fields) return { problem: say.body_not_form() };
  const { reference_sale, transaction_id, state_pol, value = "", currency } = fields;
  const signed = [reference_sale ?? null, state_pol ?? null, isTest(fields)];
  const envelope = {
    type: `transaction.${state_pol}`,
    data: fields,
    timestamp: null,
    content: [...signed, transaction_id ?? null, signedValueOf(value), currency ?? null],
  };
  return state_pol === "4" ? { event_id: sha256(JSON.stringify(signed)), envelope } : { envelope };
}

export function translatePayu({ data, is_answer }: Envelope, { secrets, api }: SourceSettings): Translation {
  const isSandbox = secrets.includes(SANDBOX_KEY);
  if (is_answer) return { ...readOrders(data), ...(isSandbox && { mode: "test" }) };
  const notice = readNotice(data);
  const mode = isSandbox || isTest(data) ? "test" : "live";
  // The test flag and the date are not signed, so where PayU can be asked, its answer is what counts.
  if (!api?.channels.includes("api") || notice.outcome !== "facts" || notice.facts[0].kind !== "capture")
    return { ...notice, mode };
  const { id } = notice.facts[0];
  return { outcome: "ignored", reason: say.notice_is_fetched({ id }), fetch: { id }, mode };
}
