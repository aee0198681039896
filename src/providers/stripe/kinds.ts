import { defineKinds } from "../../lifecycle/tables.ts";
import { CLEARING, DEDUCTIONS, IN_TRANSIT, type RowType, type RowTypes } from "../settlement.ts";

const PAYOUT = {
  ranks: [["pending"], ["in_transit"], ["paid"], ["canceled", "failed"]],
  // Stripe takes a payout from the balance when it makes it.
  settled: ["pending", "in_transit", "paid"],
  account: IN_TRANSIT,
  isMerchantsOwn: true,
} as const;

export const STRIPE_KINDS = defineKinds(
  {
    payout: { ...PAYOUT, flow: "out" },
    // A payout below zero: Stripe debits the bank.
    bank_debit: { ...PAYOUT, flow: "in" },
  },
  {
    en: {},
    es: {
      payout: "desembolso",
      bank_debit: "débito al banco",
      pending: "pendiente",
      in_transit: "en tránsito",
      paid: "pagado",
      canceled: "cancelado",
      failed: "fallido",
    },
  },
);

const inClearing: RowType = { own: CLEARING };
const reserved: RowType = { own: "reserved" };

/** By `reporting_category`. A webhook has put sales, refunds and payouts in clearing. */
export const FIRST_CATEGORIES: RowTypes = {
  charge: inClearing,
  "charge failure": inClearing,
  "partial capture reversal": inClearing,
  refund: inClearing,
  "refund failure": inClearing,
  payout: inClearing,
  "payout reversal": inClearing,
  dispute: { account: "expenses:disputes" },
  "dispute reversal": { account: "expenses:disputes" },
  fee: { account: DEDUCTIONS.fee },
  tax: { account: DEDUCTIONS.fee },
  "risk reserved funds": reserved,
  "connect reserved funds": reserved,
};

/**
 * Answers that were stored before these were known posted them as unapplied, and must still read so. So an answer in one
 * of them is stored with the field `KNOWS_CATEGORY`.
 */
export const LATER_CATEGORIES: RowTypes = {
  "network cost": { account: DEDUCTIONS.fee },
  "payout minimum balance hold": reserved,
  "payout minimum balance release": reserved,
  // With Connect, what goes on to a seller was never the platform's sale.
  transfer: { account: "income:sales" },
  "transfer reversal": { account: "income:refunds" },
  "platform earning": { account: "income:commission" },
  "platform earning refund": { account: "income:commission" },
};
export const KNOWS_CATEGORY = "$knows_category";

export const CATEGORIES: RowTypes = { ...FIRST_CATEGORIES, ...LATER_CATEGORIES };
