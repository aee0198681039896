import fc from "fast-check";
import { expect, it } from "vitest";
import { readIsolated } from "../../src/sheets/read/isolated.ts";
import { reading, toTask } from "../support/statement.ts";

const file = (...rows) =>
  ["Fecha;Concepto;Valor;Saldo", ...rows.map((row) => row.replace(/^(\d+);/, "$1/03/2026;"))].join("\n");
const PROVED = { proved: true, opening_balance: 10_000n, closing_balance: 12_000n };
const LINES = ["2026-03-02 5000", "2026-03-03 -1000", "2026-03-03 -2000"];

it.for([
  ["a running balance", file("2;A;50;150", "3;B;-10;140", "3;C;-20;120")],
  ["one that runs newest first", file("3;C;-20;120", "3;B;-10;140", "2;A;50;150")],
  ["newest day first, and each day in order", file("3;B;-10;140", "3;C;-20;120", "2;A;50;150")],
  ["a balance on each day's last line", file("2;A;50;150", "3;B;-10;", "3;C;-20;120")],
  ["no signs, after a balance brought forward", file(";Saldo anterior;;100", "2;A;50;150", "3;B;10;140", "3;C;20;120")],
  ["no signs, newest first", file("3;C;20;120", "3;B;10;140", "2;A;50;150", ";Saldo anterior;;100")],

  [
    "no signs, and the person's opening balance",
    file("2;A;50;150", "3;B;10;140", "3;C;20;120"),
    { opening_balance: "10000" },
  ],
  ["balances in the title", `Saldo anterior: $ 100,00;Saldo final;120\n${file("2;A;50;", "3;B;-10;", "3;C;-20;")}`],
  [
    "balances below their labels",
    `${file("2;A;50;", "3;B;-10;", "3;C;-20;")}\nResumen;Saldo inicial;Nuevo saldo\n;100;120`,
  ],
  ["daily balances", file("2;A;50;", "2;SALDO DIA;150;", "3;B;-10;", "3;C;-20;", "3;SALDO DIA;120;")],
  [
    "the person's balances",
    file("2;A;50;", "3;B;-10;", "3;C;-20;"),
    { opening_balance: "10000", closing_balance: "12000" },
  ],
  ["an unknown status", "Fecha;Valor;Saldo;Estado\n02/03/2026;50;150;Z\n03/03/2026;-10;140;Z\n03/03/2026;-20;120;Z"],
])("proves a file with %s", async ([, text, options]) => {
  const { lines, ...rest } = await reading(text, options);
  expect([lines.toSorted(), rest]).toMatchObject([LINES, PROVED]);
});

it("reads a credit card's balance as a debt", async () => {
  const card = file(";Saldo anterior;;100", "2;Almuerzo;50;150", "3;Gracias;120;30");
  expect(await reading(card, { account: "liabilities:card" })).toMatchObject({
    lines: ["2026-03-02 -5000", "2026-03-03 12000"],
    proved: true,
    closing_balance: -3000n,
  });
});

it("asks about a card whose charges are the positive amounts", async () => {
  const card = file("2;Almuerzo;50;150", "3;Gracias;-120;30");
  await expect(reading(card, { account: "liabilities:card" })).rejects.toThrow("amount_sign");
  expect(await reading(card, { account: "liabilities:card", amount_sign: "money_out" })).toMatchObject({
    proved: true,
    closing_balance: -3000n,
  });
});

it.for([
  ["no balance", file("2;A;50;", "3;B;-10;")],
  ["today's balance on every row", file("2;A;50;7", "3;B;-10;7")],
  ["today's balance in the title", `Saldo actual;7\n${file("2;A;50;", "3;B;-10;")}`],
  ["lines left out on purpose", file("2;A;50;150", "3;B;-10;7"), { filtered: "true" }],
])("reads, and does not call proved, a file with %s", async ([, text, options]) => {
  expect(await reading(text, options)).toMatchObject({
    lines: LINES.slice(0, 2),
    proved: false,
    closing_balance: null,
  });
});

it.for([
  [
    file("2;A;50;150", "3;B;-10;140", "4;C;-20;100"),
    /Row 4 does not add up: its balance is 100.00 COP, .* give 120.00 COP.* filtered/,
  ],
  [file("5;D;-1;99", "4;C;-20;100", "3;B;-10;140", "2;A;50;150"), /Row 3 does not add up/],
  [file("1;Saldo inicial;100;", "2;A;50;", "31;Saldo final;140;"), /Row 4 does not add up/],
  [file("2;A;50;150", "3;B;-10;160"), /Row 3 does not add up/],
  [file("2;A;50;150", "3;B;10;140"), /Row 2, .* or opening_balance/],
  [file("2;Abono;50;150", "3;B;10;140", "3;C;20;120"), /Row 2, .* or opening_balance/],
  [file("2;A;50;150", "3;B;10;7"), /Row 2, .* has no sign/, { filtered: "true" }],
  [
    file("2;A;50;"),
    /closing balance is 1.00 COP, and the lines give 50.00 COP/,
    { opening_balance: "0", closing_balance: "100" },
  ],
])("refuses %j", ([text, message, options]) => expect(reading(text, options)).rejects.toThrow(message));

it("finds the signs of any lines from their balances, and notices any line that is lost", async () => {
  const amounts = fc.array(fc.integer({ min: -9, max: 9 }).filter(Boolean), { minLength: 3, maxLength: 12 });
  const agrees = fc.asyncProperty(amounts, fc.boolean(), fc.nat(), async (signed, isNewestFirst, lost) => {
    let balance = 100;
    const rows = signed.map((amount, index) => {
      balance += amount;
      return `${index + 1};x;${Math.abs(amount)};${balance}`;
    });
    const ends = [";Saldo anterior;;100", `;Saldo final;;${balance}`];
    const read = (kept) => reading(file(...ends, ...(isNewestFirst ? kept.toReversed() : kept)));
    const { lines, proved } = await read(rows);
    expect([proved, lines.toSorted().map((line) => line.split(" ")[1] / 100)]).toEqual([true, signed]);
    // Without signs, losing +2 before a 1 that went out leaves a file that adds up as a 1 that came in.
    const at = lost % rows.length;
    if (signed[at] !== -2 * signed[at + 1])
      await expect(read(rows.toSpliced(at, 1))).rejects.toThrow("does not add up");
  });
  await fc.assert(agrees, { seed: 20260310, numRuns: 500 });
});

it.for([
  [{ heap_mb: 48, time_s: 100 }, /needs more than 48 MB/],
  [{ heap_mb: 512, time_s: 0.05 }, /takes more than 0.05 s/],
])("ends a reader that passes its cap of %j, and reads the next file", async ([caps, message]) => {
  const { reading: refusal } = await readIsolated(
    toTask(file("") + "2026-03-02;Pago de ejemplo;-1;\n".repeat(190_000)),
    caps,
  );
  expect([refusal.status, refusal.message]).toEqual([413, expect.stringMatching(message)]);
  expect((await readIsolated(toTask(file("2;A;-1;")))).reading.lines).toHaveLength(1);
});
