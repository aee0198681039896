import { describe, expect, it } from "vitest";
import { legsOf } from "../support/client.ts";
import {
  at,
  capture,
  cop,
  coreMovement,
  credited,
  deposit,
  mono,
  monoFact,
  newId,
  payment,
  refund,
  transfer,
} from "../support/events.ts";
import { launch } from "../support/launch.ts";

const app = await launch();
const [CASH, CORE] = ["assets:mono:acc_1", "assets:mono:main"];

it.each([
  ["a PSE payment", credited(), CASH, "income:sales"],
  ["a Bre-B payment", monoFact("collection_attempt", { state: "successful" }), CASH, "income:sales"],
  ["a bank transfer", transfer("approved"), "expenses:payouts", CASH],
  ["a Bre-B transfer", monoFact("outgoing_transfer", { state: "successful" }), "expenses:payouts", CASH],
  ["a deposit", deposit({ account: "acc_2" }), "assets:mono:acc_2", "liabilities:unapplied"],
  ["a card purchase", coreMovement("debit", "card_presentment_payment"), "expenses:cards", CORE],
  ["a card refund", coreMovement("credit", "card_transaction", { reverts_id: "ltx_0" }), CORE, "expenses:cards"],
  ["a Core fee", coreMovement("debit", "fee"), "expenses:fees", CORE],
  ["a Core payout", coreMovement("debit", "payout"), "expenses:payouts", CORE],
  ["any other Core credit", coreMovement("credit", "synced_bank_transaction"), CORE, "liabilities:unapplied"],
  [
    "a capture in Mono's envelope",
    mono("payment.captured", { payment_id: "pay_m", amount: cop(1000), updated_at: at(0) }),
    CORE,
    "income:sales",
  ],
])("posts %s, on the provider's date", async (_name, event, debited, credited) => {
  const [{ journals }] = await app.play(event);
  expect(journals.map(legsOf)).toEqual([[`debit ${debited} 1000`, `credit ${credited} 1000`]]);
  expect(journals[0].effective_at).toBe(at(0));
});

it.each([
  ["a hold", coreMovement("hold", "card_transaction")],
  ["a card transaction", mono("card_transaction", { id: "ctx_1", type: "authorization_approved" })],
  ["a collection's running total", monoFact("collection", { state: "paid" })],
])("records %s and posts nothing", async (_name, event) => {
  expect(await app.play(event)).toMatchObject([{ status: "applied", journals: [] }]);
});

it("calls a Core movement that changes sides a conflict", async () => {
  const id = newId("ltx");
  const [, second] = await app.play(coreMovement("debit", "fee", { id }), coreMovement("credit", "fee", { id }));
  expect(second).toMatchObject({ status: "conflict", journals: [] });
});

describe("a fee", () => {
  const withFee = async (fee) => (await app.play(capture(newId("pay"), 100, { fee })))[0];

  it("comes out of the cash, and a zero posting is left out", async () => {
    expect(legsOf((await withFee(cop(3))).journals[0])).toEqual([
      "debit assets:payments:main 97",
      "debit expenses:fees 3",
      "credit income:sales 100",
    ]);
    expect(legsOf((await withFee(cop(0))).journals[0])).toEqual([
      "debit assets:payments:main 100",
      "credit income:sales 100",
    ]);
    expect(legsOf((await withFee(cop(100))).journals[0])).toEqual([
      "debit expenses:fees 100",
      "credit income:sales 100",
    ]);
  });

  it("is invalid above the amount, or in another currency", async () => {
    expect((await withFee(cop(101))).reason).toMatch(/data\.fee\.amount/);
    expect((await withFee({ amount: 1, currency: "USD" })).reason).toMatch(/data\.fee\.currency/);
  });
});

it("mirrors a journal that is undone, on the date of the undoing, and posts again under a new key", async () => {
  const id = newId("trn");
  await app.play(
    transfer("approved", { id, time: 1 }),
    transfer("declined", { id, time: 5 }),
    transfer("approved", { id, time: 9 }),
  );
  const journals = await app.list("/v1/journals", { resource_id: id });
  expect(journals.map(({ source_key }) => source_key.replace(id, "id"))).toEqual(
    ["#1", "#1/reversal", "#2"].map((end) => `mono/bank_transfer/id${end}`),
  );
  expect(journals[1]).toMatchObject({ reverses: journals[0].id, effective_at: at(5) });
  expect(legsOf(journals[1])).toEqual([`debit ${CASH} 1000`, "credit expenses:payouts 1000"]);
});

it("refuses a regressive transition, naming both states", async () => {
  const id = newId("cint");
  const [, late] = await app.play(credited({ id }), credited({ id, state: "in_progress", time: 50 }));
  expect(late).toMatchObject({ status: "stale", reason: expect.stringMatching(/account_credited.*in_progress/) });
});

describe("a refund", () => {
  it("waits for its capture as an exception, then posts once", async () => {
    const [id, refundId, account_id] = [newId("pay"), newId("ref"), newId("acc")];
    const [early] = await app.play(refund(id, refundId, 300, { account_id }));
    expect(early).toMatchObject({ status: "waiting", journals: [] });
    expect(await app.exceptionsOf(refundId)).toMatchObject([
      { kind: "refund_waiting", amount: "300", event_id: early.event_id },
    ]);
    expect(await app.list("/v1/balances", { account: `assets:payments:${account_id}` })).toMatchObject([
      { balance: "0", pending_out: "300" },
    ]);

    await app.play(capture(id, 1000, { account_id }));
    expect(await app.event(early)).toMatchObject({
      status: "applied",
      reason: null,
      journals: [{ resource_id: refundId }],
    });
    expect(await app.exceptionsOf(refundId)).toEqual([]);
    expect(await app.get(`/v1/resources/payments/payment/${id}`)).toMatchObject({
      state: "partially_refunded",
      captured: "1000",
      refunded: "300",
    });
  });

  it("stops waiting when it fails", async () => {
    const [payment_id, refund_id] = [newId("pay"), newId("ref")];
    const [early] = await app.play(
      refund(payment_id, refund_id, 300),
      payment("refund.failed", { payment_id, refund_id }, 30),
    );
    expect((await app.event(early)).status).toBe("stale");
    expect(await app.exceptionsOf(refund_id)).toEqual([]);
  });

  it("is not covered by a capture in another currency", async () => {
    const id = newId("pay");
    expect(
      (await app.play(capture(id, 1000), refund(id, "ref_1", 0, { amount: { amount: 5, currency: "USD" } })))[1].status,
    ).toBe("waiting");
  });

  it("may share its id with another payment's", async () => {
    const ids = [newId("pay"), newId("pay")];
    for (const id of ids) expect((await app.play(capture(id, 100), refund(id, "1", 40)))[1].journals).toHaveLength(1);
    expect((await app.request("GET", "/v1/resources/payments/refund/1")).code).toBe("ambiguous_id");
    expect((await app.get("/v1/resources/payments/refund/1", { payment_id: ids[1] })).history).toHaveLength(1);
  });
});

it("keeps currencies apart, sums past 64 bits exactly, and rolls accounts up", async () => {
  const own = await launch();
  const big = "9223372036854775807";
  await own.play(
    capture("a", big, { account_id: "x" }),
    capture("b", big, { account_id: "x1" }),
    capture("c", 0, { account_id: "x", amount: { amount: 7, currency: "JPY" } }),
  );
  const { data, totals } = await own.get("/v1/balances", { account: "assets" });
  const line = ({ account, currency, balance }) => `${account} ${balance} ${currency}`;
  expect(data.map(line)).toEqual([
    `assets:payments:x ${big} COP`,
    "assets:payments:x 7 JPY",
    `assets:payments:x1 ${big} COP`,
  ]);
  expect(totals.map(line)).toEqual(
    ["assets", "assets:payments"].flatMap((name) => [`${name} 18446744073709551614 COP`, `${name} 7 JPY`]),
  );
  expect(await own.net("assets:payments:x")).toBe(BigInt(big));
});
