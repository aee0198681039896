// A shop that charges and refunds through the gateways while its servers are killed. The gateways' own records are the model.
import assert from "node:assert/strict";
import fc from "fast-check";
import { buy, checkoutOf, GATEWAYS, refundOf, refundsAt } from "../support/charging.ts";
import { deliverThrough, insistOn } from "../support/endure.ts";
import { assertSettled } from "../support/gateways.ts";
import { reaches } from "../support/mono.ts";
import { pooled, sleep, until } from "../support/wait.ts";

const anySource = fc.constantFrom(...GATEWAYS);
const anyPurchase = fc.record({
  pesos: fc.integer({ min: 2000, max: 900_000 }),
  declines: fc.array(anySource, { maxLength: 2 }),
  source: anySource,
  /** In percent. Together they often ask for more than was paid. */
  refunds: fc.array(fc.constantFrom(20, 40, 40, 70, 100), { maxLength: 4 }),
});
const anyFault = fc.constantFrom(
  "drop",
  "drop",
  { status: 503 },
  { status: 504, is_done: true },
  undefined,
  undefined,
  undefined,
);

/** Tries until the order gives a link. Each try is two clicks, on different servers. */
async function linkFor(servers, body) {
  return until(
    `a link for ${body.reference}`,
    async () => {
      const answers = await Promise.all(
        [servers[0], servers.at(-1)].map((server) => insistOn(server, "/v1/commands", body)),
      );
      const made = answers.find(({ status }) => status === 202)?.json;
      return made
        ? (await reaches(servers[0], made, "accepted rejected failed", undefined, 150)).answer?.url
        : sleep(200);
    },
    200,
  );
}

async function purchase(servers, gateways, { pesos, declines, source, refunds }, index) {
  const [reference, amount] = [`order-${index}`, pesos * 100];
  const hear = () => deliverThrough(servers, gateways.unsent(), []);
  for (const other of declines) {
    buy(gateways, other, await linkFor(servers, checkoutOf(other, reference, amount)), "declined");
    await hear();
  }
  const payment = await until(
    "a payment",
    async () => buy(gateways, source, await linkFor(servers, checkoutOf(source, reference, amount))),
    200,
  );
  await hear();
  const order = () => servers[0].get(`/v1/expected-payments/${reference}`).catch(() => ({}));
  await until(`${reference} to be paid`, async () => (await order()).state === "paid", 150);
  const answers = await Promise.all(
    refunds.map((percent, place) =>
      insistOn(
        servers[place % servers.length],
        "/v1/commands",
        refundOf(source, `${payment.id}`, pesos * percent, `${reference}-${place}`),
      ),
    ),
  );
  assert.deepEqual(
    answers.filter(({ status, code }) => status !== 202 && code !== "refund_too_large"),
    [],
    "other refusals",
  );
  const commands = answers.flatMap(({ status, json }) => (status === 202 ? json : []));
  const taken = commands.reduce((sum, each) => sum + Number(each.amount), 0);
  assert.ok(taken <= amount, `refunds of ${taken} were taken for ${reference}, which paid ${amount}`);
  return { source, payment, amount, commands };
}

/** Gives what was sold and refunded, by the gateways' own records. */
export async function runShop(servers, gateways, faults, seed, size) {
  for (const [place, source] of GATEWAYS.entries())
    gateways[source].writeFaults.push(...fc.sample(fc.noBias(anyFault), { seed: seed + place, numRuns: size }));
  const purchases = fc.sample(fc.noBias(anyPurchase), { seed, numRuns: size });
  const sales = [];
  async function strike() {
    for (const [place, fault] of faults.entries()) {
      const writes = () => GATEWAYS.reduce((sum, source) => sum + gateways[source].writes.length, 0);
      await until("calls to the gateways", () => writes() > (place * size) / 2 || sales.length === size, 200);
      await fault();
    }
  }
  await Promise.all([
    pooled(size, [...purchases.entries()], async ([index, each]) =>
      sales.push(await purchase(servers, gateways, each, index)),
    ),
    strike(),
  ]);

  const [app] = servers;
  const totals = [0, 0, 0];
  await pooled(size, sales, async ({ source, payment, amount, commands }) => {
    const ended = [];
    for (const command of commands) {
      const isLookedUp = ({ state, lookups }) =>
        state === "unknown" && lookups.filter(({ finished_at }) => finished_at).length > 1;
      // As a person would, who finds nothing in the dashboard.
      const resolve = (now) =>
        isLookedUp(now) && app.post(`/v1/commands/${now.id}/resolution`, { action: "not_paid", note: "Simulated" });
      ended.push(await reaches(app, command, "settled failed rejected", resolve, 200));
    }
    const settled = ended.flatMap((each) => (each.state === "settled" ? Number(each.amount) : []));
    const made = refundsAt(gateways, source, payment);
    assert.deepEqual(made.toSorted(), settled.toSorted(), `the refunds of ${payment.id} at ${source}`);
    totals[0] += amount;
    totals[1] += made.reduce((sum, each) => sum + each, 0);
  });
  for (const source of GATEWAYS) gateways[source].writeFaults.length = 0;
  await deliverThrough(servers, gateways.unsent(), []);
  await assertSettled(app, gateways, totals);
}
