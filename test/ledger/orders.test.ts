import { expect, it } from "vitest";
import { legsOf, SECRETS } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { tally } from "../support/compare.ts";
import { capture, cop, credited, deposit, newId, refund } from "../support/events.ts";
import { payout } from "../support/mono.ts";
import { cli } from "../support/process.ts";

const { app, mono, ends, submit, move, waitFor } = await commanding();
const env = { ...SECRETS, ASIENTO_URL: app.url };

/** An order of 1,000 whose seller has an account of their own. */
function newOrder() {
  const reference = newId("order");
  const seller = `liabilities:sellers:${reference}`;
  const splits = [
    { account: seller, amount: 881 },
    { account: "income:commission", amount: 100 },
    { account: "liabilities:iva", amount: 19 },
  ];
  return {
    reference,
    seller,
    splits,
    register: (more = {}) => app.post("/v1/expected-payments", { reference, ...cop(1000), splits, ...more }),
    read: () => app.get(`/v1/expected-payments/${reference}`),
    owed: async (query = {}) => -(await app.net(seller, query)),
  };
}

it("gives the same shares on every day, wherever the order comes among its payments and refunds", async () => {
  for (const place of [0, 1, 2, 3]) {
    const { reference, register, read, owed } = newOrder();
    const id = newId("pay");
    const steps = [
      () => app.play(refund(id, "re_1", 333, {}, 2 * 86_400)),
      () => app.play(capture(id, 400, { reference })),
      () => app.play(credited({ external_id: reference, amount: 600, time: 86_400 })),
    ];
    for (const step of steps.toSpliced(place, 0, register)) await step();
    expect(await read()).toMatchObject({ state: "partly_refunded", paid: "1000", refunded: "333" });
    const days = ["2026-03-10", "2026-03-11", "2026-03-12"];
    expect(await Promise.all(days.map((as_of) => owed({ as_of })))).toEqual([352n, 881n, 587n]);
  }
});

it("moves no cash when it reclassifies, and a replay moves nothing", async () => {
  const { reference, seller, register } = newOrder();
  const [{ resource_id }] = await app.play(credited({ external_id: reference }));
  await register();
  await app.replay();
  const journals = await app.list("/v1/journals", { resource_id });
  expect(journals.map(({ is_reclassification }) => is_reclassification)).toEqual([false, true]);
  expect(legsOf(journals[1])).toEqual([
    "debit income:sales 1000",
    `credit ${seller} 881`,
    "credit income:commission 100",
    "credit liabilities:iva 19",
  ]);
});

it("shows an order that is paid twice, until one payment is refunded by a command", async () => {
  const { reference, register, read, owed } = newOrder();
  await register();
  const [, second] = await app.play(
    credited({ external_id: reference }),
    credited({ external_id: reference, time: 5 }),
  );
  expect([(await read()).state, await owed()]).toEqual(["overpaid", 881n]);
  expect((await app.exceptionsOf(reference)).map(({ kind, amount }) => [kind, amount])).toEqual([["overpaid", "1000"]]);

  await move(await ends(await submit(payout(newId("refund"), 1000, { refund_of: second.resource_id }))), "approved");
  expect([(await read()).state, await owed(), await app.exceptionsOf(reference)]).toEqual(["paid", 881n, []]);
  const changes = (await app.get("/v1/changes", { limit: 1000 })).data.filter(
    ({ type, data }) => type === "expected_payment.changed" && data.reference === reference,
  );
  expect(changes.map(({ data }) => data.state)).toEqual(["awaiting", "paid", "overpaid", "paid"]);
});

it("takes a link's splits from its command", async () => {
  const { reference, splits, read, owed } = newOrder();
  const link = await waitFor("collection_link", { account_id: "acc_1", amount: cop(1000) }, { reference, splits });
  const row = mono.add("collection_intent", {
    account_id: "acc_1",
    amount: cop(1000),
    collection_link_id: link.provider_id,
    external_id: link.id,
  });
  await mono.move("collection_intent", row, "account_credited");
  await app.settled();
  expect([(await read()).state, await owed()]).toEqual(["paid", 881n]);
});

it("lets a person apply a deposit to an order, and take that back", async () => {
  const { reference, seller, read, owed } = newOrder();
  await cli(["expected", "add", reference, "10", "--split", `${seller}=9,50`, "--split", "income:commission=0.5"], env);
  const [{ resource_id }] = await app.play(deposit({ amount: 600 }));
  const apply = (...more) => cli(["expected", "apply", reference, resource_id, "--note", "By phone", ...more], env);
  expect((await apply()).stdout).toMatch(/partly_paid.*9.50 COP +5.70 COP/s);
  expect((await cli(["expected", "--state", "partly_paid"], env)).stdout).toContain(reference);
  expect(await app.list("/v1/expected-payments", { older_than_days: 1 })).toEqual([]);
  await apply("--undo");
  expect([(await read()).state, await owed(), await app.net("liabilities:unapplied")]).toEqual(["awaiting", 0n, -600n]);
  expect((await apply("--undo")).code).toBe(1);
});

it("refuses splits that are wrong, and tells of a payment in another currency", async () => {
  const { reference, register } = newOrder();
  expect((await register({ amount: 1001 })).code).toBe("unbalanced");
  expect((await register({ splits: [{ account: "assets:mono:acc_1", amount: 1000 }] })).status).toBe(422);
  expect([(await register()).status, (await register()).status, (await register({ splits: [] })).status]).toEqual([
    201, 201, 409,
  ]);
  const id = newId("pay");
  await app.play(capture(id, 1000, { reference, amount: { amount: 1000, currency: "USD" } }));
  expect((await app.exceptionsOf(id)).map(({ kind }) => kind)).toEqual(["amount_differs"]);
});

it("gives a seller's statement newest first, and an empty one to a seller who has sold nothing", async () => {
  const { reference, seller, register } = newOrder();
  const statement = () => app.get("/v1/reports/statement", { account: seller, order: "desc" });
  expect(await statement()).toMatchObject({ data: [], closing_balance: "0" });
  await register();
  await app.play(
    credited({ external_id: reference, amount: 100 }),
    credited({ external_id: reference, amount: 900, time: 9 }),
  );
  expect((await statement()).data.map(({ balance }) => balance)).toEqual(["881", "88"]);
});

it("rolls the trial balance up, and verifies all of it", async () => {
  const [all, rolled] = await Promise.all(
    [{}, { depth: 2 }].map((query) => app.get("/v1/reports/trial-balance", query)),
  );
  const nets = ({ data }) =>
    tally(
      data.map((row) => [
        `${row.account.split(":", 2)} ${row.currency}`,
        BigInt(row.debit_balance) - BigInt(row.credit_balance),
      ]),
    );
  expect(nets(rolled)).toEqual(nets(all));
  expect(rolled.data.filter(({ account }) => account.startsWith("liabilities:sellers"))).toHaveLength(1);
  expect((await app.verify()).problems).toEqual([]);
});
