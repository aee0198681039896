import fc from "fast-check";
import { expect, it } from "vitest";
import { isWaiting } from "../../src/lifecycle/resource.ts";
import { answerEvent } from "../../src/providers/own-events.ts";
import { at, capture, cop, payment, refund } from "../support/events.ts";
import { newGateways, STORIES } from "../support/gateways.ts";
import { allFactsOf, decideAll, postedByDay } from "../support/pure-books.ts";

const SEED = Number(process.env.SEED ?? 20260310);

/** Gives the books that every order of the events comes to, each event told twice. */
function booksInAnyOrder(events) {
  const facts = events.flatMap(allFactsOf);
  function booksOf(order) {
    const { family, posted } = decideAll(order);
    const states = Object.fromEntries(
      [...family].map(([path, resource]) => [path, isWaiting(resource) ? "waiting" : resource.state]),
    );
    return { states, days: postedByDay(events[0].source, posted) };
  }
  const first = booksOf(facts);
  const anyOrder = fc.shuffledSubarray([...facts, ...facts], { minLength: 2 * facts.length });
  fc.assert(
    fc.property(anyOrder, (order) => void expect(booksOf(order)).toEqual(first)),
    { seed: SEED, numRuns: 150 },
  );
  const net = (account) =>
    Object.entries(first.days).reduce(
      (sum, [name, amount]) => sum + (name.includes(` ${account} `) ? Number(amount) : 0),
      0,
    );
  return { ...first, net };
}

it.for(Object.keys(STORIES))("gives the same books on every day, in any order: %s", (name) => {
  let time_ms = Date.parse(at(0));
  const gateways = newGateways(() => (time_ms += 9 * 3_600_000));
  // A notice holds no money, so each stands for the answer that it would fetch.
  const answers = [];
  const change = gateways.mercadopago.change.bind(gateways.mercadopago);
  gateways.mercadopago.change = (row, changes) => {
    change(row, changes);
    answers.push({ source: "mercadopago", body: answerEvent("payment", { payment: row }) });
  };
  const [sales, refunds, disputes] = STORIES[name](gateways, 500_000);
  const { net, states } = booksInAnyOrder([...answers, ...gateways.unsent()]);
  expect([-net("income:sales") || 0, net("income:refunds")]).toEqual([sales, refunds]);
  if (!answers.length) expect(net("expenses:disputes")).toBe(disputes);
  expect(Object.values(states).includes("waiting")).toBe(name.includes("basil"));
});

const DAY = 86_400;
const dispute = (end, day, more = {}) =>
  payment(`dispute.${end}`, { payment_id: "p", dispute_id: "d", amount: cop(1000), ...more }, day * DAY);
const voided = (day, more = {}) => payment("payment.voided", { payment_id: "p", ...more }, day * DAY);
const fee = { fee: cop(150) };

it.for([
  ["a dispute opened", [dispute("opened", 1, fee)], [0, 1000, 150]],
  ["a dispute lost, its fee told twice", [dispute("opened", 1, fee), dispute("lost", 2, fee)], [0, 1000, 150]],
  ["a dispute won, which keeps its fee", [dispute("opened", 1, fee), dispute("won", 2)], [0, 0, 150]],
  ["a dispute lost and then won", [dispute("opened", 1), dispute("lost", 2), dispute("won", 3)], [0, 0, 0]],
  ["a dispute beside a refund", [refund("p", "r", 1000), dispute("lost", 2)], [1000, 1000, 0]],
])("posts %s alike in any order", ([, events, expected]) => {
  const { net } = booksInAnyOrder([capture("p", 1000), ...events]);
  expect(["income:refunds", "expenses:disputes", "expenses:fees"].map(net)).toEqual(expected);
});

it.for([
  ["the whole payment", [voided(1)], 0],
  ["the whole payment, told on two days", [voided(1), voided(2)], 0],
  ["one capture", [voided(1, { capture_id: "a" })], -300],
  ["a payment that was also refunded", [voided(1), refund("p", "r", 100)], 0],
])("voids %s alike in any order", ([, events, sales]) => {
  const { net, days } = booksInAnyOrder([
    capture("p", 700, { capture_id: "a" }),
    capture("p", 300, { capture_id: "b" }),
    ...events,
  ]);
  expect([net("income:sales"), days["2026-03-10 income:sales COP"]]).toEqual([sales, -1000n]);
});
