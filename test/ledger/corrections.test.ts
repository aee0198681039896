import { describe, expect, it } from "vitest";
import { booksOf } from "../support/bank.ts";
import { Client } from "../support/client.ts";
import { capture, deposit, manual, newId, refund } from "../support/events.ts";
import { launchWithGateways } from "../support/launch.ts";
import { voidOn } from "../support/mistakes.ts";
import { everyOrder, movedBy, orderOf } from "../support/orders.ts";

const { app } = await launchWithGateways({ keys: false });
const note = "A slip";
const seller = () => `liabilities:sellers:${newId("seller")}`;
const change = ({ reference }, what, body) => app.post(`/v1/expected-payments/${reference}/${what}`, { note, ...body });
const amend = (order, splits, more = {}) =>
  change(order, "amendments", { ...orderOf(splits), reference: undefined, currency: undefined, ...more });

async function registered(splits) {
  const order = orderOf(splits);
  await app.post("/v1/expected-payments", order);
  return order;
}

describe("an order", () => {
  it("has the shares of its latest version on every day, in any order", async () => {
    for (const steps of everyOrder([0, 1, 2])) {
      const [wrong, right, id] = [seller(), seller(), newId("pay")];
      const order = await registered({ [wrong]: 700, "income:commission": 100 });
      const all = [
        capture(id, 1000, { reference: order.reference }),
        refund(id, "r", 500, {}, 200_000),
        () => amend(order, { [right]: 900, "income:commission": 100 }),
      ];
      expect(
        await movedBy(
          app,
          steps.map((index) => all[index]),
        ),
      ).toEqual({ "assets:payments:main": 500, [right]: -450, "income:commission": -50 });
      expect([await app.net(right, { as_of: "2026-03-10" }), await app.net(wrong, { as_of: "2026-03-10" })]).toEqual([
        -900n,
        0n,
      ]);
      expect(await app.exceptionsOf(order.reference)).toEqual([]);
    }
  });

  it("keeps its versions and its earlier changes, and may be registered again as it first was", async () => {
    const order = await registered({ [seller()]: 700 });
    await amend(order, { [seller()]: 900 });
    await change(order, "cancellation");
    const { versions } = await app.get(`/v1/expected-payments/${order.reference}`);
    expect(versions.map(({ amount, is_canceled, note }) => [amount, is_canceled, note])).toEqual([
      ["700", false, null],
      ["900", false, note],
      ["900", true, note],
    ]);
    const told = (await app.get("/v1/changes", { limit: 1000 })).data.filter(({ data }) => data.id === order.reference);
    expect(told.map(({ data }) => `${data.state} ${data.amount}`)).toEqual([
      "awaiting 700",
      "awaiting 900",
      "canceled 900",
    ]);
    expect((await app.post("/v1/expected-payments", order)).json.state).toBe("canceled");
    expect((await amend(order, { [seller()]: 5 })).json.state).toBe("awaiting");
    expect((await change(order, "amendments", { amount: 6 })).json.message).toContain("has splits");
  });

  it("says first that it would take what a seller has withdrawn", async () => {
    const [wrong, right] = [seller(), seller()];
    const order = await registered({ [wrong]: 1000 });
    await app.play(capture(newId("pay"), 1000, { reference: order.reference }));
    await app.post("/v1/journals", manual(wrong, "assets:bank", 600));
    expect((await amend(order, { [right]: 1000 }, { dry_run: true })).json.effects).toContainEqual({
      account: wrong,
      currency: "COP",
      change: "-1000",
      available: "-600",
      is_overdrawn: true,
    });
    const refusals = [await amend(order, { [right]: 1000 }), await change(order, "cancellation")];
    expect([refusals.map(({ code }) => code), await app.net(right)]).toEqual([
      ["insufficient_funds", "insufficient_funds"],
      0n,
    ]);
    await amend(order, { [right]: 1000 }, { allow_overdraft: true });
    expect([await app.net(right), await app.net(wrong)]).toEqual([-1000n, 600n]);
  });

  it("takes a gateway's payment from another only when told to, with its later refunds, and gives it back", async () => {
    const [ana, beto, id] = [seller(), seller(), newId("pay")];
    const [first, second] = [await registered({ [ana]: 1000 }), await registered({ [beto]: 1000 })];
    await app.play(capture(id, 1000, { reference: first.reference }));
    const apply = (more) => change(second, "applications", { resource_id: id, ...more });
    expect((await apply()).code).toBe("pays_another_order");
    expect(await movedBy(app, [() => apply({ move: true }), refund(id, "r", 300)])).toEqual({
      [ana]: 1000,
      [beto]: -700,
      "assets:payments:main": -300,
    });
    expect(await movedBy(app, [() => apply({ undo: true })])).toEqual({ [ana]: -700, [beto]: 700 });
  });

  it.skipIf(!app.storage.DATABASE_URL)(
    "on PostgreSQL, changes only by a version, which itself never changes",
    async () => {
      await expect(app.sql("update expected_payments set amount = amount + 1")).rejects.toThrow(/new version/);
      await expect(app.sql("delete from order_versions")).rejects.toThrow();
    },
  );
});

describe("one payment", () => {
  const moving = (resource_id, more) => () => app.post("/v1/moves", { source: "mono", resource_id, note, ...more });

  it("moves to another account, stays there through a reclassification, and moves back", async () => {
    const id = newId("tx");
    await app.play(deposit({ id, amount: 41 }));
    const moved = await movedBy(app, [
      moving(id, { account: "income:other" }),
      () => app.post("/v1/reclassifications"),
    ]);
    expect(moved).toEqual({ "liabilities:unapplied": 41, "income:other": -41 });
    expect(await movedBy(app, [moving(id, { undo: true })])).toEqual({
      "liabilities:unapplied": -41,
      "income:other": 41,
    });
    expect((await moving(id, { account: "assets:mono:acc_2" })()).code).toBe("invalid_field");
  });

  it("is not moved twice in silence, after a manual journal that made the same correction", async () => {
    const id = newId("tx");
    await app.play(deposit({ id, amount: 43 }));
    const { json: journal } = await app.post("/v1/journals", manual("liabilities:unapplied", "income:rent", 43));
    const { json } = await moving(id, { account: "income:rent", dry_run: true })();
    expect(json.warnings).toEqual([expect.stringContaining(`Journal ${journal.id} already moves 0.43 COP`)]);
  });
});

describe("a statement that is removed", () => {
  it("keeps the bookings of lines that another statement has, and can be uploaded and booked again", async () => {
    const { upload, account } = await booksOf(app)();
    const [shared, own] = ["2026-03-05,,GMF,-4", "2026-03-06,,Cuota,-9"];
    const [both] = [await upload(shared, own), await upload("2026-03-04,,Otro,-1", shared, "2026-03-07,,Otro,-2")];
    const book = ({ id }, row) =>
      app.post(`/v1/statements/${id}/bookings`, { row, account: "expenses:bank", force: true });
    for (const row of [2, 3]) await book(both, row);
    const { json } = await app.post(`/v1/statements/${both.id}/removal`, { note, reverse_bookings: true });
    expect([json.reversed, await app.net(account)]).toEqual([1, -400n]);
    expect((await app.request("GET", `/v1/statements/${both.id}`)).status).toBe(404);
    const again = await upload(shared, own);
    expect([(await book(again, 3)).status, await app.net(account)]).toEqual([201, -1300n]);
    await app.post(`/v1/statements/${again.id}/removal`, { note, reverse_bookings: true });
    expect(await app.net(account)).toBe(-400n);
  });
});

it("takes a corrected report, with its unchanged rows, once the wrong one's are voided", async () => {
  const upload = (fee) =>
    app.post(
      "/v1/settlements?source=wompi",
      `ID;Fecha;Monto;Comisión;Neto\nw1;13/03/2026;100;3;97\nw2;14/03/2026;200;${fee};${200 - fee}`,
    );
  const moved = await movedBy(app, [
    () => upload(50).then(() => app.settled()),
    () => voidOn(app, { source: "wompi", rows_from: "2026-03-13", rows_to: "2026-03-15" }),
    () => upload(5),
  ]);
  expect(moved).toEqual({ "assets:wompi:balance": 29_200, "assets:wompi:clearing": -30_000, "expenses:fees": 800 });
});

it("needs more than an app's everyday token", async () => {
  const { json } = await app.post("/v1/tokens", { name: "shop", scopes: ["read", "post", "pay"] });
  const shop = new Client(app.url, json.secret);
  const paths = [
    "voidings",
    "moves",
    "reopenings",
    "statements/1/removal",
    "expected-payments/a/amendments",
    "expected-payments/a/cancellation",
  ];
  for (const path of paths) expect((await shop.post(`/v1/${path}`, { note })).status, path).toBe(403);
});

it("reopens the latest closing alone, keeps both in the history, and verifies", async () => {
  expect((await app.post("/v1/reopenings", { note })).code).toBe("nothing_closed");
  expect((await app.get("/v1/closings/checklist", { through: "2026-04-30" })).warnings).toEqual([
    expect.stringContaining("several months"),
  ]);
  for (const through of ["2026-03-31", "2026-04-30"]) await app.close(through);
  expect((await app.post("/v1/reopenings", { note, through: "2026-03-31" })).code).toBe("not_latest");
  await app.post("/v1/reopenings", { note });
  const post = async (day) => (await app.post("/v1/journals", manual("expenses:rent", "assets:bank", 4, day))).status;
  expect([await post("2026-03-31"), await post("2026-04-01")]).toEqual([422, 201]);
  await app.close("2026-04-30");
  expect((await app.list("/v1/closings")).map(({ through, reopening }) => [through, reopening?.note])).toEqual([
    ["2026-04-30", undefined],
    ["2026-04-30", note],
    ["2026-03-31", undefined],
  ]);
  expect((await app.verify()).problems).toEqual([]);
});
