import fc from "fast-check";
import { expect, it } from "vitest";
import { summaryOf } from "../../src/lifecycle/payment.ts";
import { isWaiting, pathOf } from "../../src/lifecycle/resource.ts";
import { isPartOfPayment } from "../../src/lifecycle/tables.ts";
import { fact } from "../../src/providers/fields.ts";
import { kindsWhere, lifecycleOf } from "../../src/providers/registry.ts";
import { tally } from "../support/compare.ts";
import { at } from "../support/events.ts";
import { anyStorm } from "../support/histories.ts";
import { decideAll, factsOf } from "../support/pure-books.ts";

const SEED = Number(process.env.SEED ?? 20260310);

/** Each journal has a number of its own, and is reversed at most once, after it was posted. */
function expectSoundKeys(posted) {
  const keys = posted.map(
    ({ resource, number, is_reversal }) => `${pathOf(resource)}#${number}${is_reversal ? "/reversal" : ""}`,
  );
  expect(
    keys.filter((key, index) => keys.indexOf(key) !== index || keys.indexOf(key.replace("/reversal", "")) > index),
  ).toEqual([]);
}

it("ends a true history in its state and with its cash on every day, in any order and however often", () => {
  const agrees = fc.property(anyStorm(1), ({ histories: [history], deliveries }) => {
    const { family, cashByDay, posted } = decideAll(deliveries.map(factsOf));
    const head = family.get(`${history.kind}/${history.id}`);
    expect([
      head.kind === "payment" ? summaryOf(head).state : head.state,
      cashByDay,
      [...family.values()].filter(isWaiting),
    ]).toEqual([history.state, tally(history.flows), []]);
    expectSoundKeys(posted);
  });
  fc.assert(agrees, { seed: SEED, numRuns: 3000 });
});

const anyFacts = fc
  .constantFrom(...kindsWhere(({ kind, isFixed }) => !isFixed && !isPartOfPayment(kind)).map(lifecycleOf))
  .chain((lifecycle) =>
    fc.array(
      fc
        .record({ state: fc.constantFrom(...lifecycle.ranks.flat()), hours: fc.nat(8) })
        .map(({ state, hours }) => [
          fact({ lifecycle, id: "x", state, occurred_at: at(hours * 36_000), amount: 5n, currency: "COP" }),
        ]),
      { minLength: 2, maxLength: 7 },
    ),
  );

it("ends any set of facts, true or not, in the same state and the same cash on every day, whatever their order", () => {
  const inTwoOrders = anyFacts.chain((facts) =>
    fc.tuple(fc.constant(facts), fc.shuffledSubarray([...facts, ...facts], { minLength: 2 * facts.length })),
  );
  const agrees = fc.property(inTwoOrders, fc.constantFrom(null, at(100_000)), (orders, books_start) => {
    const [first, second] = orders.map((facts) => {
      const { family, cashByDay, posted } = decideAll(facts, { books_start });
      const [{ state, occurred_at, seen_states, is_posted }] = family.values();
      expectSoundKeys(posted);
      return { state, occurred_at, seen_states, is_posted, cashByDay };
    });
    expect(second).toEqual(first);
  });
  fc.assert(agrees, { seed: SEED, numRuns: 5000 });
});
