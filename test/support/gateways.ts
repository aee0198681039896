import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fc from "fast-check";
import { MercadoPagoStandIn } from "../../src/providers/mercadopago/stand-in.ts";
import { StripeStandIn } from "../../src/providers/stripe/stand-in.ts";
import { WompiStandIn } from "../../src/providers/wompi/stand-in.ts";
import { GATEWAY_SECRETS } from "./client.ts";
import { at, newId } from "./events.ts";
import { until } from "./wait.ts";

const USUAL = ["transaction.id", "transaction.status", "transaction.amount_in_cents"];

/** Wompi's checksum lies in the body. */
export function fromWompi(body, { properties = USUAL, secret = GATEWAY_SECRETS.WOMPI_EVENTS_SECRET } = {}) {
  const values = properties.map((path) => path.split(".").reduce((holder, name) => holder?.[name], body.data));
  const checksum = createHash("sha256")
    .update(`${values.join("")}${body.timestamp}${secret}`)
    .digest("hex");
  return { source: "wompi", body: { ...body, signature: { properties, checksum } } };
}

/** The three stand-ins. `unsent` takes the webhooks that they have yet to send. */
export function newGateways(clock = Date.now) {
  const gateways = {
    stripe: new StripeStandIn("cop", clock),
    wompi: new WompiStandIn(clock),
    mercadopago: new MercadoPagoStandIn(clock),
  };
  const all = Object.values(gateways);
  return {
    ...gateways,
    unsent: () =>
      Object.entries(gateways).flatMap(([source, { unsent }]) =>
        unsent.splice(0).map((body) => (source === "wompi" ? fromWompi(body) : { source, body })),
      ),
    async start() {
      await Promise.all(all.map((each) => each.start()));
      return Object.assign({}, GATEWAY_SECRETS, ...all.map(({ env }) => env));
    },
    stop() {
      for (const each of all) each.stop();
    },
  };
}

/** What can happen to one sale of `amount`. Each gives its effect on sales, refunds and disputes. */
export const STORIES = {
  "stripe sale": ({ stripe }, amount) => stripe.charge(amount) && [amount, 0, 0],
  "stripe captured for less": ({ stripe }, amount) =>
    stripe.charge(amount + 500, { captured: amount }) && [amount, 0, 0],
  "stripe captured for less, before basil": ({ stripe }, amount) =>
    stripe.charge(amount + 500, { captured: amount, release: true }) && [amount, 0, 0],
  "stripe refunded twice": ({ stripe }, amount) => {
    const charge = stripe.charge(amount);
    for (const _ of [1, 2]) stripe.refund(charge, 700);
    return [amount, 1400, 0];
  },
  "stripe refund that fails": ({ stripe }, amount) =>
    stripe.fail(stripe.refund(stripe.charge(amount), 700)) ?? [amount, 0, 0],
  "stripe dispute won": ({ stripe }, amount) => stripe.dispute(stripe.charge(amount), "won") ?? [amount, 0, 0],
  "stripe dispute lost": ({ stripe }, amount) => stripe.dispute(stripe.charge(amount), "lost") ?? [amount, 0, amount],
  "stripe payout that fails": ({ stripe }, amount) => stripe.fail(stripe.payOut(amount)) ?? [0, 0, 0],
  "wompi second attempt": ({ wompi }, amount) =>
    wompi.attempt(amount, `w-${amount}`, "DECLINED") && wompi.attempt(amount, `w-${amount}`) && [amount, 0, 0],
  "wompi void": ({ wompi }, amount) => wompi.move(wompi.attempt(amount, "voided"), "VOIDED") ?? [0, 0, 0],
  "mercadopago sale": ({ mercadopago }, amount) => mercadopago.pay(amount) && [amount, 0, 0],
  "mercadopago refunded twice": ({ mercadopago }, amount) => {
    const payment = mercadopago.pay(amount);
    for (const _ of [1, 2]) mercadopago.refund(payment, 705);
    return [amount, 1410, 0];
  },
  "mercadopago chargeback": ({ mercadopago }, amount) =>
    mercadopago.chargeBack(mercadopago.pay(amount), amount) ?? [amount, 0, amount],
};

/** Plays random stories, and gives their webhooks shuffled, some twice and a fifth never. */
export function trade(gateways, seed, size) {
  const anyStory = fc.tuple(fc.constantFrom(...Object.values(STORIES)), fc.integer({ min: 100_000, max: 90_000_000 }));
  const effects = fc
    .sample(fc.noBias(anyStory), { seed, numRuns: size })
    .map(([story, amount]) => story(gateways, amount));
  const events = gateways.unsent();
  const copies = fc.sample(fc.noBias(fc.constantFrom(0, 1, 1, 1, 2)), { seed, numRuns: events.length });
  const sent = events.flatMap((event, index) => Array(copies[index]).fill(event));
  const [deliveries] = fc.sample(fc.shuffledSubarray(sent, { minLength: sent.length }), { seed, numRuns: 1 });
  return { deliveries, totals: [0, 1, 2].map((column) => effects.reduce((sum, effect) => sum + effect[column], 0)) };
}

export const fetched = (app) =>
  until(
    "the fetches' end",
    async () => {
      const { events, fetches } = await app.get("/v1/status");
      return !events.pending && !fetches.pending;
    },
    120,
  );

export async function reconciled(app, source, more = {}) {
  const run = await app.run("/v1/reconciliations", { source, to: new Date(Date.now() + 5000).toISOString(), ...more });
  await app.settled();
  return run;
}

export async function uploaded(app, source, file, query = {}) {
  const answer = await app.request("POST", `/v1/settlements?${new URLSearchParams({ source, ...query })}`, file);
  await app.settled();
  return answer;
}

/** Once reconciled and settled, the books equal each stand-in's own ledger, and nothing is left in clearing. */
export async function assertSettled(app, gateways, [sales, refunds, disputes]) {
  for (const source of ["stripe", "wompi", "mercadopago"]) {
    const { state, error, counts } = await reconciled(app, source);
    assert.deepEqual([state, error, counts.open], ["done", null, 0], `the reconciliation of ${source}`);
    if (source !== "stripe") assert.equal((await uploaded(app, source, gateways[source].report())).status, 200);
    assert.deepEqual(
      [await app.net(`assets:${source}:balance`), await app.net(`assets:${source}:clearing`)],
      [BigInt(gateways[source].balance), 0n],
      source,
    );
  }
  await fetched(app);
  const nets = await app.nets();
  assert.deepEqual(
    [-nets["income:sales"], nets["income:refunds"] ?? 0, nets["expenses:disputes"] ?? 0],
    [sales, refunds, disputes],
  );
  assert.deepEqual(
    (await app.list("/v1/exceptions")).filter(({ message }) => !message.includes("has a chargeback")),
    [],
  );
  assert.deepEqual((await app.verify()).problems, [], "the verification");
}

const unix = (time) => Math.floor(Date.parse(at(time)) / 1000);

export const wompiSale = (id, amount_in_cents, reference, status = "APPROVED", time = 0) =>
  fromWompi({
    event: "transaction.updated",
    data: { transaction: { id, amount_in_cents, reference, status, currency: "COP", finalized_at: at(time) } },
    environment: "prod",
    timestamp: unix(time),
  });

/** `created` is the object's time, and `time` the event's. */
export const stripeEvent = (type, { created = 0, ...object }, time = created) => ({
  source: "stripe",
  body: {
    id: newId("evt"),
    object: "event",
    type,
    created: unix(time),
    livemode: true,
    data: { object: { object: type.split(".")[0], currency: "cop", created: unix(created), ...object } },
  },
});

export const stripePayout = (amount, id = newId("po"), status = "paid", time = 0) =>
  stripeEvent(`payout.${status}`, { id, amount, status }, time);
