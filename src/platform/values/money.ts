import { data as iso4217 } from "currency-codes";
import { z } from "zod";

/** Added to ISO 4217 after June 2024, which is the date of the library's list. */
const NEWER = [
  { code: "XCG", digits: 2 },
  { code: "XAD", digits: 2 },
];
const DECIMALS = new Map([...iso4217, ...NEWER].map(({ code, digits }) => [code, digits]));
const MAX_AMOUNT = 2n ** 63n - 1n;

export const currencyInput = z
  .string({ error: "must be an ISO 4217 code such as COP" })
  .toUpperCase()
  .refine((code) => DECIMALS.has(code), "must be an ISO 4217 code such as COP");

const WHOLE = "must be a whole number of minor units: up to 2^53-1 as a number, or 2^63-1 as a string of digits";

/** Minor units from zero up. Nothing is ever rounded. */
export const minorUnitsInput = z
  .union([z.int(WHOLE).min(0, "must not be negative"), z.string().regex(/^\d{1,19}$/, WHOLE)], { error: WHOLE })
  .transform((digits) => BigInt(digits))
  .refine((amount) => amount <= MAX_AMOUNT, WHOLE);

export const amountInput = minorUnitsInput.refine((amount) => amount > 0n, "must be above zero");

export const moneyInput = z.object(
  { amount: amountInput, currency: currencyInput },
  { error: "must be an object with amount and currency" },
);

/** How amounts leave the API. */
export const amountOutput = z.string().meta({ description: "Minor units.", example: "1000000" });

export function decimalsOf(currency: string): number {
  return DECIMALS.get(currency) ?? 0;
}

/** `-1234.50`, or with other marks `-1.234,50`. */
export function formatAmount(amount: bigint | string, currency: string, marks = { group: "", decimal: "." }): string {
  const [value, decimals] = [BigInt(amount), decimalsOf(currency)];
  const digits = (value < 0n ? -value : value).toString().padStart(decimals + 1, "0");
  const whole = digits.slice(0, digits.length - decimals).replace(/\B(?=(\d{3})+$)/g, marks.group);
  return `${value < 0n ? "-" : ""}${whole}${decimals ? marks.decimal + digits.slice(-decimals) : ""}`;
}

/** `10,000.00 COP`. */
export function formatMoney(amount: bigint | string, currency: string): string {
  return `${formatAmount(amount, currency, { group: ",", decimal: "." })} ${currency}`;
}

/** The minor units of `whole`.`fraction`, or undefined where that would need rounding. */
export function toMinorUnits(whole: string, fraction: string, currency: string): bigint | undefined {
  const decimals = decimalsOf(currency);
  if (/[^0]/.test(fraction.slice(decimals))) return undefined;
  const amount = BigInt(whole + fraction.slice(0, decimals).padEnd(decimals, "0"));
  return amount <= MAX_AMOUNT ? amount : undefined;
}

/** An amount as a person types it, with no grouping: `1234.50` or `1234,50`. `1.000` could be a thousand, and is refused. */
export function readTypedAmount(text: string, currency: string): bigint | undefined {
  const [, whole, fraction = ""] = /^(\d{1,19})(?:[.,](\d+))?$/.exec(text.trim()) ?? [];
  return whole && fraction.length <= decimalsOf(currency) ? toMinorUnits(whole, fraction, currency) : undefined;
}
