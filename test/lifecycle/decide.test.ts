import { expect, it } from "vitest";
import { pathOf } from "../../src/lifecycle/resource.ts";
import { joinTerms, readTerms, writeTerms } from "../../src/lifecycle/terms.ts";
import { capture, payment, refund, transfer } from "../support/events.ts";
import { decideAll, factsOf } from "../support/pure-books.ts";

const noon = (day) => `2026-03-${day.padStart(2, "0")}T17:00:00Z`;
const entriesOf = ({ posted }) =>
  posted
    .map(({ at, number, is_reversal }) => `${is_reversal ? "-" : "+"}${number} ${Number(at.slice(8, 10))}`)
    .join(", ");

it.for([
  // A transfer's events in the order of arrival, with their days; their outcomes; what is posted (+) and reversed (-).
  ["approved 2", "applied", "+1 2"],
  ["approved 2, approved 2", "applied stale", "+1 2"],
  ["approved 2, in_progress 3", "applied stale", "+1 2"],
  ["approved 2, declined 14", "applied applied", "+1 2, -1 14"],
  ["declined 14, approved 2", "applied stale", "+1 2, -1 14"],
  ["declined 2, approved 14", "applied applied", "+1 14"],
  ["approved 2, approved 20, declined 14", "applied stale stale", "+1 2, -1 14, +2 20"],
  ["approved 20, approved 2", "applied stale", "+1 20, -1 20, +2 2"],
  ["approved 2, declined 20, declined 14", "applied applied stale", "+1 2, -1 20, +2 20, -2 14"],
])("%s is %s, and posts %s", ([events, outcomes, entries]) => {
  const facts = events.split(", ").map((each) => {
    const [state, day] = each.split(" ");
    return factsOf(transfer(state, { id: "trn_1", time: noon(day) }));
  });
  const decided = decideAll(facts);
  expect([decided.outcomes.join(" "), entriesOf(decided)]).toEqual([outcomes, entries]);
});

const failed = (refund_id) => payment("refund.failed", { payment_id: "p", refund_id }, 30);

it.for([
  [
    "before its capture",
    [refund("p", "a", 3), capture("p", 5)],
    "waiting applied",
    "wait a, post p, post a, release a",
  ],
  ["above its capture", [capture("p", 5), refund("p", "a", 6)], "applied waiting", "post p, wait a"],
  [
    "after one that then fails",
    [capture("p", 5), refund("p", "a", 5), refund("p", "b", 5), failed("a")],
    "applied applied waiting applied",
    "post p, post a, wait b, post a, post b, release b",
  ],
  [
    "of another amount",
    [capture("p", 5), refund("p", "a", 1), refund("p", "a", 2)],
    "applied applied conflict",
    "post p, post a",
  ],
])("a refund %s", ([, events, outcomes, effects]) => {
  const decided = decideAll(events.map(factsOf));
  expect([
    decided.outcomes.join(" "),
    decided.effects.map(({ type, resource }) => `${type} ${resource.id}`).join(", "),
  ]).toEqual([outcomes, effects]);
});

it.for([
  ["5 COP", "5 COP, account a, part of l", "5 COP, account a, part of l"],
  ["5 COP, account a", "5 COP, part of l", "5 COP, account a, part of l"],
  ["5 COP, account a", "5 COP, account b", undefined],
  ["5 COP, fee 1", "5 COP", undefined],
  ["5 COP", "5 USD", undefined],
])("the terms %s and %s come to %s", ([a, b, expected]) => {
  const joined = joinTerms(readTerms(a), readTerms(b));
  expect(joined && writeTerms(joined)).toBe(expected);
});

it.for([
  [{ kind: "bank_transfer", id: "a/b#c%", parent_id: "x" }, "bank_transfer/a%2Fb%23c%25"],
  [{ kind: "refund", id: "r", parent_id: "p/1" }, "refund/p%2F1/r"],
])("names %j as %s in stored keys", ([resource, path]) => expect(pathOf(resource)).toBe(path));
