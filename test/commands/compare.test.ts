import { expect, it } from "vitest";
import { compareRows, repeatedBatches } from "../../src/payouts/compare.ts";

/** "a1 b2" is 1 to the person a, and 2 to b. */
const paymentsOf = (text, batch = 0) =>
  text
    .split(" ")
    .filter(Boolean)
    .map((each) => ({ document: each[0], destination: `account ${each[0]}`, amount: BigInt(each.slice(1)), batch }));

it.for([
  ["one amount corrected", "a1 b9 c3", ["a1 b2 c3"], [], [1]],
  ["half of the rows", "a1 b9", ["a1 b2"], [], [1]],
  ["a small batch inside a large one", "a1 x1 y1 z1", ["a1"], [], [1]],
  ["one row of a large batch", "a1", ["a1 b2 c3 d4"], [], [1]],
  ["a few rows of each", "a1 x1 y1", ["a1 b2 c3"], [], []],
  ["the same people for other amounts", "a5 b6", ["a1 b2"], [], []],
  ["parts of two batches", "a1 d4 x1 y1", ["a1 b2 c3", "d4 e5 f6"], [], [2, 1]],
  ["a batch that is named", "a1 b2", ["a1 b2"], [1], []],
  ["the latest of several, named", "a1 b2", ["a1 b2", "a1 b2"], [2], []],
  ["a later batch than the named one", "a1 b2", ["a1 b2", "a1 b2"], [1], [2]],
  ["two halves, of which one is named", "a1 b2", ["a1", "b2"], [2], [1]],
])("%s", ([, rows, earlier, named, repeated]) => {
  const batches = earlier.map((text, index) => paymentsOf(text, index + 1));
  const sizes = new Map(batches.map((payments, index) => [index + 1, payments.length]));
  expect(repeatedBatches(paymentsOf(rows), batches.flat(), sizes, new Set(named))).toEqual(repeated);
});

it.for([
  ["a1 b9 c3", "a1 b2", [1, 2, 0]],
  ["b9", "b2 b5", [7]],
  ["b1", "b2", [2]],
  ["a5 a7", "a7 a4", [4, 7]],
  ["a5 a5", "a7", [5, 2]],
  ["a5", "a5 a2", [7]],
])("the rows %s after %s have had %j", ([rows, earlier, paid]) => {
  expect(compareRows(paymentsOf(rows), paymentsOf(earlier)).map((row) => Number(row.paid))).toEqual(paid);
});

it("knows a person whose document or whose account was corrected", () => {
  const rows = [
    { document: "a", destination: "elsewhere", amount: 1n },
    { document: "z", destination: "account b", amount: 2n },
  ];
  expect(compareRows(rows, paymentsOf("a1 b2")).map(({ paid }) => paid)).toEqual([1n, 2n]);
});
