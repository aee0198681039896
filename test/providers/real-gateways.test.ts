import { describe, expect, it } from "vitest";
import { at, newId } from "../support/events.ts";
import { fetched, reconciled, stripeEvent, uploaded } from "../support/gateways.ts";
import { launchWithGateways } from "../support/launch.ts";
import { everyOrder, movedBy, orderOf } from "../support/orders.ts";
import { until } from "../support/wait.ts";

const DAY_S = 86_400;
const { app, stripe, mercadopago, unsent, clock } = await launchWithGateways();
async function told() {
  for (const event of unsent()) await app.deliver(event);
  await fetched(app);
}
const stateOf = async ({ reference }) => (await app.get(`/v1/expected-payments/${reference}`)).state;

describe("Stripe", () => {
  const charge = (id, type, amount_captured, day, more = {}) =>
    stripeEvent(
      type,
      { id, amount: 1000, amount_captured, captured: amount_captured === 1000, status: "succeeded", ...more },
      day * DAY_S,
    );

  it("books each part of a multicapture on its own day, in any order", async () => {
    const sales = () => Promise.all([1, 2, 3].map((day) => app.net("income:sales", { as_of: at(day * DAY_S + 1) })));
    for (const order of everyOrder([0, 1, 2])) {
      const [id, before] = [newId("ch"), await sales()];
      const events = [
        charge(id, "charge.updated", 400, 1),
        charge(id, "charge.updated", 700, 2),
        charge(id, "charge.captured", 1000, 3),
      ];
      await app.play(...order.map((index) => events[index]));
      expect(
        (await sales()).map((net, day) => before[day] - net),
        String(order),
      ).toEqual([400n, 700n, 1000n]);
    }
  });

  it("pays an order whose reference only the Checkout Session has, in any order", async () => {
    for (const steps of everyOrder([0, 1])) {
      const [order, payment_intent] = [orderOf({ "liabilities:sellers:ana": 1000 }), newId("pi")];
      await app.post("/v1/expected-payments", order);
      const events = [
        charge(newId("ch"), "charge.succeeded", 1000, 0, { payment_intent }),
        stripeEvent("checkout.session.completed", {
          id: newId("cs"),
          object: "checkout.session",
          payment_intent,
          client_reference_id: order.reference,
        }),
      ];
      expect(
        await movedBy(
          app,
          steps.map((index) => events[index]),
        ),
      ).toEqual({ "assets:stripe:clearing": 1000, "liabilities:sellers:ana": -1000 });
    }
  });

  it("knows network costs, the minimum balance and Connect", async () => {
    const rows = { network_cost: -3, payout_minimum_balance_hold: -50, transfer: -1000, platform_earning: 100 };
    for (const row of Object.entries(rows)) stripe.adjust(...row);
    expect(await movedBy(app, [() => reconciled(app, "stripe")])).toEqual({
      "assets:stripe:balance": -953,
      "assets:stripe:reserved": 50,
      "expenses:fees": 3,
      "income:sales": 1000,
      "income:commission": -100,
    });
    expect(await app.list("/v1/exceptions", { kind: "needs_review" })).toEqual([]);
  });

  it("reads the payouts report, and asks for a zone only where it changes the day", async () => {
    const payouts =
      "payout_id,effective_at,currency,gross,fee,net,reporting_category,balance_transaction_id\npo_1,2026-03-04 00:00:00,cop,9,0,9,payout,txn_p";
    expect(await movedBy(app, [() => uploaded(app, "stripe", payouts)])).toEqual({
      "assets:stripe:balance": -900,
      "assets:stripe:clearing": 900,
    });
    const night =
      "balance_transaction_id,created,currency,gross,fee,net,reporting_category\ntxn_n,2026-04-01 02:00:00,cop,1,0,1,charge";
    expect((await uploaded(app, "stripe", night)).json.message).toContain("option zone");
    const dayIn = async (zone) => (await uploaded(app, "stripe", night, { zone, dry_run: "true" })).json.first_day;
    expect([await dayIn("UTC"), await dayIn("UTC-5")]).toEqual(["2026-03-31", "2026-04-01"]);
  });

  it("names the permission that a key lacks, and not the key", async () => {
    const message = `The provided key 'sk_live_***${stripe.key.slice(-4)}' lacks 'rak_balance_transaction_source_read'`;
    stripe.faults.push({ status: 403, body: { error: { message } } });
    const { error } = await reconciled(app, "stripe");
    expect(error).toContain("The provided key … lacks 'rak_balance_transaction_source_read'");
  });
});

describe("Mercado Pago", () => {
  it("counts the shipping in the sale and in its refund", async () => {
    const order = orderOf({ "liabilities:sellers:beto": 11_200 });
    await app.post("/v1/expected-payments", order);
    const payment = mercadopago.pay(10_000, { shipping_amount: 12, external_reference: order.reference });
    await told();
    expect(await stateOf(order)).toBe("paid");
    mercadopago.refund(payment, 11_200);
    await told();
    expect([await stateOf(order), (await reconciled(app, "mercadopago")).counts.open]).toEqual(["refunded", 0]);
  });

  it("finds a transfer that sent no notice, passes a validation, and leaves clearing alone for a top-up", async () => {
    const [topUp] = ["account_fund", "money_transfer"].map((operation_type) =>
      mercadopago.pay(500, { operation_type }),
    );
    mercadopago.pay(0, { operation_type: "card_validation" });
    unsent();
    const rows = [`${topUp.id};SETTLEMENT;5`, "1;SETTLEMENT;-2", "2;CASHBACK;1", "3;PAYOUTS;-3"].map(
      (row) => `${row};${row.split(";")[2]};2026-03-02`,
    );
    const report = [
      "SOURCE_ID;TRANSACTION_TYPE;TRANSACTION_AMOUNT;SETTLEMENT_NET_AMOUNT;TRANSACTION_DATE",
      ...rows,
    ].join("\n");
    const run = async () => expect((await reconciled(app, "mercadopago")).state).toBe("done");
    expect(await movedBy(app, [() => uploaded(app, "mercadopago", report), run])).toEqual({
      "assets:mercadopago:balance": 100,
      "assets:mercadopago:clearing": 500,
      "assets:in_transit": -200,
      "liabilities:unapplied": -500,
      "expenses:purchases": 200,
      "income:other": -100,
    });
    expect(await app.list("/v1/exceptions", { kind: "needs_review" })).toHaveLength(2);
  });

  it("asks again after an empty answer, and puts an endless wait to a person", async () => {
    mercadopago.faults.push({ status: 200, body: {} }, { status: 429, retry_after: "1798700000" });
    mercadopago.pay(700);
    const before = await app.net("income:sales");
    await app.deliver(unsent()[0]);
    const { id } = await until(
      "the exception",
      async () => clock.skip(200) && (await app.list("/v1/exceptions", { kind: "long_wait" }))[0],
    );
    await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "A time, not a wait" });
    await until("the sale", async () => clock.skip(200) && (await app.net("income:sales")) === before - 700n);
  });

  it("cancels a run", async () => {
    mercadopago.faults.push({ status: 429, retry_after: "600" });
    const { id } = (await app.post("/v1/reconciliations", { source: "mercadopago" })).json;
    await until("its call", () => !mercadopago.faults.length);
    expect((await app.post(`/v1/reconciliations/${id}/cancellation`)).json.state).toBe("canceled");
    clock.skip(600_000);
    expect((await reconciled(app, "mercadopago")).state).toBe("done");
  });
});

it("leaves books that verify", async () => expect(await app.verify()).toMatchObject({ problems: [] }));
