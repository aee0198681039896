import fc from "fast-check";
import { expect, it } from "vitest";
import { shareOut, withLines } from "../../src/ledger/allocation/share-out.ts";
import { sharesOf, stateOfOrder } from "../../src/ledger/allocation/shares.ts";
import { differenceOf, plainLines } from "../../src/ledger/allocation/wanted.ts";
import { tally } from "../support/compare.ts";
import { at } from "../support/events.ts";
import { dayInBogota } from "../support/histories.ts";

const orderOf = (...amounts) => ({
  amount: BigInt(amounts.reduce((sum, each) => sum + each)),
  splits: amounts.map((amount, index) => ({ account: `liabilities:${index}`, amount: String(amount) })),
});
const asText = (shares) => shares.map(({ account, amount }) => `${account.split(":")[1]}=${amount}`).join(" ");

it.for([
  [[70, 20, 10], 100n, "0=70 1=20 2=10"],
  [[70, 20, 10], 15n, "0=11 1=3 2=1"],
  [[1, 1, 1], 2n, "0=1 1=1"],
  [[70, 30], 130n, "0=70 1=30 unapplied=30"],
  [[70, 30], 0n, ""],
  [[70, 30], -10n, "0=-7 1=-3"],
])("shares %j of a net of %s", ([amounts, net, expected]) =>
  expect(asText(sharesOf(orderOf(...amounts), net))).toBe(expected),
);

it.for([
  [0n, 0n, "awaiting"],
  [99n, 0n, "partly_paid"],
  [100n, 0n, "paid"],
  [200n, 0n, "overpaid"],
  [200n, 100n, "paid"],
  [100n, 1n, "partly_refunded"],
  [100n, 100n, "refunded"],
])("an order of 100 with %s paid and %s refunded is %s", ([paid, refunded, state]) =>
  expect(stateOfOrder(orderOf(100), { paid, refunded, disputed: 0n })).toBe(state),
);

const DAY_S = 86_400;
const anyMovement = fc.record({
  amount: fc.bigInt({ min: -500n, max: 2000n }).filter(Boolean),
  day: fc.nat(4),
  undone_after: fc.option(fc.nat(3)),
});

it("holds at the end of every day the shares of what then stands, and loses no cent of any movement", () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 1, maxLength: 4 }),
    fc.array(anyMovement, { maxLength: 6 }),
    (amounts, drawn) => {
      const order = orderOf(...amounts);
      const movements = drawn.map(({ amount, day, undone_after }, number) => ({
        number,
        amount,
        shares: [{ account: "income:sales", amount }],
        entries: [
          { at: at(day * DAY_S), is_reversal: false },
          ...(undone_after === null ? [] : [{ at: at((day + undone_after) * DAY_S + 1), is_reversal: true }]),
        ],
      }));
      // They come one at a time, on any day, and each is first posted as a plain sale.
      const days = { of: dayInBogota, openAt: dayInBogota, startOf: (day) => `${day}T05:00:00.000000Z` };
      const lines = new Map();
      let nets = {};
      for (const movement of movements) {
        const added = plainLines(movement, dayInBogota);
        const [posted = []] = shareOut(order, nets, added, [{ movement, lines: added }], days);
        lines.set(movement.number, [
          ...added,
          ...posted.flatMap(({ at, shares }) => shares.map((share) => ({ ...share, at }))),
        ]);
        nets = withLines(nets, added, days);
      }
      expect(shareOut(order, {}, [...lines.values()].flat(), [], days)).toEqual([]);
      for (let day = 0; day < 8; day++) {
        const through = (own) => own.filter((line) => line.at <= at(day * DAY_S + 1));
        const standing = movements.filter(({ entries }) => through(entries).length === 1);
        const net = standing.reduce((sum, { amount }) => sum + amount, 0n);
        const byAccount = (shares) => tally(shares.map(({ account, amount }) => [account, amount]));
        expect(byAccount(through([...lines.values()].flat()))).toEqual(byAccount(sharesOf(order, net)));
        for (const movement of movements)
          expect(through(lines.get(movement.number)).reduce((sum, { amount }) => sum + amount, 0n)).toBe(
            standing.includes(movement) ? movement.amount : 0n,
          );
      }
      for (const own of lines.values()) expect(differenceOf(own, own.toReversed(), dayInBogota)).toEqual([]);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 200 });
});
