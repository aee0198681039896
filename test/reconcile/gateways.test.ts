import { expect, it } from "vitest";
import { legsOf, SECRETS } from "../support/client.ts";
import { capture, cop, deposit, manual, payment } from "../support/events.ts";
import { fromWompi, reconciled, uploaded } from "../support/gateways.ts";
import { dayInBogota } from "../support/histories.ts";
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

const REPORT = "id,date,type,gross,fee,retefuente,net\n";
const messagesOf = async (id) => (await app.exceptionsOf(id)).map(({ message }) => message);

it("posts a row once in any language, and tells of the same totals with other deductions", async () => {
  const before = await app.net("assets:wompi:balance");
  for (const row of ["Refund,-5,0,0,-5", "Devolución,-5,0,0,-5", "sale,10,2,0,8", "sale,10,1,1,8"])
    await uploaded(app, "wompi", `${REPORT}w_1,2026-03-11,${row}`);
  expect((await app.net("assets:wompi:balance")) - before).toBe(300n);
  expect(await messagesOf("w_1")).toContainEqual(expect.stringContaining("another type or other deductions"));
});

it("holds a sale's row against its capture, whichever comes last", async () => {
  await uploaded(app, "payments", `${REPORT}pay_3,2026-03-11,sale,100,3,0,97`);
  await app.play(capture("pay_3", 10_000, { fee: cop(300) }), capture("pay_4", 5000));
  await uploaded(app, "payments", `${REPORT}pay_4,2026-03-11,sale,80,3,0,77`);
  expect(await messagesOf("pay_3")).toEqual([expect.stringContaining("both are posted")]);
  expect(await messagesOf("pay_4")).toEqual([expect.stringContaining("captured for 50.00 COP")]);
  await app.play(capture("pay_4", 3000, { capture_id: "second" }));
  expect(await messagesOf("pay_4")).toEqual([]);
});

it("posts a dispute once when its event and its row both come", async () => {
  await app.play(
    capture("pay_5", 900),
    payment("dispute.lost", { payment_id: "pay_5", dispute_id: "d", amount: cop(900) }),
  );
  await uploaded(app, "payments", `${REPORT}pay_5,2026-03-12,chargeback,-9,0,0,-9`);
  expect(await app.net("expenses:disputes")).toBe(900n);
});

it("finds the old sale that newer settled ones would hide, and the payout that a deposit was for", async () => {
  const { app, stripe, unsent } = await launchWithGateways();
  const today = dayInBogota(now());
  const sale = (id, amount, timestamp) =>
    fromWompi({
      event: "transaction.updated",
      timestamp,
      data: { transaction: { id, status: "APPROVED", amount_in_cents: amount, currency: "COP" } },
    });
  stripe.payOut(7000);
  await app.play(sale("old", 5000, 1_773_154_800), sale("new", 6000, Math.floor(Date.now() / 1000)), ...unsent());
  await uploaded(app, "wompi", `${REPORT}new,${today},sale,60,0,0,60`);
  await uploaded(app, "mercadopago", `${REPORT}9,${today},withdrawal,-80,0,0,-80`);
  await app.post("/v1/journals", manual("assets:bank", "assets:in_transit", 7000, now()));
  const rows = Object.fromEntries((await app.get("/v1/reports/gateways")).data.map((row) => [row.source, row]));
  expect(rows.wompi.clearing).toEqual({ amount: "5000", since: "2026-03-10T15:00:00.000000Z", overdue: "5000" });
  expect([rows.stripe.in_transit.amount, rows.mercadopago.in_transit.amount]).toEqual(["0", "8000"]);
});
