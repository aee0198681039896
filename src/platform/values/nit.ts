import { z } from "zod";
import { say } from "../messages.ts";
import { coded } from "./message.ts";

/** The DIAN's, from the last digit to the first. */
const WEIGHTS = [3, 7, 13, 17, 19, 23, 29, 37, 41, 43, 47, 53, 59, 67, 71];

function checkDigitOf(digits: string): number {
  const rest = [...digits].reverse().reduce((sum, digit, index) => sum + Number(digit) * (WEIGHTS[index] ?? 0), 0) % 11;
  return rest < 2 ? rest : 11 - rest;
}

/** A Colombian tax number with its check digit, which leaves as `800197268-4`. */
export const nitInput = z
  .string()
  .transform((text) => text.replace(/[.,\s]/g, "").replace(/[–‐]/, "-"))
  .superRefine((nit, context) => {
    const [, digits, given] = /^(\d{5,15})-(\d)$/.exec(nit) ?? [];
    if (!digits) context.addIssue(coded(say.nit_invalid()));
    else if (checkDigitOf(digits) !== Number(given))
      context.addIssue(coded(say.nit_check_digit({ digits, digit: checkDigitOf(digits) })));
  });

/** A document's number without marks or a check digit. A company's NIT may have that joined on, as its tenth digit. */
export function withoutCheckDigit(document: string): string {
  const bare = document.replace(/-\s*\d\s*$/, "").replace(/^\s*(NIT|CC|CE)|[^\p{L}\d]/giu, "");
  return /^[89]\d{9}$/.test(bare) && checkDigitOf(bare.slice(0, 9)) === Number(bare[9]) ? bare.slice(0, 9) : bare;
}
