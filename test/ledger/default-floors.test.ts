import { expect, it } from "vitest";
import { Client } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { cop, credited, deposit, manual, newId, refund } from "../support/events.ts";
import { payout, quickSource } from "../support/mono.ts";
import { movedBy, orderOf } from "../support/orders.ts";

const POST_TOKEN = newId("token");
const merchant = {
  ...quickSource().default,
  may_overdraw: ["liabilities:payroll"],
  no_overdraft: ["liabilities:wallets"],
  tokens: { app: { secret_env: "POST_TOKEN", scopes: ["post"] } },
};
const { app, submit, ends, move, unknown, read } = await commanding({ merchants: { default: merchant }, POST_TOKEN });
const newSeller = () => `liabilities:sellers:${newId("s")}`;
const withdraw = (account, amount, more = {}) =>
  app.post("/v1/commands", payout(newId("w"), amount, { account, ...more }));
const stuck = async () => (await app.get("/v1/status")).stuck.map(({ what }) => what);

it("pays out of a liability only what it has, unless may_overdraw names it", async () => {
  const account = newSeller();
  await app.post("/v1/journals", manual("assets:bank", account, 1000));
  const answers = [
    await withdraw(account, 1001),
    await withdraw("liabilities:seller:typo", 1),
    await withdraw(account, 1000),
    await withdraw("liabilities:payroll:march", 5),
  ];
  expect(answers.map(({ status }) => status)).toEqual([422, 422, 202, 202]);
  expect(answers[1].json.message).toContain("nothing in liabilities:seller:typo");
});

it("keeps a future journal out of today's balance, and lets it lower what is available and never raise it", async () => {
  const account = newSeller();
  await app.post("/v1/journals", manual("assets:bank", account, 1000));
  await app.post("/v1/journals", manual("assets:bank", account, 400, "2062-03-31"));
  const funds = async () =>
    (await app.list("/v1/balances", { account })).map(({ balance, available }) => [balance, available]);
  expect([await funds(), (await withdraw(account, 1001)).status]).toEqual([[["1000", "1000"]], 422]);
  await app.post("/v1/journals", manual(account, "income:fees", 700, "2062-04-30"));
  expect([await funds(), (await withdraw(account, 701)).status]).toEqual([[["1000", "700"]], 422]);
  expect(await app.net(account, { as_of: "2062-03-31" })).toBe(-1400n);
});

it("counts a payment that its provider dates hours ahead", async () => {
  const account = newId("acc");
  await app.play(credited({ account, time: new Date(Date.now() + 5 * 3_600_000).toISOString() }));
  expect(await app.net(`assets:mono:${account}`)).toBe(1000n);
});

it("refunds a buyer whose seller has withdrawn, and refuses another account for it", async () => {
  const account = newSeller();
  const body = orderOf({ [account]: 1000 });
  await app.post("/v1/expected-payments", body);
  const [{ resource_id: refund_of }] = await app.play(credited({ external_id: body.reference }));
  await move(await ends(await submit(payout(newId("w"), 1000, { account }))), "approved");
  expect((await withdraw("expenses:other", 400, { refund_of })).json.errors).toMatchObject([{ path: "#/account" }]);
  await move(await ends(await submit(payout(newId("refund"), 400, { refund_of }))), "approved");
  expect([await app.net(account), await app.list("/v1/exceptions", { kind: "overdrawn" })]).toMatchObject([400n, []]);
});

it("refunds an unapplied deposit out of that account, and takes no refund round a floor", async () => {
  const [{ resource_id: refund_of }] = await app.play(deposit({ account: "acc_2" }));
  expect((await withdraw(newSeller(), 1000, { refund_of })).code).toBe("insufficient_funds");
  const refunding = async () =>
    move(await ends(await submit(payout(newId("refund"), 1000, { refund_of }))), "approved");
  expect(await movedBy(app, [refunding])).toEqual({ "liabilities:unapplied": 1000, "assets:mono:acc_1": -1000 });
});

it("lets a journal past a floor only with allow_overdraft, and the scope operate", async () => {
  const body = manual("liabilities:wallets:ana", "expenses:disputes", 50);
  const allowed = { ...body, allow_overdraft: true };
  const answers = [
    await app.post("/v1/journals", body),
    await new Client(app.url, POST_TOKEN).post("/v1/journals", allowed),
    await app.post("/v1/journals", allowed),
  ];
  expect(answers.map(({ status }) => status)).toEqual([422, 403, 201]);
});

it("refuses a field that it would ignore", async () => {
  const params = { account_id: "acc_1", method: "ach", target: {}, source_amount: cop(900), amount: cop(1) };
  const answers = [
    await app.post("/v1/commands", { source: "mono", kind: "disbursement", reference: newId("d"), params }),
    await app.post("/v1/verifications", { from: "2026-03-01" }),
    await app.post("/v1/commands/resolutions", { action: "paid", note: "All of them" }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400]);
});

it("counts a payout that was marked as paid until it has a journal, or the mark is taken back", async () => {
  const decide = ({ id }, action, more = {}) =>
    app.post(`/v1/commands/${id}/resolution`, { action, note: "Asked Mono", ...more });
  const [first, second] = [await unknown(), await unknown()];
  for (const command of [first, second]) await decide(command, "paid");
  expect([await stuck(), (await app.list("/v1/commands", { unposted: true })).length]).toEqual([
    expect.arrayContaining(["commands_unposted"]),
    2,
  ]);
  expect((await decide(first, "not_paid")).json.state).toBe("failed");
  const posted = async (amount) => ({
    journal_id: (await app.post("/v1/journals", manual("expenses:payouts", "assets:mono:acc_1", amount))).json.id,
  });
  expect((await decide(second, "paid", await posted(1))).status).toBe(422);
  await decide(second, "paid", await posted(1500));
  expect([(await read(second)).journals.length, (await stuck()).includes("commands_unposted")]).toEqual([1, false]);
});

it("counts a refund that was dismissed and still waits", async () => {
  const id = newId("re");
  await app.play(refund(newId("pay"), id, 5));
  const resolve = async (action) =>
    app.post(`/v1/exceptions/${(await app.exceptionsOf(id, { state: "all" }))[0].id}/resolution`, {
      action,
      note: "Later",
    });
  await resolve("dismiss");
  expect(await stuck()).toContain("refunds_waiting");
  await resolve("reject");
  expect([(await stuck()).includes("refunds_waiting"), (await app.verify()).problems]).toEqual([false, []]);
});
