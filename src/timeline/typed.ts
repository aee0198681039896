import { decimalsOf } from "../platform/values/currency.ts";
import { groupBy } from "../platform/values/list.ts";
import { toMinorUnits } from "../platform/values/money.ts";
import { folded } from "../platform/values/text.ts";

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

/** A reference without the word that people put before it, as in "pedido #1042". */
export const withoutLabel = (text: string): string =>
  text.replace(
    /^(?:pedido|orden|order|factura|invoice|ref|referencia|reference|pago|payment|lote|batch|cuenta|account)\b[.:]?\s*(?:n[o°º]\.?\s|#)?\s*(?<=[\s#])(?=\S)/i,
    "",
  );

/** Each letter's capital and accented forms. */
const FORMS = groupBy(
  Array.from({ length: 0x250 - 0x41 }, (_, index) => String.fromCodePoint(0x41 + index)).filter((each) =>
    /\p{L}/u.test(each),
  ),
  folded,
);

/** A pattern for each word, which finds it in any letter case and with any accents. */
export function patternsOf(text: string): string[] {
  const formsOf = (letter: string) => new Set([letter, letter.toUpperCase(), ...(FORMS.get(letter) ?? [])]);
  return folded(text)
    .split(" ")
    .filter(Boolean)
    .slice(0, 6)
    .map((word) =>
      [...word].map((each) => (/\d/.test(each) ? each : `[${[...formsOf(each)].join("")}][\u0300-\u036f]?`)).join(""),
    );
}

/** The digits of a typed document, without a NIT's check digit. */
export function documentDigitsIn(text: string): string | undefined {
  return /^(?:cc|ce|nit|ti)?(\d{5,15})(?:-\d)?$/i.exec(text.replace(/[.\s]/g, ""))?.[1];
}
