import { describe, expect, it } from "vitest";
import { readRows } from "../../src/ledger/allocation/report-rows.ts";
import { capture, cop, credited, deposit, manual, newId, payment, refund, transfer } from "../support/events.ts";
import { stripeEvent, stripePayout, uploaded, wompiSale } from "../support/gateways.ts";
import { launchWithGateways } from "../support/launch.ts";
import { everyOrder, movedBy, orderOf } from "../support/orders.ts";
import { until } from "../support/wait.ts";

const DAY_S = 86_400;
const posting_rules = [{ kind: "deposit", provider_account: "acc_sales", account: "income:sales" }];
const { app } = await launchWithGateways({ keys: false, merchant: { posting_rules } });
let amounts = 10_000;
const newAmount = () => (amounts += 100);
const from = (name) => ({ payer: { name, document_number: "900000001" } });

describe("a gateway's deposit at Mono", () => {
  it.for([
    [from("STRIPE PAYMENTS COLOMBIA"), "assets:in_transit"],
    [from("MERCADOPAGO S.A."), "assets:in_transit"],
    [{ description: "Abono Wompi" }, "assets:wompi:balance"],
    [from("Stripes Ltda"), "liabilities:unapplied"],
  ])("%j comes from %s", async ([fields, account]) => {
    expect(await movedBy(app, [deposit({ amount: 7, ...fields })])).toEqual({ "assets:mono:acc_1": 7, [account]: -7 });
  });

  it("is no sale under a rule for all of an account's deposits", async () => {
    const moved = await movedBy(
      app,
      [from("Stripe"), from("A customer")].map((payer) => deposit({ account: "acc_sales", amount: 9, ...payer })),
    );
    expect(moved).toEqual({ "assets:mono:acc_sales": 18, "assets:in_transit": -9, "income:sales": -9 });
  });

  it("is known by its payout's amount in any order, and a namesake of that amount is not", async () => {
    for (const order of everyOrder([0, 1, 2])) {
      const [amount, id] = [newAmount(), newId("tx")];
      const events = [
        stripePayout(amount),
        deposit({ amount, time: DAY_S, ...from("FIDUCIARIA") }),
        deposit({ id, amount, time: 2 * DAY_S }),
      ];
      expect(
        await movedBy(
          app,
          order.map((index) => events[index]),
        ),
        String(order),
      ).toEqual({
        "assets:stripe:clearing": -amount,
        "assets:mono:acc_1": 2 * amount,
        "liabilities:unapplied": -amount,
      });
      const legs = (await app.list("/v1/journals", { resource_id: id })).flatMap(({ postings }) => postings);
      const unapplied = legs.filter(({ account }) => account === "liabilities:unapplied");
      expect(unapplied.reduce((sum, leg) => sum + (leg.direction === "credit" ? 1 : -1) * Number(leg.amount), 0)).toBe(
        amount,
      );
    }
  });

  it("gives the payout to the deposit that names the gateway, though another came first", async () => {
    const amount = newAmount();
    const moved = await movedBy(app, [
      stripePayout(amount),
      deposit({ amount, time: 60 }),
      deposit({ amount, time: DAY_S, ...from("STRIPE") }),
    ]);
    expect([moved["assets:in_transit"], moved["liabilities:unapplied"]]).toEqual([undefined, -amount]);
  });

  it("is nobody's again if its payout fails, and is not a payout's of over ten days before", async () => {
    const [amount, id] = [newAmount(), newId("po")];
    await app.play(stripePayout(amount, id));
    expect((await movedBy(app, [deposit({ amount, time: 11 * DAY_S })]))["liabilities:unapplied"]).toBe(-amount);
    await app.play(deposit({ amount, time: DAY_S }));
    expect((await movedBy(app, [stripePayout(amount, id, "failed", 2 * DAY_S)]))["liabilities:unapplied"]).toBe(
      -amount,
    );
  });
});

it("books a gateway's deposit in a bank's statement with no rule, and refuses to call it a sale", async () => {
  const amount = newAmount();
  await app.play(stripePayout(amount));
  const account = `assets:bank:${newId("b")}`;
  const lines = [
    `2026-03-12,ABONO ACH,${amount / 100}`,
    "2026-03-12,ABONO WOMPI SAS,55",
    "2026-03-13,ABONO CLIENTE,66",
    "2026-03-13,GMF,-1",
  ];
  const { id } = (await app.post(`/v1/statements?account=${account}`, ["fecha,concepto,valor", ...lines].join("\n")))
    .json;
  expect((await app.post(`/v1/statements/${id}/bookings`, { row: 2, account: "income:sales" })).code).toBe(
    "may_be_posted",
  );
  await app.post("/v1/booking-rules", { contains: "abono", account: "income:sales" });
  expect(await movedBy(app, [() => app.post(`/v1/statements/${id}/rule-bookings`)])).toEqual({
    [account]: amount + 12_100,
    "assets:in_transit": -amount,
    "assets:wompi:balance": -5500,
    "income:sales": -6600,
  });
  expect((await movedBy(app, [deposit({ amount, time: DAY_S })]))["liabilities:unapplied"]).toBe(-amount);
});

describe("a report's row", () => {
  const reporting =
    (source, id, ...rows) =>
    () =>
      uploaded(
        app,
        source,
        ["id,tipo,fecha,monto,neto", ...rows.map(([type, pesos]) => `${id},${type},2026-03-12,${pesos},${pesos}`)].join(
          "\n",
        ),
      );

  it("takes a Wompi refund out of its order's shares, in any order", async () => {
    for (const order of everyOrder([0, 1, 2])) {
      const [id, seller] = [newId("w"), `liabilities:sellers:${newId("s")}`];
      const body = orderOf({ [seller]: 9000, "income:commission": 1000 });
      const steps = [
        () => app.post("/v1/expected-payments", body),
        wompiSale(id, 10_000, body.reference),
        reporting("wompi", id, ["Reembolso", -40]),
      ];
      expect(
        await movedBy(
          app,
          order.map((index) => steps[index]),
        ),
        String(order),
      ).toEqual({
        "assets:wompi:clearing": 10_000,
        "assets:wompi:balance": -4000,
        [seller]: -5400,
        "income:commission": -600,
      });
      expect(await app.get(`/v1/expected-payments/${body.reference}`)).toMatchObject({
        state: "partly_refunded",
        refunded: "4000",
      });
      expect(await app.get(`/v1/resources/wompi/payment/${id}`)).toMatchObject({
        state: "partially_refunded",
        refunded: "4000",
      });
    }
  });

  it.for(["Anulación", "Reembolso"])(
    "of the type %s counts once beside a void's webhook, in any order",
    async (type) => {
      for (const order of everyOrder([0, 1, 2])) {
        const id = newId("w");
        const steps = [
          wompiSale(id, 10_000, id),
          wompiSale(id, 10_000, id, "VOIDED", 600),
          reporting("wompi", id, ["Venta", 100], [type, -100]),
        ];
        expect(
          await movedBy(
            app,
            order.map((index) => steps[index]),
          ),
          String(order),
        ).toEqual({});
      }
    },
  );

  it("counts a refund once beside its webhook, and another by itself, in any order", async () => {
    for (const order of everyOrder([0, 1, 2, 3])) {
      const [id, seller] = [newId("pay"), `liabilities:sellers:${newId("s")}`];
      const body = orderOf({ [seller]: 10_000 });
      const steps = [
        () => app.post("/v1/expected-payments", body),
        capture(id, 10_000, { reference: body.reference }),
        refund(id, "re_1", 1000),
        reporting("payments", id, ["sale", 100], ["refund", -10], ["refund", -25]),
      ];
      expect(
        await movedBy(
          app,
          order.map((index) => steps[index]),
        ),
        String(order),
      ).toEqual({ "assets:payments:balance": 6500, [seller]: -6500 });
    }
  });

  it("posts a chargeback once, with or without its webhook", async () => {
    for (const order of [[0, 1], ...everyOrder([0, 1, 2])]) {
      const id = newId("pay");
      const lost = payment("dispute.lost", { payment_id: id, dispute_id: "d", amount: cop(10_000) }, 99);
      const steps = [capture(id, 10_000), reporting("payments", id, ["sale", 100], ["chargeback", -100]), lost];
      expect(
        await movedBy(
          app,
          order.map((index) => steps[index]),
        ),
        String(order),
      ).toEqual({ "expenses:disputes": 10_000, "income:sales": -10_000 });
    }
  });

  it("asks a person about more than its payment has left", async () => {
    const id = newId("pay");
    const moved = await movedBy(app, [
      capture(id, 10_000),
      refund(id, "re_1", 8000),
      reporting("payments", id, ["refund", -50]),
    ]);
    expect([moved["income:refunds"], await app.exceptionsOf(id)]).toMatchObject([
      8000,
      [{ kind: "needs_review", amount: "5000" }],
    ]);
  });

  it("is no second fee where it holds only withholdings", async () => {
    const id = newId("pay");
    await app.play(capture(id, 10_000, { fee: cop(300) }));
    await uploaded(app, "payments", `id,fecha,monto,retefuente,neto\n${id},2026-03-12,100.00,1.50,98.50`);
    expect([await app.net("assets:taxes:withheld"), await app.exceptionsOf(id)]).toEqual([150n, []]);
  });

  const refunds = (...all) => all.map((amount) => ({ amount, is_dispute: false }));
  it.for([
    [[30n, 30n], [30n], ["told", "refund"]],
    [[10n, 20n], [30n], ["told", "told"]],
    [[30n], [10n, 20n], ["told"]],
    [[60n, 60n], [], ["refund", "excess"]],
  ])("rows of %o beside webhooks of %o are %j", ([rows, told, meanings]) => {
    expect(readRows(refunds(...rows), refunds(...told), 100n)).toEqual(meanings);
  });
});

it("dates a Stripe sale by its capture, in any order", async () => {
  for (const order of everyOrder([0, 1, 2])) {
    const charge = {
      id: newId("ch"),
      amount: 1000,
      status: "succeeded",
      captured: true,
      amount_captured: 1000,
      created: "2026-03-30T15:00:00Z",
    };
    const events = [
      stripeEvent("charge.succeeded", { ...charge, captured: false, amount_captured: 0 }),
      stripeEvent("charge.captured", charge, "2026-04-02T15:00:00Z"),
      stripeEvent("charge.updated", charge, "2026-04-05T15:00:00Z"),
    ];
    const through = () => Promise.all(["2026-04-01", "2026-04-02"].map((as_of) => app.net("income:sales", { as_of })));
    const before = await through();
    await app.play(...order.map((index) => events[index]));
    expect(
      (await through()).map((net, index) => net - before[index]),
      String(order),
    ).toEqual([0n, -1000n]);
  }
});

it("tells of a payment under a near reference, whichever came first, until it has an order", async () => {
  for (const order of everyOrder([0, 1])) {
    const [body, id] = [orderOf({ "liabilities:sellers:ana": 1000 }), newId("cint")];
    const steps = [() => app.post("/v1/expected-payments", body), credited({ id, external_id: `${body.reference}-2` })];
    await movedBy(
      app,
      order.map((index) => steps[index]),
    );
    const other = newId("cint");
    await app.play(credited({ id: other, external_id: `${body.reference}-3`, amount: 999 }));
    expect([await app.exceptionsOf(id), await app.exceptionsOf(other)]).toMatchObject([
      [{ kind: "reference_near" }],
      [],
    ]);
    await app.post(`/v1/expected-payments/${body.reference}/applications`, { resource_id: id, note: "Her second try" });
    expect(await app.exceptionsOf(id)).toEqual([]);
  }
});

it("counts a failed refund towards an order whose reference comes last, and passes a verification after all of that", async () => {
  const [id, body] = [newId("pay"), orderOf({ "liabilities:sellers:ana": 100 })];
  await app.post("/v1/expected-payments", body);
  await app.play(
    refund(id, "a", 40),
    payment("refund.failed", { payment_id: id, refund_id: "a" }, 30),
    capture(id, 100, { reference: body.reference }),
  );
  expect((await app.verify()).problems).toEqual([]);
});

it("opens one exception for the live events that test mode ignores", async () => {
  const { app } = await launchWithGateways({ keys: false, ASIENTO_MODE: "test" });
  await app.play(stripePayout(100), stripePayout(200));
  expect(await app.list("/v1/exceptions")).toMatchObject([{ kind: "live_event_ignored", source: "stripe" }]);
});

it("puts money that stays unapplied for three days to a person, and no other", async () => {
  const { app, clock } = await launchWithGateways({ keys: false });
  const daysAgo = (days) => new Date(Date.now() - days * DAY_S * 1000).toISOString();
  const [applied, twice] = [orderOf({ "income:sales": 40 }), orderOf({ "income:sales": 500 })];
  for (const body of [applied, twice]) await app.post("/v1/expected-payments", body);
  const [, , { resource_id }] = await app.play(
    deposit({ amount: 7000, time: daysAgo(4) }),
    deposit({ amount: 300, time: daysAgo(1) }),
    deposit({ amount: 40, time: daysAgo(1) }),
    ...[1, 2].map(() => credited({ amount: 500, external_id: twice.reference, time: daysAgo(9) })),
  );
  await app.post(`/v1/expected-payments/${applied.reference}/applications`, { resource_id, note: "By phone" });
  const aged = () => app.list("/v1/exceptions", { kind: "money_unapplied" });
  clock.skip(31 * 60_000);
  expect(await until("the exception", async () => (await aged())[0])).toMatchObject({ amount: "7000" });
  await app.post("/v1/journals", manual("liabilities:unapplied", "income:other", 7000, daysAgo(0)));
  clock.skip(61 * 60_000);
  await until("its end", async () => !(await aged()).length);
});

it("shows cash, what gateways owe and what is owed to sellers apart, and no move within cash", async () => {
  const { app } = await launchWithGateways({ keys: false });
  const time = new Date().toISOString();
  const body = orderOf({ "liabilities:sellers:ana": 8000, "liabilities:iva": 2000 });
  await app.post("/v1/expected-payments", body);
  const returned = newId("trn");
  await app.play(
    credited({ amount: 10_000, external_id: body.reference, time }),
    wompiSale("w1", 5000, "w1", "APPROVED", time),
    deposit({ amount: 1500, time, ...from("WOMPI") }),
    transfer("approved", { id: returned, amount: 70, time }),
    transfer("declined", { id: returned, amount: 70, time, previous_state: "approved" }),
  );
  await app.post("/v1/journals", manual("assets:bank:savings", "assets:mono:acc_1", 4000, time));
  await app.post("/v1/journals", manual("assets:equipment", "assets:bank:savings", 900, time));
  const [{ days, ...figures }] = (await app.get("/v1/reports/overview")).data;
  expect(figures).toMatchObject({
    cash: "10600",
    owed_by_gateways: "3500",
    owed_to_sellers: "8000",
    other_liabilities: "2000",
  });
  expect(days.filter(({ money_in }) => money_in !== "0")).toMatchObject([{ money_in: "11500", money_out: "900" }]);
});
