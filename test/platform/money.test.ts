import { expect, it } from "vitest";
import { formatMoney } from "../../src/platform/values/currency.ts";

it.each([
  ["1000000", "COP", "10,000.00 COP"],
  ["-5", "COP", "-0.05 COP"],
  ["1234", "JPY", "1,234 JPY"],
  ["1234", "KWD", "1.234 KWD"],
  ["18446744073709551614", "USD", "184,467,440,737,095,516.14 USD"],
])("shows %s minor units of %s as %s", (amount, currency, shown) => {
  expect(formatMoney(amount, currency)).toBe(shown);
});
