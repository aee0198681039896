import { describe, expect, it } from "vitest";
import { capture, credited, deposit, monoFact, newId, PERSON, refund, transfer } from "../support/events.ts";
import { uploaded } from "../support/gateways.ts";
import { launch } from "../support/launch.ts";
import { everyOrder, movedBy } from "../support/orders.ts";

const monoSource = { provider: "mono", secret_env: "MONO_WEBHOOK_SECRET" };
const standard = { provider: "standard", secret_env: "PAYMENTS_WEBHOOK_SECRET" };
const app = await launch({
  merchants: { default: { sources: { mono: monoSource, "mono-new": monoSource, payments: standard, shop: standard } } },
});

const asked = (id) => app.exceptionsOf(id, { kind: "same_money", state: "all" });
const decide = async (id, action) =>
  app.post(`/v1/exceptions/${(await asked(id))[0].id}/resolution`, { action, note: "Asked the bank" });
const STRANGER = { name: "Another Person", document_number: "79000001" };

describe("a deposit beside a payment", () => {
  const bre_b = (fields) =>
    monoFact("collection_attempt", { state: "successful", payer: { full_name: "EXAMPLE PERSON" }, ...fields });

  it.for([
    ["PSE", credited],
    ["Bre-B", bre_b],
  ])("counts once with a %s payment, whichever came first", async ([, paid]) => {
    for (const order of everyOrder([0, 1])) {
      const [account, id] = [newId("acc"), newId("tx")];
      const events = [paid({ account }), deposit({ id, account, time: 90 })];
      expect(
        await movedBy(
          app,
          order.map((index) => events[index]),
        ),
      ).toEqual({ [`assets:mono:${account}`]: 1000, "income:sales": -1000 });
      expect(await asked(id)).toMatchObject([{ state: "open", amount: "1000" }]);
      expect((await app.get(`/v1/resources/mono/deposit/${id}`)).posting).toBe("repeated");
    }
  });

  it("counts once when both are in one batch, and through a replay", async () => {
    const accounts = Array.from({ length: 20 }, () => newId("acc"));
    await Promise.all(
      accounts.flatMap((account) => [deposit({ account }), credited({ account })]).map((event) => app.deliver(event)),
    );
    await app.settled();
    await app.replay();
    const nets = await app.nets();
    expect(accounts.map((account) => nets[`assets:mono:${account}`])).toEqual(Array(20).fill(1000));
  });

  it.for([
    ["payer", { payer: STRANGER }, 2000],
    ["amount", { amount: 1001 }, 2001],
    ["day", { time: 86_400 }, 2000],
  ])("is other money if it has another %s", async ([, fields, total]) => {
    const [account, id] = [newId("acc"), newId("tx")];
    await app.play(credited({ account }), deposit({ id, account, ...fields }));
    expect([await app.net(`assets:mono:${account}`), await asked(id)]).toEqual([BigInt(total), []]);
  });

  it("takes a NIT with its check digit for the same payer, and a minute past midnight for the same day", async () => {
    const account = newId("acc");
    await app.play(
      credited({ account, time: "2026-03-11T04:59:50Z" }),
      deposit({ account, time: "2026-03-11T05:00:20Z", payer: { document_number: `${PERSON.document_number}-3` } }),
    );
    expect(await app.net(`assets:mono:${account}`)).toBe(1000n);
  });

  it("leaves out one deposit for each payment", async () => {
    for (const order of everyOrder([0, 1, 2])) {
      const account = newId("acc");
      const events = [credited({ account }), deposit({ account }), deposit({ account, time: 5 })];
      await app.play(...order.map((index) => events[index]));
      expect(await app.net(`assets:mono:${account}`), String(order)).toBe(2000n);
    }
  });

  it("posts when a person calls it other money, and goes out again if they were wrong", async () => {
    const [account, id] = [newId("acc"), newId("tx")];
    await app.play(deposit({ id, account }), credited({ account }));
    const cash = `assets:mono:${account}`;
    expect(await movedBy(app, [() => decide(id, "post")])).toEqual({ [cash]: 1000, "liabilities:unapplied": -1000 });
    expect((await decide(id, "post")).code).toBe("already_resolved");
    expect(await movedBy(app, [credited({ account, time: 9 })])).toEqual({ [cash]: 1000, "income:sales": -1000 });
    expect((await app.verify()).problems).toEqual([]);
    expect(await movedBy(app, [() => decide(id, "reject")])).toEqual({ [cash]: -1000, "liabilities:unapplied": 1000 });
  });
});

describe("one movement at two sources", () => {
  it("posts at the first by name, whichever was told first", async () => {
    for (const sources of everyOrder(["mono", "mono-new"])) {
      const [account, id] = [newId("acc"), newId("trn")];
      const events = sources.map((source) => ({ ...transfer("approved", { id, account }), source }));
      expect(await movedBy(app, events)).toEqual({ [`assets:mono:${account}`]: -1000, "expenses:payouts": 1000 });
      expect(await asked(id)).toMatchObject([{ source: "mono-new", state: "open" }]);
    }
  });

  it("counts a sale and its refund once, in any order", async () => {
    for (const order of everyOrder([0, 1, 2, 3])) {
      const id = newId("pay");
      const events = ["payments", "shop"].flatMap((source) => [
        { ...capture(id, 1000), source },
        { ...refund(id, "re_1", 300), source },
      ]);
      expect(
        await movedBy(
          app,
          order.map((index) => events[index]),
        ),
        String(order),
      ).toEqual({ "assets:payments:main": 700, "income:sales": -1000, "income:refunds": 300 });
    }
    expect(await app.list("/v1/exceptions", { kind: "refund_waiting" })).toEqual([]);
  });

  it("takes two senders' payments with one id and price at different times for two", async () => {
    const id = newId("pay");
    expect(
      (await movedBy(app, [capture(id, 1000), { ...capture(id, 1000, {}, 99), source: "shop" }]))["income:sales"],
    ).toBe(-2000);
  });

  it("asks again when the one that is left out is returned", async () => {
    const id = newId("trn");
    await app.play(...["mono", "mono-new"].map((source) => ({ ...transfer("approved", { id }), source })));
    await decide(id, "reject");
    await app.play({ ...transfer("declined", { id, time: 60, previous_state: "approved" }), source: "mono-new" });
    expect(await asked(id)).toMatchObject([{ state: "open", message: expect.stringContaining("declined") }]);
  });

  it("posts a report's row with all its deductions when a person calls it other money", async () => {
    const id = newId("pay");
    const report = `id,date,gross,fee,net\n${id},2026-03-12,100.00,3.00,97.00`;
    for (const source of ["payments", "shop"]) await uploaded(app, source, report);
    expect(await movedBy(app, [() => decide(id, "post")])).toEqual({
      "assets:shop:balance": 9700,
      "expenses:fees": 300,
      "assets:shop:main": -10_000,
    });
  });
});

it("passes a verification after all of that", async () => {
  expect((await app.verify()).problems).toEqual([]);
});
