import { expect, it } from "vitest";
import { charging, refundOf } from "../support/charging.ts";
import { capture, newId, refund } from "../support/events.ts";
import { launchWithGateways } from "../support/launch.ts";
import { everyOrder, movedBy, orderOf } from "../support/orders.ts";
import { until } from "../support/wait.ts";

const setup = await launchWithGateways();
const { app, stripe, clock } = setup;
const { hear, send, order: read } = charging(setup);
const newSeller = () => `liabilities:sellers:${newId("s")}`;
const note = "Returned";

async function register(splits, more = {}, hold = {}) {
  const order = orderOf(splits);
  const held = order.splits.map((split) => (split.account.startsWith("liabilities") ? { ...split, ...hold } : split));
  const { status, json } = await app.post("/v1/expected-payments", { ...order, splits: held, ...more });
  expect(status, json.message).toBe(201);
  return {
    reference: order.reference,
    act: (step, body = {}) => app.post(`/v1/expected-payments/${order.reference}/${step}`, body),
  };
}

async function fundsOf(account) {
  const [{ balance, unreleased, available }] = await app.list("/v1/balances", { account });
  return [balance, unreleased, available].map(Number);
}

it("holds each seller's share until she is released, and holds it again", async () => {
  const [ana, beto] = [newSeller(), newSeller()];
  const { reference, act } = await register({ [ana]: 700, [beto]: 200, "income:commission": 100 }, {}, { hold: true });
  await app.play(capture(newId("pay"), 1000, { reference }));
  expect((await act("releases", { accounts: [newSeller()] })).status).toBe(422);
  await act("releases", { accounts: [ana] });
  expect([await fundsOf(ana), await fundsOf(beto)]).toEqual([
    [700, 0, 700],
    [200, 200, 0],
  ]);
  expect(await app.list("/v1/expected-payments", { account: ana, unreleased: true })).toEqual([]);
  await act("releases", { undo: true });
  expect(await fundsOf(ana)).toEqual([700, 700, 0]);
  expect(await app.list("/v1/expected-payments", { account: ana, unreleased: true })).toMatchObject([{ reference }]);
});

it("takes a returned item from its seller alone, in any order of payment, return, refund and release", async () => {
  for (const steps of everyOrder(["pay", "return", "refund", "release"])) {
    const [ana, beto, id] = [newSeller(), newSeller(), newId("pay")];
    const { reference, act } = await register({ [ana]: 7000, [beto]: 3000 }, {}, { hold: true });
    const doing = {
      pay: capture(id, 10_000, { reference }),
      return: () => act("returns", { splits: [{ account: beto, amount: 3000 }], note }),
      refund: refund(id, "re_1", 3000),
      release: () => act("releases"),
    };
    expect(
      await movedBy(
        app,
        steps.map((step) => doing[step]),
      ),
      `${steps}`,
    ).toEqual({ "assets:payments:main": 7000, [ana]: -7000 });
    expect([await fundsOf(ana), (await read(reference)).state], `${steps}`).toEqual([[7000, 0, 7000], "paid"]);
  }
  expect(await app.list("/v1/balances", { account: "income:refunds" })).toEqual([]);
  expect(await app.list("/v1/exceptions", { kind: "overpaid" })).toEqual([]);
});

it("returns an item with its refund, and refuses more than its seller has", async () => {
  const [ana, beto] = [newSeller(), newSeller()];
  const { reference } = await register({ [ana]: 70_000, [beto]: 30_000 });
  const { id } = stripe.charge(100_000, { reference });
  await hear();
  const returning = (amount) => ({ ...refundOf("stripe", id), splits: [{ account: beto, amount }] });
  expect((await app.post("/v1/commands", returning(30_001))).code).toBe("return_too_large");
  await send(returning(30_000));
  await hear();
  expect([await app.net(ana), await app.net(beto)]).toEqual([-70_000n, 0n]);
});

it.for([
  ["merchant", "lost", 900, "charged_back"],
  ["shares", "lost", 0, "charged_back"],
  ["shares", "won", 900, "paid"],
])("gives a chargeback to the %s, and it is %s", async ([chargebacks, end, left, state]) => {
  const ana = newSeller();
  const { reference } = await register({ [ana]: 900, "income:commission": 100 }, { chargebacks }, { hold: true });
  stripe.dispute(stripe.charge(1000, { reference }), end);
  await hear();
  expect([await fundsOf(ana), (await read(reference)).state]).toEqual([[left, left, 0], state]);
});

it("passes a verification", async () => expect((await app.verify()).problems).toEqual([]));

it("releases a share by itself when its date comes", async () => {
  const ana = newSeller();
  const { reference } = await register({ [ana]: 500 }, {}, { hold_until: new Date(clock() + 60_000).toISOString() });
  await app.play(capture(newId("pay"), 500, { reference }));
  expect(await fundsOf(ana)).toEqual([500, 500, 0]);
  clock.skip(61_000);
  await until("its release", async () => (await fundsOf(ana))[2] === 500);
  expect((await read(reference)).releases).toMatchObject([{ account: ana, by: null }]);
});
