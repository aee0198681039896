import { expect, it } from "vitest";
import { Client } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { tally } from "../support/compare.ts";
import { capture, cop, credited, manual, newId, refund } from "../support/events.ts";
import { payout, quickSource } from "../support/mono.ts";

const POST_TOKEN = newId("token");
const merchant = {
  ...quickSource().default,
  no_overdraft: ["liabilities:sellers"],
  tokens: { app: { secret_env: "POST_TOKEN", scopes: ["post"] } },
};
const { app, submit, ends, move, resolve } = await commanding({ merchants: { default: merchant }, POST_TOKEN });

async function sellerWith(amount) {
  const account = `liabilities:sellers:${newId("s")}`;
  const { json: journal } = await app.post("/v1/journals", manual("assets:bank", account, amount));
  return {
    account,
    journal,
    withdrawal: (wanted) => payout(newId("w"), wanted, { account }),
    async funds() {
      const [{ balance, held, available }] = await app.list("/v1/balances", { account });
      return [balance, held, available].map(Number);
    },
  };
}

it("holds a payout until it is posted, and frees one that is declined", async () => {
  const { withdrawal, funds } = await sellerWith(1000);
  const [paid, declined] = [await ends(await submit(withdrawal(600))), await ends(await submit(withdrawal(400)))];
  expect(await funds()).toEqual([1000, 1000, 0]);
  expect((await app.post("/v1/commands", withdrawal(1))).code).toBe("insufficient_funds");
  await move(paid, "approved");
  await move(declined, "declined");
  expect(await funds()).toEqual([400, 0, 400]);
});

it("holds through unknown, until a person says that it was not paid", async () => {
  const { withdrawal, funds } = await sellerWith(1000);
  const command = await ends(await submit(withdrawal(700), { status: 504 }, { status: 401 }));
  expect([command.state, await funds()]).toEqual(["unknown", [1000, 700, 300]]);
  await resolve(command, "not_paid");
  expect(await funds()).toEqual([1000, 0, 1000]);
});

it("refuses a journal or a reversal that would overdraw, and no other that shares its commit", async () => {
  const { account, journal, funds } = await sellerWith(1000);
  const answers = await Promise.all(
    Array.from({ length: 30 }, (_, index) =>
      app.post("/v1/journals", manual(index % 2 ? account : "expenses:other", "assets:bank", 300)),
    ),
  );
  expect(tally(answers.map(({ status, code }) => [code ?? status, 1]))).toEqual({ 201: 18n, insufficient_funds: 12n });
  expect((await app.post(`/v1/journals/${journal.id}/reversal`)).code).toBe("insufficient_funds");
  expect(await funds()).toEqual([100, 0, 100]);
});

it("answers a journal's key once, however many bring it at the same moment", async () => {
  const body = manual("expenses:once", "assets:bank", 5);
  const answers = await Promise.all(Array.from({ length: 10 }, () => app.post("/v1/journals", body, "one key")));
  const { json } = answers[0];
  expect(answers.map((answer) => answer.json)).toEqual(Array(10).fill(await app.get(`/v1/journals/${json.id}`)));
  expect(await app.net("expenses:once")).toBe(5n);
});

it("posts a refund that overdraws a seller, with an exception for as long as that lasts", async () => {
  const { account, withdrawal, funds } = await sellerWith(1);
  const [reference, id] = [newId("order"), newId("pay")];
  await app.post("/v1/expected-payments", { reference, ...cop(500), splits: [{ account, amount: 500 }] });
  await app.play(capture(id, 500, { reference }));
  await move(await ends(await submit(withdrawal(501))), "approved");
  await app.play(refund(id, "re_1", 200));
  const overdrawn = () => app.list("/v1/exceptions", { kind: "overdrawn" });
  expect([await funds(), await overdrawn()]).toMatchObject([[-200, 0, -200], [{ amount: "200" }]]);
  await app.post("/v1/journals", manual("assets:bank", account, 200));
  expect(await overdrawn()).toEqual([]);
});

it("holds a refund's part of each share", async () => {
  const { account, funds } = await sellerWith(1);
  const reference = newId("order");
  const splits = [
    { account, amount: 800 },
    { account: "income:commission", amount: 200 },
  ];
  await app.post("/v1/expected-payments", { reference, ...cop(1000), splits });
  const [{ resource_id: refund_of }] = await app.play(credited({ external_id: reference }));
  const command = await ends(await submit(payout(newId("refund"), 500, { refund_of })));
  expect(await funds()).toEqual([801, 400, 401]);
  await move(command, "approved");
  expect(await funds()).toEqual([401, 0, 401]);
  expect((await app.verify()).problems).toEqual([]);
});

it("holds the share when both payments of an order that was paid twice are being refunded", async () => {
  const { account, funds } = await sellerWith(1);
  const reference = newId("order");
  await app.post("/v1/expected-payments", { reference, ...cop(1000), splits: [{ account, amount: 1000 }] });
  const payments = await app.play(...[1, 2].map(() => credited({ external_id: reference, amount: 1000 })));
  for (const { resource_id: refund_of } of payments)
    await ends(await submit(payout(newId("refund"), 1000, { refund_of })));
  expect(await funds()).toEqual([1001, 1000, 1]);
});

it("refuses to take a payment back from an order whose seller is withdrawing it", async () => {
  const { account, withdrawal, funds } = await sellerWith(1);
  const reference = newId("order");
  await app.post("/v1/expected-payments", { reference, ...cop(500), splits: [{ account, amount: 500 }] });
  const [{ resource_id }] = await app.play(credited({ amount: 500 }));
  const apply = (undo) =>
    app.post(`/v1/expected-payments/${reference}/applications`, { resource_id, note: "By phone", undo });
  await apply(false);
  await ends(await submit(withdrawal(500)));
  expect([(await apply(true)).code, await funds()]).toEqual(["insufficient_funds", [501, 500, 1]]);
});

it("lets the scope post write journals and orders, and nothing else", async () => {
  const shop = new Client(app.url, POST_TOKEN);
  const answers = [
    await shop.post("/v1/journals", manual("expenses:other", "assets:bank", 1)),
    await shop.post("/v1/expected-payments", { reference: newId("order"), ...cop(1) }),
    await shop.post("/v1/closings", { through: "2026-01-31" }),
    await shop.post("/v1/reclassifications"),
    await shop.request("GET", "/v1/events/mono/any/raw"),
  ];
  expect(answers.map(({ status }) => status)).toEqual([201, 201, 403, 403, 403]);
});
