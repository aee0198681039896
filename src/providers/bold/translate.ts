import { z } from "zod";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { instantInput } from "../../platform/values/instant.ts";
import { sha256 } from "../../platform/values/json.ts";
import { coded } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { labelsOfReference } from "../command-ids.ts";
import { inner, invalid, label, movesNoMoney, reading, unknownType } from "../fields.ts";
import { amountAt, majorUnitsInput, minorUnitsOf } from "../flat-body.ts";
import { paymentIn, sale } from "../gateway.ts";
import { lacksText, openJson } from "../json-body.ts";
import { say } from "../messages.ts";
import type { Envelope, Opened, Part, Translation } from "../provider.ts";

/** Unix nanoseconds, which are past what a double holds exactly. */
const nanosecondsInput = majorUnitsInput
  .pipe(z.string().regex(/^\d{19}$/, coded(say.nanoseconds_expected())))
  .transform((digits) => instantAt(Number(BigInt(digits) / 1_000_000n)));

const saleInput = z.object({
  payment_id: idInput,
  created_at: instantInput,
  amount: z.object({ total: majorUnitsInput, tip: majorUnitsInput.nullish(), currency: currencyInput.nullish() }),
});

const readSale = reading(
  saleInput,
  ({ payment_id: id, created_at: occurred_at, amount: money }, raw, isApproved: boolean) => {
    const currency = money.currency ?? "COP";
    const total = amountAt("data.amount.total", money.total, currency);
    if (typeof total !== "bigint") return total;
    const tip = minorUnitsOf(money.tip ?? "0", currency);
    if (tip === undefined || tip >= total) return { outcome: "invalid", reason: say.tip_invalid() };
    const fields = {
      id,
      amount: total - tip,
      currency,
      occurred_at,
      ...labelsOfReference(label(inner(raw, "metadata"), "reference")),
      counterparty_name: label(inner(raw, "card"), "cardholder_name"),
    };
    if (!isApproved) return paymentIn("failed", fields);
    // A capture of its own, so that a void takes it back and a report's gross includes it.
    const [capture, ...payment] = sale(fields, tip);
    const parts: Part[] = tip ? [{ facts: [{ ...capture, id: `${id}-tip`, purpose: "tip" }, ...payment] }] : [];
    return { outcome: "facts", facts: sale(fields), parts };
  },
);

const readVoid = reading(z.object({ payment_id: idInput }), ({ payment_id: id }, _raw, occurred_at: Instant) =>
  paymentIn("voided", { id, occurred_at }),
);

/** A retry may have another `id` and `time`, so an event is its type and its payment. Other amounts under those are a conflict. */
export function openBold(body: Uint8Array): Opened {
  const opened = openJson(body, ({ type, data, time }) => {
    if (typeof type !== "string") return lacksText("type");
    const id = label(data, "payment_id");
    const amount = inner(data, "amount");
    const money = type === "SALE_APPROVED" ? [inner(amount, "total"), inner(amount, "tip") ?? 0] : [];
    return { type, data, timestamp: time, content: id ? [type, id, ...money] : [type, data] };
  });
  const id = label(opened.envelope?.data, "payment_id");
  return id ? { ...opened, event_id: sha256(JSON.stringify([opened.envelope?.type, id])) } : opened;
}

export function translateBold(envelope: Envelope): Translation {
  const { type, data, timestamp } = envelope;
  if (type === "SALE_APPROVED" || type === "SALE_REJECTED") return readSale(data, type === "SALE_APPROVED");
  if (type === "VOID_REJECTED") return movesNoMoney(envelope);
  if (type !== "VOID_APPROVED") return unknownType(type);
  const time = nanosecondsInput.safeParse(timestamp);
  return time.success ? readVoid(data, time.data) : invalid(time.error, "time");
}
