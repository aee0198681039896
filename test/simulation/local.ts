// Sales at Bold, PayU and ePayco, which are settled by their reports. The stand-ins' own balances are the model.

import assert from "node:assert/strict";
import fc from "fast-check";
import { deliverThrough } from "../support/endure.ts";
import { fetched, uploaded } from "../support/gateways.ts";

/** What can happen to a sale. Each gives the pesos that are sales and tips in the end. */
const STORIES = [
  ({ bold }, pesos) => bold.sell(pesos) && [pesos, 0],
  ({ bold }, pesos) => bold.sell(pesos + 500, { tip: 500 }) && [pesos, 500],
  ({ bold }, pesos) => bold.sell(pesos, { type: "SALE_REJECTED" }) && [0, 0],
  ({ bold }, pesos) => bold.tell("VOID_APPROVED", bold.sell(pesos)) && [0, 0],
  ({ payu }, pesos, reference) => payu.attempt(pesos * 100, reference) && [pesos, 0],
  ({ payu }, pesos, reference) =>
    payu.attempt(pesos * 100, reference, "DECLINED") && payu.attempt(pesos * 100, reference) && [pesos, 0],
  ({ epayco }, pesos, reference) => epayco.pay(pesos, reference) && [pesos, 0],
  ({ epayco }, pesos, reference) => epayco.pay(pesos, reference, "2") && [0, 0],
  ({ epayco }, pesos, reference) => epayco.move(epayco.pay(pesos, reference), "6") ?? [0, 0],
];

export async function sellLocally(servers, gateways, faults, seed, size) {
  const [app] = servers;
  const anyStory = fc.tuple(fc.constantFrom(...STORIES), fc.integer({ min: 2000, max: 900_000 }));
  const effects = fc
    .sample(fc.noBias(anyStory), { seed, numRuns: size })
    .map(([story, pesos], index) => story(gateways, pesos, `order-${index}`));
  const events = gateways.unsent();
  const sent = [...events, ...events.filter((_, index) => index % 3 === 0)];
  const [deliveries] = fc.sample(fc.shuffledSubarray(sent, { minLength: sent.length }), { seed, numRuns: 1 });
  await deliverThrough(servers, deliveries, faults);
  await fetched(app);
  for (const source of ["bold", "payu", "epayco"]) {
    assert.equal((await uploaded(app, source, gateways[source].report())).status, 200);
    const left = [await app.net(`assets:${source}:balance`), await app.net(`assets:${source}:clearing`)];
    assert.deepEqual(left, [BigInt(gateways[source].balance), 0n], source);
  }
  const totals = [0, 1].map((column) => BigInt(effects.reduce((sum, effect) => sum - 100 * effect[column], 0)));
  assert.deepEqual([await app.net("income:sales"), await app.net("liabilities:tips")], totals, "sales and tips");
  assert.deepEqual([await app.list("/v1/exceptions"), (await app.verify()).problems], [[], []]);
}
