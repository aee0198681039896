import type { Message } from "../../platform/values/message.ts";
import { toMinorUnits } from "../../platform/values/money.ts";
import { say } from "../messages.ts";
import { type Cell, textOf } from "./cells.ts";

export type Decimal = "point" | "comma";

const SHAPES = {
  point: /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+)(?:\.(\d*))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?$/,
};

const EXPONENT = /^(\d)(?:[.,](\d+))?E(\+?)(\d\d?)$/;

/** Takes off the sign in any of its spellings, and the currency. */
function bare(cell: Cell, currency: string): { digits: string; isNegative: boolean } {
  const text = textOf(cell)
    .toUpperCase()
    .replace(/^'|^="(.*)"$/, "$1")
    .replace(/[−–]/g, "-")
    .replace(/[’´]/g, "'")
    .replace(/\s+/g, " ");
  const unsigned = text
    .replace(currency, "")
    .replace(currency === "COP" ? /(COL)?\$/ : /\$|€|£/, "")
    .trim();
  const [, negative] =
    /^\((.*)\)$/.exec(unsigned) ?? /^-(.*)$/.exec(unsigned) ?? /^(.*?)(?:-|DB|DR|\bD)$/.exec(unsigned) ?? [];
  return { digits: (negative ?? unsigned.replace(/^\+|\+$|CR$|\bC$/, "")).trim(), isNegative: negative !== undefined };
}

export const isMarkedAsCredit = (cell: Cell | undefined): boolean => /^\W*\+|(\+|CR|\bC)$/i.test(textOf(cell));

export const isBlank = (cell: Cell | undefined): boolean => /^[$\s–—-]*$/.test(textOf(cell));

export const looksLikeAmount = (cell: Cell | undefined): boolean =>
  !(cell instanceof Date) &&
  /^[^\p{L}\d]*(?:[A-Z]{3})?[^\p{L}\d]*\d[\d.,'’´\s]*(?:E\+?\d+)?[^\p{L}\d]*(?:[A-Z]{2,3}|[CD])?$/u.test(textOf(cell));

/**
 * A spreadsheet saves 1,234,567 as `1.23E+06` in its scientific format, and 123,456,789,012 as `1.23457E+11` in its general
 * one. Programs that write `1.5E6` or `1.5E+06` drop only zeros.
 */
export function mayHaveLostDigits(cell: Cell, currency: string): boolean {
  const [, , decimals = "", plus, exponent] =
    (typeof cell === "string" && EXPONENT.exec(bare(cell, currency).digits)) || [];
  return Boolean(plus) && decimals.length < Number(exponent) && (decimals.length > 1 || Number(exponent) > 10);
}

function withoutExponent(digits: string): string | undefined {
  const [, first, decimals = "", , exponent] = EXPONENT.exec(digits) ?? [];
  const places = Number(exponent);
  return first && `${first}${decimals.slice(0, places).padEnd(places, "0")}.${decimals.slice(places)}`;
}

/** The decimal marks under which a text is a number: both for `1.234`. None where the mark makes no difference. */
export function possibleMarks(cell: Cell, currency: string): Decimal[] {
  const { digits } = bare(cell, currency);
  return typeof cell === "string" && /[.,]/.test(digits)
    ? (["point", "comma"] as const).filter((mark) => SHAPES[mark].test(digits))
    : [];
}

/** Signed minor units from the digits, or what is wrong. */
export function readAmount(cell: Cell, currency: string, mark: Decimal): bigint | Message {
  // A spreadsheet stores 0.1 + 0.2 with noise past the 15 digits that it shows.
  const isNumber = typeof cell === "object" && "digits" in cell;
  const shown = isNumber && /[.eE]/.test(cell.digits) ? String(Number(Number(cell.digits).toPrecision(15))) : cell;
  const { digits, isNegative } = bare(shown, currency);
  const expanded = withoutExponent(digits);
  const shape = SHAPES[isNumber || expanded ? "point" : mark];
  const [, whole, fraction = ""] = (digits.length < 40 && shape.exec(expanded ?? digits)) || [];
  if (whole === undefined || !/\d/.test(digits)) return say.not_an_amount({ currency, mark });
  const amount = toMinorUnits(whole.replace(/\D/g, "") || "0", fraction, currency);
  return amount === undefined ? say.amount_too_precise({ currency }) : isNegative ? -amount : amount;
}
