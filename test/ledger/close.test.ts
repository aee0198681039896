import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { legsOf } from "../support/client.ts";
import { capture, credited, manual, newId, refund, transfer } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const CASH = "assets:mono:acc_1";

describe("balances as of a moment", () => {
  it("equal the sum of what came before it, whatever the order of arrival", async () => {
    const app = await launch();
    // Around the edges of every size of span.
    const edge = Math.ceil(Date.UTC(2023, 0) / 1000 / 2 ** 24) * 2 ** 24;
    const near = fc.tuple(
      fc.constantFrom(0, 6, 12, 18, 24),
      fc.integer({ min: -3, max: 3 }),
      fc.constantFrom(-1, 0, 1, 30_000),
    );
    const moments = fc
      .sample(near, { seed: 4, numRuns: 120 })
      .map(([bits, spans, ms]) => new Date((edge + spans * 2 ** bits) * 1000 + ms).toISOString());
    await Promise.all(moments.map((time, index) => app.deliver(credited({ time, amount: index + 1 }))));
    await app.settled();
    for (const as_of of moments) {
      const expected = moments.reduce((sum, time, index) => sum + (time < as_of ? BigInt(index + 1) : 0n), 0n);
      expect(await app.net(CASH, { as_of }), as_of).toBe(expected);
    }
  });

  it.for([
    ["America/Bogota", 11n],
    ["UTC", 1n],
  ])("take a bare date as that whole day in %s", async ([time_zone, expected]) => {
    const app = await launch({ merchants: { default: { time_zone } } });
    const times = ["2026-03-31T12:00:00Z", "2026-04-01T04:59:59.999999Z", "2026-04-01T05:00:00Z"];
    await app.play(...times.map((time, index) => credited({ time, amount: 10 ** index })));
    expect(await app.net(CASH, { as_of: "2026-03-31" })).toBe(expected);
  });
});

describe("March", async () => {
  const app = await launch({ merchants: { default: { account_codes: { "assets:mono": 112005 } } } });
  await app.play(
    credited({ amount: 500, time: "2026-02-20T15:00:00Z" }),
    transfer("approved", { id: "trn_1", amount: 300, time: "2026-03-20T15:00:00Z" }),
    credited({ id: "cint_1", amount: 1000, time: "2026-03-03T01:00:00Z" }),
    credited({ amount: 7, time: "2026-04-02T15:00:00Z" }),
  );
  const march = { account: CASH, from: "2026-03-01", to: "2026-04-01" };

  it("has a statement whose pages agree even when a journal is back-dated between them", async () => {
    const first = await app.get("/v1/reports/statement", { ...march, limit: 1 });
    expect(first).toMatchObject({
      account_code: "112005",
      opening_balance: "500",
      debits: "1000",
      credits: "300",
      closing_balance: "1200",
    });
    expect(first.data).toMatchObject([
      { resource_id: "cint_1", reference: "order-cint_1", debit: "1000", balance: "1500" },
    ]);
    await app.post("/v1/journals", manual("expenses:taxes:gmf", CASH, 4));
    const second = await app.get("/v1/reports/statement", { ...march, cursor: first.next_cursor });
    expect(second).toMatchObject({
      closing_balance: "1200",
      data: [{ resource_id: "trn_1", credit: "300", balance: "1200" }],
    });
  });

  it("has a trial balance whose sides agree", async () => {
    const { data, totals } = await app.get("/v1/reports/trial-balance", { from: "2026-03-01", as_of: "2026-03-31" });
    expect(data.map((row) => [row.account, row.opening_balance, row.debits, row.credits, row.balance])).toEqual([
      [CASH, "500", "1000", "304", "1196"],
      ["expenses:payouts", "0", "300", "0", "300"],
      ["expenses:taxes:gmf", "0", "4", "0", "4"],
      ["income:sales", "500", "0", "1000", "1500"],
    ]);
    expect(totals).toEqual([
      { currency: "COP", debits: "1304", credits: "1304", debit_balance: "1500", credit_balance: "1500" },
    ]);
  });

  it("has daily totals that keep Bogotá's evening in its own day", async () => {
    const { data } = await app.get("/v1/reports/daily-totals", { from: "2026-03-01", to: "2026-03-04" });
    expect(data.map(({ date, debits, balance }) => `${date} ${debits} ${balance}`)).toEqual([
      "2026-03-01 0 500",
      "2026-03-02 1000 1500",
      "2026-03-03 0 1500",
    ]);
  });

  it("never changes once it is closed", async () => {
    const figures = () => app.get("/v1/reports/trial-balance", { as_of: "2026-03-31" });
    const before = await figures();
    expect((await app.close("2026-03-31")).status).toBe(201);
    const [late, undone] = await app.play(
      credited({ time: "2026-03-30T15:00:00Z" }),
      transfer("declined", { id: "trn_1", amount: 300, time: "2026-03-21T15:00:00Z" }),
    );
    expect(late.journals).toMatchObject([
      { effective_at: "2026-04-01T05:00:00.000000Z", original_at: "2026-03-30T15:00:00.000000Z" },
    ]);
    expect(undone.journals).toMatchObject([{ effective_at: "2026-04-01T05:00:00.000000Z", reverses: "2" }]);
    expect(await app.post("/v1/journals", manual("expenses:fees", CASH, 1, "2026-03-31"))).toMatchObject({
      status: 422,
      code: "period_closed",
    });
    expect((await app.post("/v1/journals/5/reversal", { effective_at: "2026-03-31" })).code).toBe("period_closed");
    expect((await app.post("/v1/journals/5/reversal")).json.effective_at).toBe("2026-04-01T05:00:00.000000Z");
    expect(await figures()).toEqual(before);
    expect((await app.close("2026-02-28")).status).toBe(409);
    expect((await app.post("/v1/closings", { through: "2999-01-01" })).code).toBe("period_not_over");
    expect((await app.verify()).ok).toBe(true);
  });

  it("leaves a trail of who wrote what, and of nothing that was refused", async () => {
    expect((await app.list("/v1/audit")).map(({ token, action, subject }) => `${token} ${action} ${subject}`)).toEqual(
      [
        "ASIENTO_API_TOKEN journal.reverse 5",
        "ASIENTO_API_TOKEN period.close 2026-03-31",
        "ASIENTO_API_TOKEN journal.post 5",
      ].toSpliced(0, 0, "ASIENTO_API_TOKEN verification.start 1"),
    );
  });
});

describe("manual journals", async () => {
  const OTHER = newId("token");
  const app = await launch({
    OTHER,
    merchants: { other: { tokens: { other: { secret_env: "OTHER", scopes: ["operate"] } } } },
  });

  it("act once for twenty copies, compare content and not spelling, and keep each merchant's keys apart", async () => {
    const body = manual("expenses:fees", "assets:bank", 400);
    const answers = await Promise.all(Array.from({ length: 20 }, () => app.post("/v1/journals", body, "key")));
    expect(new Set(answers.map(({ status, bytes }) => `${status} ${bytes}`)).size).toBe(1);
    const respelt = JSON.stringify(Object.fromEntries(Object.entries(body).reverse()), null, 2);
    expect((await app.request("POST", "/v1/journals", respelt, { "idempotency-key": "key" })).json).toEqual(
      answers[0].json,
    );
    expect((await app.post("/v1/journals", { ...body, description: "Other" }, "key")).code).toBe(
      "idempotency_key_reused",
    );
    expect((await app.post("/v1/journals/1/reversal", {}, "key")).code).toBe("idempotency_key_reused");
    const theirs = await app.request(
      "POST",
      "/v1/journals",
      { ...body, description: "Other" },
      { "x-idempotency-key": "key", authorization: `Bearer ${OTHER}` },
    );
    expect([theirs.status, await app.net("assets:bank")]).toEqual([201, -400n]);
  });

  it("are reversed once, however many ask", async () => {
    const answers = await Promise.all([1, 2, 3, 4].map(() => app.post("/v1/journals/1/reversal")));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
    expect(await app.net("assets:bank")).toBe(0n);
    expect((await app.post("/v1/journals/2/reversal")).code).toBe("is_reversal");
    const [{ journals }] = await app.play(credited());
    expect((await app.post(`/v1/journals/${journals[0].id}/reversal`)).code).toBe("posted_by_event");
  });

  it.for([
    [{ amount: "399" }, 422, "postings: credits exceed debits by 0.01 COP"],
    [{ currency: "USD" }, 422, "postings: debits exceed credits by 4.00 USD"],
    [{ currency: "PESOS" }, 400, "postings.0.currency"],
    [{ account: "Gastos varios" }, 400, "postings.0.account"],
    [{ amount: 4.5 }, 400, "postings.0.amount"],
    [{ effective_at: "2026-02-30" }, 400, "effective_at"],
  ])("refuse %j, and leave its key unused", async ([{ effective_at, ...change }, status, message]) => {
    const [key, account] = [newId("key"), `assets:${newId("bank")}`];
    const bad = manual("expenses:fees", account, 400, effective_at);
    Object.assign(bad.postings[0], change);
    expect(await app.post("/v1/journals", bad, key)).toMatchObject({
      status,
      json: { message: expect.stringContaining(message) },
    });
    expect((await app.post("/v1/journals", manual("expenses:fees", account, 1), key)).status).toBe(201);
    expect(await app.net(account)).toBe(-1n);
  });

  it("need a key of at most 255 characters", async () => {
    const body = manual("expenses:fees", "assets:bank", 1);
    expect((await app.request("POST", "/v1/journals", body)).code).toBe("idempotency_key_missing");
    expect((await app.post("/v1/journals", body, "k".repeat(256))).status).toBe(400);
  });
});

it("refuses another time zone once a period is closed, and takes it before", async () => {
  const inZone = (time_zone, storage) => launch({ ...storage, merchants: { default: { time_zone } } });
  const first = await inZone("UTC");
  await first.stop();
  const second = await inZone("America/Bogota", first.storage);
  await second.close("2026-03-31");
  await second.stop();
  await expect(inZone("UTC", first.storage)).rejects.toThrow("closed through 2026-03-31 in America/Bogota");
});

describe("the books' start", async () => {
  const app = await launch({ merchants: { default: { books_start: "2026-03-01" } } });
  const [february, march] = ["2026-03-01T04:59:59Z", "2026-03-01T05:00:00Z"];

  it("tracks an earlier movement without posting it, and lets a later refund draw on it", async () => {
    await app.play(capture("pay_old", 1000, {}, february), refund("pay_old", "ref_1", 300, {}, march));
    expect((await app.get("/v1/resources/payments/capture/pay_old")).posting).toBe("opening_balance");
    expect(await app.net("assets:payments")).toBe(-300n);
  });

  it.for([
    [0, 1],
    [1, 0],
  ])("opens an exception for one that is undone later, in the order %i, %i", async (order) => {
    const id = newId("trn");
    const events = [transfer("approved", { id, time: february }), transfer("declined", { id, time: march })];
    await app.play(...order.map((index) => events[index]));
    expect(await app.exceptionsOf(id)).toMatchObject([{ kind: "opening_undone", amount: "1000" }]);
    expect([await app.net("assets:mono"), (await app.verify()).problems]).toEqual([0n, []]);
  });
});

it("posts by the first rule that matches, and reverses what was posted even after the rules change", async () => {
  const posting_rules = [
    { kind: "bank_transfer", reference_prefix: "payroll-", account: "expenses:payroll" },
    { provider_account: "acc_2", account: "liabilities:suppliers" },
  ];
  const first = await launch({ merchants: { default: { posting_rules } } });
  const salary = { id: "trn_1", account: "acc_2", external_id: "payroll-7" };
  const posted = await first.play(
    transfer("approved", salary),
    transfer("approved", { account: "acc_2" }),
    transfer("approved"),
  );
  expect(posted.map(({ journals }) => journals[0].postings[0].account)).toEqual([
    "expenses:payroll",
    "liabilities:suppliers",
    "expenses:payouts",
  ]);
  await first.stop();
  const second = await launch(first.storage);
  const [undone] = await second.play(transfer("declined", { ...salary, time: 5 }));
  expect(legsOf(undone.journals[0])).toEqual(["debit assets:mono:acc_2 1000", "credit expenses:payroll 1000"]);
  await second.replay();
  expect([await second.net("liabilities:suppliers"), (await second.verify()).ok]).toEqual([1000n, true]);
});
