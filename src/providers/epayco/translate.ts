import { z } from "zod";
import { currencyInput } from "../../platform/values/money.ts";
import { idInput } from "../../platform/values/text.ts";
import { inner, invalid, label, reading } from "../fields.ts";
import { amountAt, bogotaTimeInput, flatFieldsOf } from "../flat-body.ts";
import { paymentIn, sale, stateAmong } from "../gateway.ts";
import { say } from "../messages.ts";
import { idIn } from "../pages.ts";
import type { Envelope, Opened, Translation } from "../provider.ts";

/** Each state's code and word. */
const STATES: [code: string, word: string, state: string][] = [
  ["1", "Aceptada", "captured"],
  ["2", "Rechazada", "failed"],
  ["3", "Pendiente", "created"],
  ["4", "Fallida", "failed"],
  ["6", "Reversada", "voided"],
  ["7", "Retenida", "created"],
  ["8", "Iniciada", "created"],
  ["9", "Expirada", "failed"],
  ["10", "Abandonada", "failed"],
  ["11", "Cancelada", "failed"],
  ["12", "Antifraude", "failed"],
];

/** An answer's shape is only partly known, so one without an amount, a state or a test flag is never posted. */
const transactionInput = z.object({
  id: idInput,
  state: stateAmong(
    Object.fromEntries(
      STATES.flatMap(([code, word, state]) => [
        [code, state],
        [word, state],
      ]),
    ),
  ),
  amount: z.string(),
  currency: z.string().toUpperCase().pipe(currencyInput),
  date: bogotaTimeInput,
  test: z.stringbool(),
});

const readTransaction = reading(transactionInput, ({ id, state, currency, date: occurred_at, test, ...given }, raw) => {
  const amount = amountAt("amount", given.amount, currency);
  if (typeof amount !== "bigint") return amount;
  const payer = inner(raw, "payer");
  const fields = {
    id,
    amount,
    currency,
    occurred_at,
    reference: label(raw, "reference"),
    counterparty_name: label(payer, "name"),
    counterparty_document: label(payer, "document"),
  };
  const mode = test ? "test" : "live";
  if (state === "captured" || state === "voided")
    // An answer shows only the present, so a reversal has its sale in it too. It has no date of its own.
    return {
      outcome: "facts",
      facts: sale(fields),
      parts: state === "voided" ? [{ facts: paymentIn(state, fields) }] : [],
      mode,
    };
  return { outcome: "facts", facts: paymentIn(state, fields), mode };
});

/** What is kept of a transaction's detail. Its `log` has the fields of a notice, and its own are the more recent. */
export function transactionIn(id: string, detail: unknown): object {
  const text = (...names: string[]) =>
    names
      .map((name) => inner(detail, name) ?? inner(inner(detail, "log"), name))
      .flatMap((value) => (typeof value === "boolean" ? `${value}` : (idIn({ value }, "value") ?? [])))[0];
  return {
    id,
    state: text("status", "x_cod_transaction_state", "x_cod_response"),
    amount: text("amount", "x_amount"),
    currency: text("currency", "x_currency_code"),
    date: text("transactionDate", "x_transaction_date", "x_fecha_transaccion"),
    test: text("x_test_request", "test"),
    reference: text("referenceClient", "x_id_invoice", "x_id_factura"),
    payer: {
      name: [text("x_customer_name"), text("x_customer_lastname")].filter(Boolean).join(" "),
      document: text("x_customer_document"),
    },
    x_response_reason_text: text("x_response_reason_text"),
  };
}

export function openEpayco(body: Uint8Array): Opened {
  const fields = flatFieldsOf(body);
  return fields
    ? { envelope: { type: "notice", data: fields, timestamp: null, content: fields } }
    : { problem: say.body_not_form() };
}

export function translateEpayco({ data, is_answer }: Envelope): Translation {
  if (is_answer) return readTransaction(data);
  const id = idInput.safeParse(inner(data, "x_ref_payco"));
  return id.success
    ? { outcome: "ignored", reason: say.notice_is_fetched({ id: id.data }), fetch: { id: id.data } }
    : invalid(id.error, "x_ref_payco");
}
