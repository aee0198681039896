import { z } from "zod";
import { instantAt } from "../../platform/values/clock.ts";
import { type Instant, instantInput } from "../../platform/values/instant.ts";
import { coded } from "../../platform/values/message.ts";
import { amountInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { labelsOfReference } from "../command-ids.ts";
import { inner, invalid, label, reading, unknownType } from "../fields.ts";
import { paymentIn, refundIn, sale, stateAmong } from "../gateway.ts";
import { lacksText, openJson } from "../json-body.ts";
import { say as sayOfAny } from "../messages.ts";
import type { Envelope, Opened, SourceSettings, Translation } from "../provider.ts";
import { say } from "./messages.ts";
import { isVouchedFor } from "./signature.ts";

const STATES = { PENDING: "created", DECLINED: "failed", ERROR: "failed", APPROVED: "captured", VOIDED: "voided" };

/** The checksum covers no date but the event's own, so one that is further from it than this is not believed. */
const BELIEVED_WITHIN_MS = 2 * 86_400_000;

const time = instantInput.nullish().catch(null);

const transaction = reading(
  z.object({
    transaction: z.object({
      id: idInput,
      status: stateAmong(STATES),
      amount_in_cents: amountInput,
      currency: z.literal("COP", { error: coded(say.only_pesos()) }),
      created_at: time,
      finalized_at: time,
    }),
  }),
  (
    { transaction: { id, status, amount_in_cents: amount, currency, ...times } },
    raw,
    signed_at: Instant | undefined,
  ) => {
    const own = times.finalized_at ?? times.created_at;
    const isBelieved =
      own &&
      (!signed_at || (status !== "voided" && Math.abs(Date.parse(own) - Date.parse(signed_at)) <= BELIEVED_WITHIN_MS));
    const occurred_at = isBelieved ? own : signed_at;
    if (!occurred_at) return { outcome: "invalid", reason: lacksText("data.transaction.created_at") };
    const row = inner(raw, "transaction");
    const payer = inner(row, "customer_data");
    const fields = {
      id,
      amount,
      currency,
      occurred_at,
      // What the API says outranks the labels of a webhook, which are not signed.
      is_correction: !signed_at,
      ...labelsOfReference(label(row, "reference")),
      counterparty_name: label(payer, "full_name"),
      counterparty_document: label(payer, "legal_id"),
    };
    return status === "captured" ? sale(fields) : paymentIn(status, fields);
  },
);

const refund = reading(
  z.object({
    refund: z.object({
      id: idInput,
      transaction_id: idInput,
      reference: idInput,
      amount_in_cents: amountInput,
      status: stateAmong({ PENDING: "pending", APPROVED: "succeeded", DECLINED: "failed", CANCELLED: "failed" }),
      created_at: instantInput,
    }),
  }),
  ({ refund: { id, status, ...row } }) =>
    refundIn(status, row.transaction_id, {
      id,
      amount: row.amount_in_cents,
      currency: "COP",
      occurred_at: row.created_at,
      external_id: row.reference,
    }),
);

/** Wompi gives no event id, and a retry may have another time. So an event is what its checksum covers. */
export const openWompi = (body: Uint8Array): Opened =>
  openJson(body, (json) => {
    if (typeof json.event !== "string") return lacksText("event");
    const row = inner(json.data, "transaction");
    const isSale =
      isVouchedFor(json) && label(row, "currency") === "COP" && !label(row, "payoutId") && json.environment !== "test";
    const content = isSale
      ? [json.event, ...["id", "status", "amount_in_cents"].map((name) => inner(row, name))]
      : [json.event, json.data, json.signature];
    return { type: json.event, data: json, timestamp: json.timestamp, content };
  });

function translateWebhook(type: string, json: unknown): Translation {
  const data = inner(json, "data");
  const row = inner(data, "transaction");
  if (type === "payout.updated" || label(row, "payoutId"))
    return { outcome: "ignored", reason: say.wompi_payout(), warning: say.wompi_payout() };
  if (/_token\.updated$/.test(type)) return { outcome: "ignored", reason: sayOfAny.moves_no_money({ type }) };
  if (type !== "transaction.updated") return unknownType(type);
  const id = idInput.safeParse(inner(row, "id"));
  if (!id.success) return invalid(id.error, "data.transaction.id");
  if (!isVouchedFor(json))
    return { outcome: "ignored", reason: say.not_vouched_for({ id: id.data }), fetch: { id: id.data } };
  const translation = transaction(data, instantAt(Number(inner(json, "timestamp")) * 1000));
  return {
    ...translation,
    fetch:
      translation.outcome === "facts" && translation.facts[0].kind === "capture"
        ? { id: id.data, is_optional: true }
        : undefined,
  };
}

export function translateWompi({ type, data, is_answer }: Envelope, { secrets }: SourceSettings): Translation {
  if (is_answer) return type === "refund" ? refund(data) : transaction(data, undefined);
  // `environment` is not signed, and so can only make an event a test.
  const isTest = secrets.some((secret) => secret.startsWith("test_")) || label(data, "environment") === "test";
  return { ...translateWebhook(type, data), mode: isTest ? "test" : "live" };
}
