import { describe, expect, it } from "vitest";
import { commanding } from "../support/commanding.ts";
import { assertBooks } from "../support/compare.ts";
import { capture, credited, deposit, newId, refund } from "../support/events.ts";
import { stripeEvent, stripePayout } from "../support/gateways.ts";
import { launch, launchWithGateways } from "../support/launch.ts";
import { stormWithMistakes, voidMistakes, voidOn } from "../support/mistakes.ts";
import { payout, writesTo } from "../support/mono.ts";
import { movedBy, orderOf } from "../support/orders.ts";
import { pooled } from "../support/wait.ts";

const { app, mono, submit, ends, move, read, resolve, attempted, lookedUp } = await commanding();
const ANA = "liabilities:sellers:ana";

async function voided(body) {
  const answer = await voidOn(app, body);
  await app.settled();
  return answer;
}

async function deliveredTo(books, storm) {
  await pooled(8, storm.deliveries, (event) => books.deliver(event));
  await books.settled();
}

it.for([1, 2])("gives the books of the true events alone, whatever the order (seed %i)", async (seed) => {
  const [books, storm] = [await launch(), stormWithMistakes(30, seed)];
  await deliveredTo(books, storm);
  await voidMistakes(books, storm, seed);
  await books.replay();
  await assertBooks(books, storm.histories);
});

it("gives the same balances when a closing and a reopening come between", async () => {
  const [books, twin, storm] = [await launch(), await launch(), stormWithMistakes(20, 3)];
  await deliveredTo(books, { deliveries: storm.deliveries.slice(0, 40) });
  await books.close("2026-03-11");
  await deliveredTo(books, storm);
  await books.post("/v1/reopenings", { note: "Mistakes" });
  await voidMistakes(books, storm, 3);
  await deliveredTo(twin, { deliveries: storm.histories.flatMap(({ events }) => events) });
  expect([await books.nets(), (await books.verify()).problems]).toEqual([await twin.nets(), []]);
});

describe("a test payment", () => {
  it("is previewed, voided with its order's shares, told to the app, and brought back", async () => {
    const [order, id] = [orderOf({ [ANA]: 900, "income:commission": 100 }), newId("pay")];
    await app.post("/v1/expected-payments", order);
    await app.play(capture(id, 1000, { reference: order.reference }), refund(id, "r", 100));
    const [selection, before] = [{ source: "payments", resource_id: id }, await app.nets()];
    const { matched, effects } = await voided({ ...selection, dry_run: true });
    expect([matched, effects.map(({ account, change }) => `${account} ${change}`), await app.nets()]).toEqual([
      2,
      ["assets:payments:main -900", "income:commission -90", `${ANA} -810`],
      before,
    ]);

    await voided(selection);
    const { state, posting, decisions } = await app.get(`/v1/resources/payments/payment/${id}`);
    expect([state, posting, decisions]).toMatchObject(["voided", "voided", [{ action: "void", note: "A mistake" }]]);
    const told = (await app.get("/v1/changes", { limit: 1000 })).data.findLast(
      ({ data }) => data.id === order.reference,
    );
    expect([told.data.state, await app.net(ANA)]).toEqual(["awaiting", 0n]);
    expect((await app.list("/v1/audit"))[0]).toMatchObject({ action: "events.void", detail: "A mistake" });

    await voided({ ...selection, undo: true });
    expect([await app.nets(), (await app.verify()).problems]).toEqual([before, []]);
  });

  it("is not healed back in by a reconciliation, nor reported as a difference", async () => {
    const row = mono.add("bank_transfer", { state: "approved", amount: { amount: 77, currency: "COP" } });
    await app.run("/v1/reconciliations", { source: "mono" });
    const moved = await movedBy(app, [
      () => voided({ source: "mono", resource_id: row.id }),
      async () => expect((await app.run("/v1/reconciliations", { source: "mono" })).differences).toEqual([]),
    ]);
    expect(moved["expenses:payouts"]).toBe(-77);
  });

  it("lets in the deposit that was taken for the same money, until it is brought back", async () => {
    const [id, account] = [newId("cint"), newId("acc")];
    await app.play(credited({ id, account, amount: 333 }), deposit({ account, amount: 333 }));
    const swap = { "income:sales": 333, "liabilities:unapplied": -333 };
    expect(await movedBy(app, [() => voided({ source: "mono", resource_id: id })])).toEqual(swap);
    const back = await movedBy(app, [() => voided({ source: "mono", resource_id: id, undo: true })]);
    expect(back).toEqual({ "income:sales": -333, "liabilities:unapplied": 333 });
  });
});

it("asks again about a deposit that a person had called other money, when it is brought back", async () => {
  const [id, account] = [newId("tx"), newId("acc")];
  await app.play(credited({ account, amount: 444 }), deposit({ id, account, amount: 444 }));
  const [asked] = await app.exceptionsOf(id);
  await app.post(`/v1/exceptions/${asked.id}/resolution`, { action: "post", note: "Another payer" });
  for (const undo of [false, true]) await voided({ source: "mono", resource_id: id, undo });
  expect([await app.exceptionsOf(id), (await app.verify()).problems]).toMatchObject([[{ kind: "same_money" }], []]);
});

it("makes a refund wait again when only its capture is voided", async () => {
  const id = newId("pay");
  const [{ event_id }, refunded] = await app.play(capture(id, 1000), refund(id, "r_waits", 300));
  expect(await movedBy(app, [() => voided({ source: "payments", event_ids: [event_id] })])).toEqual({
    "assets:payments:main": -700,
    "income:sales": 1000,
    "income:refunds": -300,
  });
  expect([(await app.event(refunded)).status, await app.exceptionsOf("r_waits")]).toMatchObject([
    "waiting",
    [{ kind: "refund_waiting" }],
  ]);
  await voided({ source: "payments", resource_id: id });
  expect(await app.exceptionsOf("r_waits")).toEqual([]);
});

it("keeps a payout's reference and its money held until a person says that it was not paid", async () => {
  const account = "liabilities:sellers:beto";
  const order = orderOf({ [account]: 1500 });
  await app.post("/v1/expected-payments", order);
  await app.play(capture(newId("pay"), 1500, { reference: order.reference }));
  const body = payout(newId("ref"), 1500, { account });
  const command = await move(await ends(await submit(body)), "approved");
  await voided({ source: "mono", resource_id: command.provider_id });
  await lookedUp(command);
  await app.settled();
  const funds = async () => (await app.list("/v1/balances", { account })).map((row) => [row.balance, row.available]);
  expect([(await read(command)).state, await funds()]).toEqual(["unknown", [["1500", "0"]]]);
  expect((await app.post("/v1/commands", body)).code).toBe("reference_in_use");
  expect((await resolve(command, "resend")).code).toBe("payment_voided");
  expect([(await app.verify()).problems, writesTo(mono).length]).toEqual([[], 1]);

  await voided({ source: "mono", resource_id: command.provider_id, undo: true });
  expect([(await read(command)).state, await funds()]).toEqual(["settled", [["0", "0"]]]);
});

describe("at Stripe", async () => {
  const { app: books } = await launchWithGateways({ keys: false });
  const charge = (id, type, more, day = 0) =>
    stripeEvent(
      type,
      { id, amount: 1000, amount_captured: 1000, captured: true, status: "succeeded", ...more },
      day * 86_400,
    );
  const voiding =
    ({ body }, more = {}) =>
    () =>
      voidOn(books, { source: "stripe", event_ids: [body.id], ...more });

  it("a refund that came inside other events goes with the last of them, and comes back with any", async () => {
    const id = newId("ch");
    const inner = {
      id: newId("re"),
      object: "refund",
      charge: id,
      amount: 300,
      currency: "cop",
      status: "succeeded",
      created: 1_773_200_000,
    };
    const [first, second] = ["charge.refunded", "charge.updated"].map((type) =>
      charge(id, type, { refunds: { data: [inner] } }),
    );
    await books.play(charge(id, "charge.succeeded"), first, second);
    expect(await movedBy(books, [voiding(first)])).toEqual({});
    expect(await movedBy(books, [voiding(second)])).toEqual({ "assets:stripe:clearing": 300, "income:refunds": -300 });
    expect(await movedBy(books, [voiding(first, { undo: true })])).toEqual({
      "assets:stripe:clearing": -300,
      "income:refunds": 300,
    });
  });

  it("a multicapture falls back on the total before the one that is voided", async () => {
    const id = newId("ch");
    const totals = [400, 700].map((amount_captured, day) =>
      charge(id, "charge.updated", { amount_captured, captured: false }, day + 1),
    );
    await books.play(...totals);
    expect(await movedBy(books, [voiding(totals[1])])).toEqual({ "assets:stripe:clearing": -300, "income:sales": 300 });
    expect(await movedBy(books, [voiding(totals[1], { undo: true })])).toEqual({
      "assets:stripe:clearing": 300,
      "income:sales": -300,
    });
    expect((await books.verify()).problems).toEqual([]);
  });

  it("a deposit is unapplied again once the payout that explained it is voided", async () => {
    const sent = stripePayout(4321);
    await books.play(sent, deposit({ amount: 4321, time: 86_400 }));
    expect(await movedBy(books, [voiding(sent)])).toEqual({
      "assets:stripe:clearing": 4321,
      "liabilities:unapplied": -4321,
    });
    expect((await books.verify()).problems).toEqual([]);
  });
});

it("leaves nothing for the month's checklist", async () => {
  const books = await launch();
  await books.play(credited({ account: "acc_test" }), deposit({ account: "acc_test", amount: 5 }));
  await voidOn(books, { source: "mono", from: "2020-01-01" });
  await books.settled();
  await books.verify();
  const { checks } = await books.get("/v1/closings/checklist", { through: "2026-03-31" });
  expect(checks.flatMap(({ problems }) => problems)).toEqual([]);
});

it("holds back a refund that is still to be sent when its payment is voided", async () => {
  const id = newId("cint");
  await app.play(credited({ id, amount: 1500 }));
  const command = await submit({ ...payout(newId("ref")), refund_of: id }, { status: 429, retry_after: "600" });
  await attempted(command);
  await voided({ source: "mono", resource_id: id });
  expect(await read(command)).toMatchObject({ state: "unknown", reason: expect.stringContaining("was voided") });
});

it("corrects a late event where its journal stands, after its period is reopened", async () => {
  const [books, id] = [await launch(), newId("pay")];
  await books.close("2026-03-31");
  await books.play(capture(id, 1000));
  await books.post("/v1/reopenings", { note: "The rent" });
  await voidOn(books, { source: "payments", resource_id: id });
  await books.settled();
  expect([await books.net("income", { as_of: "2026-03-31" }), await books.net("income")]).toEqual([0n, 0n]);
});

it.for([
  [{}, "invalid_field"],
  [{ from: "2026-01-01", resource_id: "a" }, "invalid_field"],
  [{ event_ids: [] }, "invalid_field"],
  [{ event_ids: ["nobody"] }, "not_found"],
  [{ resource_id: "nobody" }, "not_found"],
  [{ source: "nowhere", from: "2026-01-01" }, "source_unknown"],
])("refuses %j", async ([body, code]) =>
  expect((await app.post("/v1/voidings", { source: "payments", note: "A slip", ...body })).code).toBe(code),
);
