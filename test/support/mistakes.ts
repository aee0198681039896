// Mistakes among true events. Once they are voided, the books must be those of the true events alone.
import assert from "node:assert/strict";
import fc from "fast-check";
import { insistOn } from "./endure.ts";
import { newId } from "./events.ts";
import { storm } from "./histories.ts";

const dataOf = ({ body }) => body.event?.data ?? body.data;
const daysLater = (time, days) => new Date(Date.parse(time) + days * 86_400_000).toISOString();

/** Ways to make a wrong event out of a copy of a true one. */
const SLIPS = [
  (event) => Object.assign(dataOf(event).amount, { amount: Number(dataOf(event).amount.amount) + 1 }),
  ({ body }) => {
    if (body.data) body.timestamp = daysLater(body.timestamp, -2);
    else body.event.data.updated_at = daysLater(body.event.data.updated_at ?? body.event.data.transaction_at, 2);
  },
  (event) => {
    if (event.body.data) Object.assign(event.body, { type: "payment.refunded" }).data.refund_id = newId("wrong");
    else dataOf(event).amount.amount = 1;
  },
  (event) => {
    if (event.body.data) event.body.type = "payment.voided";
    else dataOf(event).amount.currency = "USD";
  },
];

/** A storm, with wrong events about its resources and whole histories that never happened among its deliveries. */
export function stormWithMistakes(size, seed, mistakes = size) {
  const { histories, deliveries } = storm(size, seed);
  const anySlip = fc.tuple(fc.nat(deliveries.length - 1), fc.constantFrom(...SLIPS));
  const wrong = fc.sample(fc.noBias(anySlip), { seed, numRuns: mistakes }).map(([index, slip]) => {
    const event = structuredClone(deliveries[index]);
    if (event.body.event_id) event.body.event_id = newId("wrong");
    slip(event);
    return event;
  });
  const invented = storm(Math.ceil(mistakes / 5), seed + 1);
  const all = [...deliveries, ...wrong, ...invented.deliveries];
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 });
  return { histories, deliveries: shuffled, wrong, invented: invented.histories };
}

export async function voidOn(app, body) {
  const { status, json } = await insistOn(app, "/v1/voidings", { note: "A mistake", ...body });
  assert.equal(status, 200, json.message);
  return json;
}

/** Voids the mistakes one by one, in an order that the seed gives, and some true payments too, which it then brings back. */
export async function voidMistakes(app, { histories, wrong, invented }, seed) {
  const selections = invented.map(({ source, id }) => ({ source, resource_id: id }));
  for (const event of wrong)
    selections.push({ source: event.source, event_ids: [(await app.deliver(event)).json.event_id] });
  const slips = histories
    .filter((_, index) => index % 7 === 0 && index < wrong.length)
    .map(({ source, id }) => ({ source, resource_id: id }));
  const [order] = fc.sample(fc.shuffledSubarray(selections, { minLength: selections.length }), { seed, numRuns: 1 });
  const steps = [...slips, ...slips.map((each) => ({ ...each, undo: true })), ...order];
  for (const [index, selection] of steps.entries()) {
    await voidOn(app, selection);
    if (index % 15 === 14) await app.settled(120);
  }
  await app.settled(120);
}
