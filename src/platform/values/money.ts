import { z } from "zod";
import { say } from "../messages.ts";
import { decimalsOf, isCurrency } from "./currency.ts";
import { coded } from "./message.ts";

const MAX_AMOUNT = 2n ** 63n - 1n;

export const currencyInput = z
  .string({ error: coded(say.currency_invalid()) })
  .toUpperCase()
  .refine(isCurrency, coded(say.currency_invalid()));

const WHOLE = coded(say.amount_not_whole());

/** Minor units from zero up. Nothing is ever rounded. */
export const minorUnitsInput = z
  .union([z.int(WHOLE).min(0, coded(say.amount_negative())), z.string().regex(/^\d{1,19}$/, WHOLE)], { error: WHOLE })
  .transform((digits) => BigInt(digits))
  .refine((amount) => amount <= MAX_AMOUNT, WHOLE);

export const amountInput = minorUnitsInput.refine((amount) => amount > 0n, coded(say.amount_zero()));

export const moneyInput = z.object(
  { amount: amountInput, currency: currencyInput },
  { error: coded(say.money_invalid()) },
);

/** How amounts leave the API. */
export const amountOutput = z.string().meta({ description: "Minor units.", example: "1000000" });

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

/** The same, with a minus where it is below zero. */
export function readTypedBalance(text: string, currency: string): bigint | undefined {
  const amount = readTypedAmount(text.replace(/^\s*-/, ""), currency);
  return amount !== undefined && /^\s*-/.test(text) ? -amount : amount;
}

export const sumOf = (all: readonly { amount: bigint | string | null }[]): bigint =>
  all.reduce((sum, { amount }) => sum + BigInt(amount ?? 0), 0n);

export const lesserOf = (a: bigint, b: bigint): bigint => (b < a ? b : a);
