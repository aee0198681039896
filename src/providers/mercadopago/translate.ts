import { z } from "zod";
import { instantInput } from "../../platform/values/instant.ts";
import { listInput } from "../../platform/values/list.ts";
import { coded } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { idInput, storable } from "../../platform/values/text.ts";
import { labelsOfReference } from "../command-ids.ts";
import { fact, inner, invalid, label, reading, unknownType } from "../fields.ts";
import { majorUnitsInput, minorUnitsOf } from "../flat-body.ts";
import { chargebackIn, MAX_PARTS, paymentIn, refundIn, sale, stateAmong } from "../gateway.ts";
import { lacksText, openJson } from "../json-body.ts";
import { say as sayOfAny } from "../messages.ts";
import { idIn } from "../pages.ts";
import { type Envelope, MODES, type Opened, type Part, type Translation } from "../provider.ts";
import { CLEARING } from "../settlement.ts";
import { MERCADOPAGO_KINDS } from "./kinds.ts";
import { say } from "./messages.ts";

/** The last three follow an approval. An answer shows only the present, so each has the sale in it too. */
const STATES = {
  pending: "created",
  in_process: "created",
  authorized: "authorized",
  rejected: "failed",
  cancelled: "canceled",
  approved: "captured",
  in_mediation: "captured",
  refunded: "captured",
  charged_back: "captured",
};
const REFUND_STATES = {
  in_process: "pending",
  authorized: "pending",
  approved: "succeeded",
  rejected: "failed",
  cancelled: "failed",
};
const DISPUTE_STATES: Partial<Record<string, string>> = { in_mediation: "inquiry", charged_back: "opened" };

/** Transfers and top-ups are payments too. */
const SALES = ["regular_payment", "recurring_payment", "pos_payment"];

const id = z.union([
  z.int().transform(String),
  idInput,
  z.object({ $digits: idInput }).transform(({ $digits }) => $digits),
]);

const paymentInput = z
  .object({
    id,
    status: stateAmong(STATES),
    operation_type: z.string(),
    currency_id: currencyInput,
    transaction_amount: majorUnitsInput,
    transaction_amount_refunded: majorUnitsInput.nullish(),
    shipping_amount: majorUnitsInput.nullish(),
    date_created: instantInput,
    date_approved: instantInput.nullish(),
    date_last_updated: instantInput.nullish(),
    refunds: listInput(
      z.array(z.object({ id, amount: majorUnitsInput, status: stateAmong(REFUND_STATES), date_created: instantInput })),
      MAX_PARTS,
    ).nullish(),
  })
  .transform((payment, context) => {
    function amountAt(text: string, ...path: (string | number)[]): bigint {
      const amount = minorUnitsOf(text, payment.currency_id);
      if (!amount) context.addIssue({ code: "custom", path, message: coded(say.major_units_expected()) });
      return amount ?? 0n;
    }
    return {
      ...payment,
      amount: amountAt(payment.transaction_amount, "transaction_amount"),
      shipping: Number(payment.shipping_amount) ? amountAt(payment.shipping_amount ?? "", "shipping_amount") : 0n,
      refunds: (payment.refunds ?? []).map((refund, index) => ({
        ...refund,
        amount: amountAt(refund.amount, "refunds", index, "amount"),
      })),
    };
  });

const payment = reading(paymentInput, (data, raw) => {
  const { id, amount, currency_id: currency, status, date_created, date_approved } = data;
  const changed_at = data.date_last_updated ?? date_created;
  const payer = inner(raw, "payer");
  const fields = {
    id,
    amount,
    currency,
    ...labelsOfReference(label(raw, "external_reference")),
    counterparty_name: [label(payer, "first_name"), label(payer, "last_name")].filter(Boolean).join(" ") || null,
    counterparty_document: label(inner(payer, "identification"), "number"),
  };
  if (!SALES.includes(data.operation_type)) {
    if (status !== "captured") return { outcome: "ignored", reason: sayOfAny.moves_no_money({ type: id }) };
    const isTopUp = data.operation_type === "account_fund";
    const lifecycle = MERCADOPAGO_KINDS.lifecycles[isTopUp ? "top_up" : "receipt"];
    const occurred_at = date_approved ?? date_created;
    return {
      outcome: "facts",
      facts: [fact({ ...fields, lifecycle, state: "received", occurred_at, account_id: CLEARING })],
      warning: say.no_sale({ id, operation: storable(data.operation_type, 60), account: lifecycle.account }),
    };
  }
  if (status !== "captured") return paymentIn(status, { ...fields, occurred_at: changed_at });
  if (!date_approved) return { outcome: "invalid", reason: lacksText("data.date_approved") };
  const parts: Part[] = data.refunds.map((refund) => ({
    facts: refundIn(refund.status, id, {
      id: refund.id,
      amount: refund.amount,
      currency,
      occurred_at: refund.status === "failed" ? changed_at : refund.date_created,
    }),
  }));
  // The buyer pays it on top of the amount.
  if (data.shipping) {
    const [capture, whole] = sale({ ...fields, occurred_at: date_approved }, data.shipping);
    parts.unshift({ facts: [{ ...capture, id: `${id}-shipping` }, ...(whole ? [whole] : [])] });
  }
  const disputed = DISPUTE_STATES[label(raw, "status") ?? ""];
  if (disputed)
    parts.push({
      facts: chargebackIn(disputed, id, { id, amount, currency, occurred_at: changed_at }),
      warning: disputed === "opened" ? say.charged_back({ id }) : undefined,
    });
  const refunded = minorUnitsOf(data.transaction_amount_refunded ?? "0", currency) ?? 0n;
  const listed = data.refunds.reduce((sum, refund) => sum + (refund.status === "failed" ? 0n : refund.amount), 0n);
  return {
    outcome: "facts",
    facts: sale({ ...fields, occurred_at: date_approved }),
    parts,
    fetch: refunded > listed ? { id, refunded, as_of: changed_at } : undefined,
  };
});

export const openMercadoPago = (body: Uint8Array): Opened =>
  openJson(body, (json) => {
    const type = label(json, "type") ?? label(json, "topic");
    return type ? { type, data: json.data, timestamp: json.date_created, content: json } : lacksText("type");
  });

function translateNotice({ type, data }: Envelope): Translation {
  const isChargeback = type.includes("chargeback");
  if (type !== "payment" && !isChargeback) return unknownType(type);
  const field = isChargeback ? "payment_id" : "id";
  const subject = id.safeParse(inner(data, field));
  if (!subject.success) return invalid(subject.error, `data.${field}`);
  return { outcome: "ignored", reason: sayOfAny.will_be_fetched({ id: subject.data }), fetch: { id: subject.data } };
}

function translateAnswer({ data }: Envelope): Translation {
  const row = inner(data, "payment");
  const collector = idIn(row, "collector_id") ?? idIn(inner(row, "collector"), "id");
  const user = idIn(data, "user_id");
  if (user && collector && collector !== user)
    return { outcome: "ignored", reason: say.paid_to_another({ id: idIn(row, "id") }) };
  if (label(row, "operation_type") === "card_validation")
    return { outcome: "ignored", reason: sayOfAny.moves_no_money({ type: "card_validation" }) };
  return payment(row);
}

export function translateMercadoPago(envelope: Envelope): Translation {
  const isLive = inner(envelope.is_answer ? inner(envelope.data, "payment") : envelope.content, "live_mode");
  const mode = typeof isLive === "boolean" ? MODES[Number(!isLive)] : undefined;
  return { ...(envelope.is_answer ? translateAnswer : translateNotice)(envelope), mode };
}
