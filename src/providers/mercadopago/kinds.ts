import { defineKinds } from "../../lifecycle/tables.ts";
import { CLEARING, IN_TRANSIT, type RowTypes, SALE } from "../settlement.ts";

const RECEIVED = { ranks: [["received"]], settled: ["received"], flow: "in", isMerchantsOwn: true } as const;

/** Payments that are no sales. The report shows them as it does a sale, so they pass through clearing too. */
export const MERCADOPAGO_KINDS = defineKinds(
  {
    // The merchant's own money, from the bank.
    top_up: { ...RECEIVED, account: IN_TRANSIT },
    receipt: { ...RECEIVED, account: "liabilities:unapplied" },
  },
  { en: {}, es: { top_up: "recarga", receipt: "dinero recibido", received: "recibido" } },
);

const PURCHASES = { account: "expenses:purchases" };
const SHIPPING = { account: "expenses:shipping" };
const DISPUTES = { account: "expenses:disputes" };
const CASHBACK = { account: "income:other" };

/** The types of the account money report. With the balance a merchant also buys, and pays for shipping. */
export const ROW_TYPES: RowTypes = {
  settlement: { ...SALE, opposite: PURCHASES },
  refund: { own: CLEARING, flow: "out", opposite: PURCHASES },
  "settlement shipping": { own: CLEARING, flow: "in", opposite: SHIPPING },
  "refund shipping": { own: CLEARING, flow: "out", opposite: SHIPPING },
  "chargeback shipping": DISPUTES,
  "dispute shipping": DISPUTES,
  cashback: { ...CASHBACK, flow: "in", opposite: CASHBACK },
  payouts: { account: IN_TRANSIT, flow: "out", opposite: { account: IN_TRANSIT } },
};
