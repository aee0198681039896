import { decimalsOf } from "../platform/values/currency.ts";
import { toMinorUnits } from "../platform/values/money.ts";

/** `1.234.567,50`, or `1'234.567`. */
const WITH_DECIMAL_COMMA = /^(\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/;
const WITH_DECIMAL_POINT = /^(\d+|[1-9]\d{0,2}(?:[,' ]\d{3})+)(?:\.(\d+))?$/;

/** The minor units that a typed text may mean in a currency. `1.500` is fifteen hundred, or one and a half. */
export function amountsIn(text: string, currency: string): bigint[] {
  const bare = text
    .replace(new RegExp(`\\$|${currency}|pesos`, "gi"), "")
    .replace(/\s/g, " ")
    .replace("’", "'")
    .trim();
  const amounts = [WITH_DECIMAL_COMMA, WITH_DECIMAL_POINT].flatMap((pattern) => {
    const [, whole, fraction = ""] = pattern.exec(bare) ?? [];
    return (
      (whole &&
        fraction.length <= decimalsOf(currency) &&
        toMinorUnits(whole.replace(/\D/g, ""), fraction, currency)) ||
      []
    );
  });
  return [...new Set(amounts)];
}

/** The digits of a typed document, without a NIT's check digit. */
export function documentDigitsIn(text: string): string | undefined {
  return /^(?:cc|ce|nit|ti)?(\d{5,15})(?:-\d)?$/i.exec(text.replace(/[.\s]/g, ""))?.[1];
}
