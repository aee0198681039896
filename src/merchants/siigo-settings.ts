import { z } from "zod";
import { accountInput } from "../platform/values/account.ts";
import { coded } from "../platform/values/message.ts";
import { nitInput, withoutCheckDigit } from "../platform/values/nit.ts";
import { idInput } from "../platform/values/text.ts";
import { say } from "./messages.ts";

/** The DIAN's number for a buyer who gave none. */
const FINAL_CONSUMER = "222222222222";

const number = z.coerce.number().int().min(1).max(99_999_999_999);
const code = z.union([idInput, z.int().transform(String)]);
const thirdParty = code
  .refine((text) => /^[\d. ]{5,20}$/.test(text) || nitInput.safeParse(text).success, coded(say.third_party_invalid()))
  .transform(withoutCheckDigit);
const vouchers = z.enum(["journal", "day"]);

export const siigoSettings = z.strictObject({
  voucher_type: number.default(1),
  /** The voucher number of journal 1. */
  first_number: number.default(1),
  vouchers: vouchers.default("journal"),
  third_party: thirdParty.default(FINAL_CONSUMER),
  third_parties: z.record(accountInput, thirdParty).default({}),
  /** Whether a payment's lines carry its payer's or payee's document, who must then exist in Siigo. */
  name_payers: z.boolean().default(true),
  cost_center: code.optional(),
  cost_centers: z.record(accountInput, code).default({}),
});
export type SiigoSettings = z.infer<typeof siigoSettings>;

/** What one export may set otherwise. */
export const siigoOptions = z.object({
  voucher_type: number.optional().describe("For Siigo: your code for the type of voucher."),
  first_number: number.optional().describe("For Siigo: numbers this export's vouchers from here on, without gaps."),
  vouchers: vouchers.optional().describe("For Siigo: one for each journal, or for each day."),
  third_party: thirdParty.optional().describe("For Siigo: the third party of lines that have no other."),
  cost_center: idInput.optional().describe("For Siigo: the cost centre of income and expenses that have no other."),
});
