import { z } from "zod";
import { decimalsOf } from "../../platform/values/currency.ts";
import { coded } from "../../platform/values/message.ts";
import type { Money } from "../gateway-commands.ts";
import { say } from "./messages.ts";

/** The currencies in which Stripe's decimals are not those of ISO 4217. */
const STRIPES_DECIMALS: Partial<Record<string, number>> = { ISK: 2, UGX: 2, MGA: 0 };

export const signedInput = z.int().transform((amount) => BigInt(amount));

/** Stripe's amount in ISO 4217's minor units, or undefined where that would need rounding. */
function inMinorUnits(amount: bigint, currency: string): bigint | undefined {
  const shift = decimalsOf(currency) - (STRIPES_DECIMALS[currency] ?? decimalsOf(currency));
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return amount * scale;
  return amount % scale ? undefined : amount / scale;
}

/** The way back, for a request. Undefined where that would need rounding. */
export function inStripesUnits({ amount, currency }: Money): number | undefined {
  const shift = (STRIPES_DECIMALS[currency] ?? decimalsOf(currency)) - decimalsOf(currency);
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return Number(amount * scale);
  return amount % scale ? undefined : Number(amount / scale);
}

/** For a schema's `transform`: puts every amount of an object in minor units. */
export function scaled<T extends { currency: string }>(object: T, context: z.core.$RefinementCtx): T {
  const entries = Object.entries(object).map(([name, value]: [string, unknown]) => {
    const amount = typeof value === "bigint" ? inMinorUnits(value, object.currency) : value;
    if (amount === undefined && value !== undefined)
      context.addIssue({
        code: "custom",
        path: [name],
        message: coded(say.not_whole_units({ currency: object.currency })),
      });
    return [name, amount];
  });
  return Object.fromEntries(entries);
}
