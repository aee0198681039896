import { expect, it } from "vitest";
import { amountsIn, documentDigitsIn } from "../../src/timeline/typed.ts";

it.for([
  ["150000", "COP", [15_000_000n]],
  ["$ 150.000", "COP", [15_000_000n]],
  ["150,000 cop", "COP", [15_000_000n]],
  ["1'234.567,5", "COP", [123_456_750n]],
  ["1,234.50", "COP", [123_450n]],
  ["1\u00a0234,50 pesos", "COP", [123_450n]],
  ["1.500", "KWD", [1_500_000n, 1500n]],
  ["12.50 USD", "COP", []],
  ["1.23.456", "COP", []],
  ["order-15", "COP", []],
  ["9".repeat(30), "COP", []],
])("reads %s in %s", ([text, currency, amounts]) => expect(amountsIn(text, currency)).toEqual(amounts));

it.for([
  ["CC 1.000.000.009", "1000000009"],
  ["800197268-4", "800197268"],
  ["1042", undefined],
])("reads the document %s", ([text, digits]) => expect(documentDigitsIn(text)).toBe(digits));
