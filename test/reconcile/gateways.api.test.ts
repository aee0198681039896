import { expect, it } from "vitest";
import { legsOf, SECRETS } from "../support/client.ts";
import { capture, cop, deposit } from "../support/events.ts";
import { reconciled, uploaded } from "../support/gateways.ts";
import { launchWithGateways, tempFile } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { until } from "../support/wait.ts";

const DAY_MS = 86_400_000;
const posting_rules = [
  { kind: "deposit", counterparty: "stripe payments", account: "assets:in_transit" },
  { kind: "deposit", description: "abono wompi", account: "assets:wompi:balance" },
];
const { app, clock, stripe, wompi, unsent } = await launchWithGateways({ merchant: { posting_rules } });

const rowOf = async (source) =>
  (await app.get("/v1/reports/gateways", { from: "2026-01-01" })).data.find((row) => row.source === source);
const lingering = async () =>
  (await app.list("/v1/exceptions", { kind: "money_not_settled" })).map(({ message }) => message).sort();
const now = () => new Date().toISOString();

it("follows a sale from clearing to the bank, and tells of money that lingers on the way", async () => {
  stripe.charge(1_000_000);
  const payout = stripe.payOut();
  wompi.attempt(10_000_000, "order-1");
  await app.play(...unsent());
  await reconciled(app, "stripe");
  expect(await rowOf("stripe")).toMatchObject({
    owed: "971000",
    in_transit: { amount: "971000", since: expect.any(String), overdue: "0" },
    sales: "1000000",
    fees: "29000",
  });
  expect(await rowOf("wompi")).toMatchObject({ clearing: { amount: "10000000" }, fees: "0" });

  clock.skip(15 * DAY_MS);
  expect(await until("exceptions", async () => (await lingering()).length && lingering())).toEqual([
    expect.stringMatching(/^100,000.00 COP of wompi has been in assets:wompi:clearing for over 14 days/),
    expect.stringMatching(/^9,710.00 COP of stripe has been in assets:in_transit for over 7 days/),
  ]);

  expect((await uploaded(app, "wompi", wompi.report(), { dry_run: "true" })).json).toMatchObject({
    rows: 1,
    new_rows: 0,
  });
  const env = { ...SECRETS, ASIENTO_URL: app.url };
  for (const count of [1, 0])
    expect((await cli(["gateways", "upload", "wompi", tempFile("r.csv", wompi.report())], env)).stdout).toContain(
      `New: ${count}.`,
    );
  await app.settled();
  expect(legsOf((await app.list("/v1/journals", { account: "assets:wompi:balance" }))[0])).toEqual([
    "debit assets:wompi:balance 9192350",
    "debit expenses:fees 335000",
    "debit expenses:fees:iva 63650",
    "debit assets:taxes:withheld:retefuente 150000",
    "debit assets:taxes:withheld:reteiva 239000",
    "debit assets:taxes:withheld:reteica 20000",
    "credit assets:wompi:clearing 10000000",
  ]);
  await app.play(
    deposit({ amount: payout.amount, time: now(), payer: { name: "STRIPE PAYMENTS EUROPE" } }),
    deposit({ amount: wompi.balance, time: now(), description: "Abono WOMPI S.A.S." }),
    deposit({ amount: 5, time: now(), description: "Abono wompista" }),
  );
  expect([await rowOf("stripe"), await rowOf("wompi")]).toMatchObject([
    { owed: "0" },
    { owed: "0", fees: "398650", withheld: "409000" },
  ]);
  expect(await app.net("liabilities:unapplied")).toBe(-5n);
  expect((await cli(["gateways"], env)).stdout).toMatch(/wompi +0.00 COP/);
  clock.skip(DAY_MS);
  await until("their end", async () => !(await lingering()).length);
  expect((await app.verify()).problems).toEqual([]);
});

it("settles payment events too, and takes no fee twice and no changed row in silence", async () => {
  await app.play(capture("pay_1", 10_000), capture("pay_2", 10_000, { fee: cop(300) }));
  const report = (id, fee = 3) => `id,date,gross,fee,net\n${id},2026-03-11,100,${fee},${100 - fee}`;
  expect((await uploaded(app, "payments", report("pay_2"))).json.message).toContain("posted with its fee already");
  for (const fee of [3, 4]) await uploaded(app, "payments", report("pay_1", fee));
  expect([await app.net("assets:payments:balance"), await app.net("assets:payments:main")]).toEqual([9700n, 9700n]);
  expect((await app.exceptionsOf("pay_1")).map(({ kind }) => kind)).toEqual(["movement_conflict"]);
  expect((await uploaded(app, "mono", report("pay_1"))).code).toBe("source_unknown");
});
