import { describe, expect, it } from "vitest";
import { GATEWAY_SECRETS, SECRETS } from "../support/client.ts";
import { capture, cop, payment } from "../support/events.ts";
import { assertSettled, fetched, fromWompi, reconciled, trade } from "../support/gateways.ts";
import { launch, launchWithGateways, tempFile } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { pooled, until } from "../support/wait.ts";

const kindsOf = async (app) => (await app.list("/v1/exceptions")).map(({ kind }) => kind);

/** Moves the clock on until the probe holds, as a long outage would. */
const eventually = (clock, probe) => until("a retry", async () => (await probe()) || void clock.skip(20_000));

it("equals each gateway's own ledger, through pages, outages and lost webhooks", async () => {
  const { app, ...gateways } = await launchWithGateways();
  const { deliveries, totals } = trade(gateways, 7, 150);
  for (let index = 0; index < 200; index++)
    totals[0] += gateways.wompi.attempt(100_000, `lost-${index}`).amount_in_cents;
  for (const source of ["stripe", "wompi", "mercadopago"])
    gateways[source].faults.push({ status: 429, retry_after: "1" }, "drop");
  await pooled(8, deliveries, (event) => app.deliver(event));
  await assertSettled(app, gateways, totals);
  const { balances, differences } = await reconciled(app, "stripe");
  expect([balances.map(({ gap }) => gap), differences]).toEqual([["0"], []]);

  await fetched(app);
  const before = [await app.nets(), await app.list("/v1/events"), gateways.mercadopago.calls.length];
  await app.replay();
  await fetched(app);
  expect(
    [await app.nets(), await app.list("/v1/events"), gateways.mercadopago.calls.length].map(
      (each) => each.length ?? each,
    ),
  ).toEqual(before.map((each) => each.length ?? each));
}, 120_000);

describe("Stripe", () => {
  it("converts a sale once, books what it does not know, and tells a release from a refund", async () => {
    const { app, stripe, unsent } = await launchWithGateways();
    stripe.currency = "usd";
    const charge = stripe.charge(40_000_000, {
      currency: "cop",
      captured: 28_000_000,
      release: true,
      reference: "order-1",
    });
    stripe.fail(stripe.refund(charge, 4_000_000));
    stripe.refund(stripe.charge(1000, { captured: 700 }), 300);
    stripe.adjust("financing_paydown", -50);
    await app.play(...unsent());
    expect([await kindsOf(app), await app.net("income:refunds")]).toEqual([["refund_waiting", "refund_waiting"], 0n]);

    await reconciled(app, "stripe");
    expect(await app.nets()).toEqual({ "income:sales": -28_000_000, "equity:conversion": 28_000_000 });
    expect(await app.nets("USD")).toEqual({
      "assets:stripe:balance": stripe.balance,
      "equity:conversion": -7000,
      "expenses:fees": 310,
      "income:sales": -700,
      "income:refunds": 300,
      "liabilities:unapplied": 50,
    });
    expect([await kindsOf(app), (await app.verify()).problems]).toEqual([["needs_review"], []]);
    const { journals } = await app.get(`/v1/resources/stripe/payment/${charge.id}`);
    expect(new Set(journals.map(({ resource_kind }) => resource_kind))).toEqual(
      new Set(["capture", "refund", "settlement", "conversion"]),
    );
  });

  it("without a key, tells of a refund that no event has named, and lets a lapsed authorisation go", async () => {
    const { app, stripe, unsent, clock } = await launchWithGateways({
      keys: false,
      sources: { stripe: { reference_key: "order" } },
    });
    stripe.refund(Object.assign(stripe.charge(1000), { metadata: { order: "order-2" } }), 400);
    const events = unsent();
    await app.play(...events.slice(0, -2));
    await eventually(clock, async () => (await kindsOf(app)).includes("fetch_failing"));
    await app.play(events.at(-1));
    await eventually(clock, async () => !(await kindsOf(app)).length);
    expect((await app.list("/v1/resources", { reference: "order-2" })).length).toBeGreaterThan(0);

    const about = (object, type) => ({
      source: "stripe",
      body: {
        ...events[0].body,
        id: `evt_${type}`,
        type,
        data: { object: { ...events[0].body.data.object, ...object } },
      },
    });
    await app.play(about({ object: "refund", id: "re_2", charge: "ch_2" }, "refund.created"));
    expect(await kindsOf(app)).toEqual(["refund_waiting"]);
    await app.play(about({ id: "ch_2", captured: false, amount_captured: 0 }, "charge.expired"));
    expect([await kindsOf(app), await app.net("income:refunds"), (await app.verify()).problems]).toEqual([
      [],
      400n,
      [],
    ]);
  });

  it("takes a redelivery with another count of pending webhooks for a duplicate", async () => {
    const { app, stripe, unsent } = await launchWithGateways({ keys: false });
    stripe.charge(1000);
    const [event] = unsent();
    const answers = await app.play(event, { ...event, body: { ...event.body, pending_webhooks: 0 } });
    expect(answers.map(({ answer, event_id }) => `${answer} ${event_id}`)).toEqual([
      `accepted ${event.body.id}`,
      `duplicate ${event.body.id}`,
    ]);
  });
});

it("posts what Wompi's API confirms of an event that its checksum does not vouch for", async () => {
  const { app, wompi } = await launchWithGateways();
  wompi.attempt(5000, "order-3");
  const [body] = wompi.unsent;
  body.data.transaction.amount_in_cents = 9_000_000;
  await app.play(fromWompi(body, { properties: ["transaction.id"] }));
  await fetched(app);
  expect(await app.net("income:sales")).toBe(-5000n);
  const forged = { $asiento: "answer", type: "transaction", ...fromWompi(body).body };
  expect((await app.deliver({ source: "wompi", body: forged })).code).toBe("body_reserved");
});

it("keeps Mercado Pago's notices until it has a token and the API answers, and holds up no other source", async () => {
  const first = await launchWithGateways({ keys: false });
  const { mercadopago } = first;
  mercadopago.pay(5000);
  await first.app.play(...first.unsent());
  expect((await first.app.list("/v1/exceptions")).map(({ message }) => message)).toEqual([
    expect.stringContaining("until you set MERCADOPAGO_ACCESS_TOKEN"),
  ]);
  await first.app.stop();

  mercadopago.faults.push(...Array(200).fill({ status: 503 }));
  const { app, clock, stripe } = await launchWithGateways({ ...first.app.storage, ...mercadopago.env });
  await eventually(clock, async () => (await app.list("/v1/exceptions"))[0].message.includes("answered 503"));
  const stalled = (await app.post("/v1/reconciliations", { source: "mercadopago" })).json;
  stripe.charge(1000);
  expect([(await reconciled(app, "stripe")).state, (await app.get(`/v1/reconciliations/${stalled.id}`)).state]).toEqual(
    ["done", "running"],
  );
  mercadopago.faults.length = 0;
  await eventually(clock, async () => !(await kindsOf(app)).length);
  await fetched(app);
  expect(await app.net("assets:mercadopago")).toBe(5000n);
});

it("never mixes test and live money", async () => {
  const secret = "test_events_0123456789";
  const { app, wompi, stripe, unsent } = await launchWithGateways({
    WOMPI_EVENTS_SECRET: secret,
    WOMPI_PRIVATE_KEY: undefined,
  });
  wompi.attempt(5000, "order-4");
  const tests = await app.play(fromWompi(wompi.unsent.pop(), { secret }), capture("pay_1", 5, { mode: "test" }));
  expect(tests.map(({ status, reason }) => `${status} ${reason.slice(0, 12)}`)).toEqual([
    "ignored it is a test",
    "ignored it is a test",
  ]);
  stripe.charge(1000);
  await app.play(...unsent());
  await app.stop();
  await expect(launch({ ...app.storage, ...GATEWAY_SECRETS, ASIENTO_MODE: "test" })).rejects.toThrow(
    "The source stripe has live movements",
  );

  stripe.key = "sk_test_1";
  const other = await launch({ ...GATEWAY_SECRETS, ...stripe.env });
  expect([(await reconciled(other, "stripe")).error, await other.nets()]).toEqual([
    expect.stringContaining("it is a test"),
    {},
  ]);
});

it("voids each capture of a payment, in either order and across batches", async () => {
  const app = await launch();
  const voided = (payment_id) => payment("payment.voided", { payment_id }, 90_000);
  const captures = (id) => [capture(id, 700, { capture_id: "a", fee: cop(7) }), capture(id, 300, { capture_id: "b" })];
  await app.play(...captures("p1"), voided("p1"), voided("p2"), ...captures("p2"));
  expect([
    await app.nets(),
    await app.net("income:sales", { as_of: "2026-03-10" }),
    (await app.verify()).problems,
  ]).toEqual([{}, -2000n, []]);
  expect(await app.get("/v1/resources/payments/payment/p2")).toMatchObject({ state: "voided", captured: "0" });
});

it("signs for each gateway at the command line", async () => {
  const { app, stripe, wompi, mercadopago } = await launchWithGateways();
  stripe.charge(1000);
  wompi.attempt(2000, "order-5");
  mercadopago.pay(4000);
  for (const { unsent } of [stripe, wompi, mercadopago])
    expect(
      (await cli(["send", tempFile("event.json", unsent[0])], { ...SECRETS, ...GATEWAY_SECRETS, ASIENTO_URL: app.url }))
        .stdout,
    ).toMatch(/^accepted/);
  await fetched(app);
  expect(await app.net("income:sales")).toBe(-7000n);
});

it("reconciles a gateway each day only once it is used", async () => {
  const daily = { reconcile_daily: true };
  const { app, clock, stripe, unsent } = await launchWithGateways({ sources: { stripe: daily, wompi: daily } });
  stripe.charge(1000);
  await app.play(...unsent());
  const runs = await until("a run", async () =>
    (await app.list("/v1/reconciliations")).find(({ state }) => state !== "running")
      ? app.list("/v1/reconciliations")
      : void clock.skip(60_000),
  );
  expect(new Set(runs.map(({ source }) => source))).toEqual(new Set(["stripe"]));
});
