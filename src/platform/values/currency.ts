import { data as iso4217 } from "currency-codes";

/** Added to ISO 4217 after June 2024, which is the date of the library's list. */
const NEWER = [
  { code: "XCG", digits: 2 },
  { code: "XAD", digits: 2 },
];
const DECIMALS = new Map([...iso4217, ...NEWER].map(({ code, digits }) => [code, digits]));

export const isCurrency = (code: string): boolean => DECIMALS.has(code);

export function decimalsOf(currency: string): number {
  return DECIMALS.get(currency) ?? 0;
}

/** `-1234.50`, or with other marks `-1.234,50`. */
export function formatAmount(amount: bigint | string, currency: string, marks = { group: "", decimal: "." }): string {
  const value = BigInt(amount);
  const decimals = decimalsOf(currency);
  const digits = (value < 0n ? -value : value).toString().padStart(decimals + 1, "0");
  const whole = digits.slice(0, digits.length - decimals).replace(/\B(?=(\d{3})+$)/g, marks.group);
  return `${value < 0n ? "-" : ""}${whole}${decimals ? marks.decimal + digits.slice(-decimals) : ""}`;
}

/** `10,000.00 COP`. */
export function formatMoney(amount: bigint | string, currency: string): string {
  return `${formatAmount(amount, currency, { group: ",", decimal: "." })} ${currency}`;
}
