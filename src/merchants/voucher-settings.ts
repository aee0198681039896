import { z } from "zod";
import { accountInput } from "../platform/values/account.ts";
import { coded } from "../platform/values/message.ts";
import { currencyInput } from "../platform/values/money.ts";
import { nitInput, withoutCheckDigit } from "../platform/values/nit.ts";
import { baseUrlInput, variableInput } from "../platform/values/settings.ts";
import { idInput } from "../platform/values/text.ts";
import { say } from "./messages.ts";

/** The DIAN's number for a buyer who gave none. */
export const FINAL_CONSUMER = "222222222222";

const number = z.coerce.number().int().min(1).max(99_999_999_999);
const code = z.union([idInput, z.int().transform(String)]);
const thirdParty = code
  .refine((text) => /^[\d. ]{5,20}$/.test(text) || nitInput.safeParse(text).success, coded(say.third_party_invalid()))
  .transform(withoutCheckDigit);
const vouchers = z.enum(["journal", "day"]);

export const VOUCHER_TARGETS = ["siigo", "alegra"] as const;
export type VoucherTarget = (typeof VOUCHER_TARGETS)[number];

/** An accounting program's API, and how to be known there. */
export interface Login {
  url: string;
  user: string;
  secret: string;
}

const voucherSettings = z.strictObject({
  user_env: variableInput.optional(),
  secret_env: variableInput.optional(),
  api_url: baseUrlInput.optional(),
  /** Sales are invoiced in the program, and so are income there already. */
  sales_invoiced: z.boolean().default(true),
  vouchers: vouchers.default("journal"),
  third_party: thirdParty.default(FINAL_CONSUMER),
  third_parties: z.record(accountInput, thirdParty).default({}),
  /** Whether a payment's lines carry its payer's or payee's document, who must then exist in the program. */
  name_payers: z.boolean().default(true),
  cost_center: code.optional(),
  cost_centers: z.record(accountInput, code).default({}),
});
export type VoucherSettings = z.infer<typeof voucherSettings>;

export const siigoSettings = voucherSettings.extend({
  voucher_type: number.default(1),
  /** The voucher number of journal 1. */
  first_number: number.default(1),
});
export type SiigoSettings = z.infer<typeof siigoSettings>;

export const alegraSettings = voucherSettings.extend({
  /** Alegra's id for each code that its chart does not have. */
  account_ids: z.record(z.string(), code).default({}),
  number_template: code.optional(),
});
export type AlegraSettings = z.infer<typeof alegraSettings>;

const flagInput = z.union([z.boolean(), z.stringbool()]);

/** What one export, or one run, may set otherwise. */
export const voucherOptions = z.object({
  voucher_type: number.optional().describe("For Siigo: your code for the type of voucher."),
  vouchers: vouchers.optional().describe("A voucher for each journal, or for each day."),
  sales_invoiced: flagInput
    .optional()
    .describe("False sends sales as income. By default they go to customers, since their invoices are the income."),
  name_payers: flagInput.optional().describe("False keeps payers' and payees' documents out."),
  third_party: thirdParty.optional().describe("The third party of lines that have no other."),
  cost_center: idInput.optional().describe("The cost centre of income and expenses that have no other."),
  currency: currencyInput.optional().describe("COP leaves out what is in other currencies."),
});

export const siigoOptions = voucherOptions.extend({
  first_number: number.optional().describe("For Siigo: numbers this export's vouchers from here on, without gaps."),
  again: flagInput.optional().describe("For Siigo: also the journals that were sent through its API."),
});
