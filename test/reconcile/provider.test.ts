import { describe, expect, it } from "vitest";
import { SECRETS } from "../support/client.ts";
import { at, capture, cop, coreMovement, credited, deposit, monoFact, transfer } from "../support/events.ts";
import { launchWithMono } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { until } from "../support/wait.ts";

const RANGE = { from: "2026-03-09", to: "2026-03-12" };
const rowOf = ({ body }) => structuredClone(body.event.data);
const run = (app, range = RANGE) => app.run("/v1/reconciliations", { source: "mono", ...range });
const found = ({ differences }) =>
  differences.map(({ kind, resource_id, healed }) => `${kind} ${resource_id}${healed ? " healed" : ""}`).sort();

it("heals every product through the inbox, across pages and a 429, and then has nothing to heal", async () => {
  const api = { url: "http://127.0.0.1:1", key_env: "MONO_API_KEY", core_accounts: ["lacc_1"] };
  const { app, mono } = await launchWithMono({ source: (env) => ({ api: { ...api, url: env.MONO_API_URL } }) });
  const [late, flipped] = [
    transfer("approved", { amount: 10 }),
    transfer("approved", { id: "trn_flipped", amount: 77 }),
  ];
  const core = coreMovement("debit", "fee", { amount: 3 });
  await app.play(flipped);
  mono.rows.bank_transfer.push(rowOf(late), rowOf(transfer("cancelled", { id: "trn_flipped", amount: 77, time: 9 })));
  mono.rows.collection_intent.push(
    ...Array.from({ length: 510 }, () => rowOf(credited({ amount: 2 }))),
    rowOf(credited({ time: "2026-01-01T00:00:00Z", inserted_at: "2026-01-01T00:00:00Z" })),
  );
  mono.rows.outgoing_transfer.push(rowOf(monoFact("outgoing_transfer", { state: "successful", amount: 100 })));
  mono.rows.collection_attempt.push(rowOf(monoFact("collection_attempt", { state: "successful", amount: 5000 })));
  mono.rows.ledger_transaction.push({ ...rowOf(core), account_id: "lacc_1" });
  mono.balances.set("acc_1", 5900);
  mono.faults.reads.push({ status: 429, retry_after: "1" });

  expect(await run(app)).toMatchObject({
    state: "done",
    counts: { healed: 515, open: 0 },
    balances: [{ account: "assets:mono:acc_1", in_books: "6010", gap: "-110" }],
  });
  expect((await app.get("/v1/resources/mono/bank_transfer/trn_flipped")).history.map(({ origin }) => origin)).toEqual([
    "webhook",
    "reconciliation",
  ]);
  await app.play(late, core);
  expect([
    found(await run(app)),
    await app.net("assets"),
    await app.list("/v1/exceptions"),
    (await app.verify()).problems,
  ]).toEqual([[], 5907n, [], []]);
});

describe("what cannot be healed", async () => {
  const { app, mono } = await launchWithMono();
  const [stuck, old] = [
    transfer("in_progress", { id: "trn_stuck" }),
    transfer("in_progress", { id: "trn_old", time: "2026-01-05T00:00:00Z" }),
  ];
  await app.play(
    stuck,
    old,
    transfer("approved", { id: "trn_other" }),
    transfer("approved", { id: "trn_lacking" }),
    credited({ id: "cint_behind" }),
  );
  mono.rows.bank_transfer.push(rowOf(stuck), rowOf(transfer("approved", { id: "trn_other", amount: 999 })), {
    ...rowOf(old),
    state: "declined",
    inserted_at: "2026-01-05T00:00:00Z",
  });
  mono.rows.collection_intent.push(rowOf(monoFact("collection_intent", { id: "cint_behind", state: "failed" })));
  const command = () =>
    cli(["reconcile", "mono", "--from", RANGE.from, "--to", RANGE.to], { ...SECRETS, ASIENTO_URL: app.url });

  it("is not called missing by a run that could not read everything", async () => {
    mono.faults.reads.push({ status: 403 });
    const failed = await run(app);
    expect([failed.state, failed.error, found(failed)]).toEqual([
      "failed",
      expect.stringContaining("GET /v1/transfers: Mono answered 403"),
      ["state_mismatch cint_behind"],
    ]);
    mono.rows.collection_intent.push({ id: "cint_odd", state: "novel", updated_at: at(0), amount: cop(1) });
    expect(await run(app)).toMatchObject({
      state: "failed",
      error: expect.stringContaining("cint_odd"),
      counts: { healed: 1 },
    });
    mono.rows.collection_intent.pop();
    expect([
      await app.exceptionsOf("trn_lacking"),
      (await app.get("/v1/resources/mono/bank_transfer/trn_old")).state,
    ]).toEqual([[], "declined"]);
  });

  it("has both sides' values, and one exception however many runs see it", async () => {
    const result = await run(app);
    expect(found(result)).toEqual([
      "amount_mismatch trn_other",
      "missing_at_provider trn_lacking",
      "state_mismatch cint_behind",
      "stuck_open trn_stuck",
    ]);
    expect(result.differences.find(({ kind }) => kind === "amount_mismatch")).toMatchObject({
      ours: { amount: "1000" },
      theirs: { amount: "999" },
    });
    expect([(await command()).code, (await app.list("/v1/exceptions")).length]).toEqual([1, 4]);
  });

  it("closes by itself when it goes away, and stays dismissed when it does not", async () => {
    await mono.move("bank_transfer", mono.rows.bank_transfer[0], "approved", { isLost: true });
    await run(app);
    const open = await app.list("/v1/exceptions");
    expect(open).toHaveLength(3);
    for (const { id } of open)
      await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "Asked Mono" });
    expect(await command()).toMatchObject({ code: 0, stdout: expect.stringContaining("open: 0, dismissed: 3") });
  });

  it("opens again when Mono gives yet another amount", async () => {
    mono.rows.bank_transfer[1].amount = cop(555);
    expect((await run(app)).counts).toMatchObject({ open: 1, dismissed: 2 });
    expect(await app.list("/v1/exceptions")).toMatchObject([
      { resource_id: "trn_other", message: expect.stringContaining("5.55 COP") },
    ]);
  });
});

it("asks about an old open payment by itself, and reads none of what Mono has listed since", async () => {
  const { app, mono } = await launchWithMono();
  const long = "2025-01-05T00:00:00Z";
  const old = [
    monoFact("collection_intent", { id: "cint_old", state: "in_progress", time: long, inserted_at: long }),
    monoFact("collection_attempt", { id: "bbcolat_old", state: "created", time: long, inserted_at: long }),
  ];
  await app.play(...old);
  for (const [index, kind] of ["collection_intent", "collection_attempt"].entries()) {
    mono.rows[kind].push({ ...rowOf(old[index]), state: "failed" });
    for (let hour = 48; hour < 3000; hour++) {
      const time = new Date(Date.parse(long) + hour * 3_600_000).toISOString();
      mono.add(kind, { state: "failed", amount: cop(1), inserted_at: time, updated_at: time });
    }
  }
  expect(found(await run(app))).toEqual(["older_state bbcolat_old healed", "older_state cint_old healed"]);
  expect(mono.calls.filter(({ query }) => query.page_number > 1)).toEqual([]);
});

it("reports the same money under two ids, and an order paid on two rails", async () => {
  const { app, mono } = await launchWithMono();
  const [paid, sent] = [credited({ amount: 501, external_id: "order-9" }), transfer("approved", { amount: 502 })];
  mono.rows.collection_intent.push(rowOf(paid));
  mono.rows.bank_transfer.push(rowOf(sent));
  await app.play(
    ...[
      paid,
      sent,
      deposit({ amount: 501, time: 60 }),
      coreMovement("debit", "payout", { id: "ltx_twin", amount: 502 }),
    ],
    ...[
      deposit({ id: "tx_twin", amount: 501, time: 120 }),
      deposit({ amount: 502 }),
      deposit({ amount: 501, account: "acc_2" }),
      capture("pay_9", 7, { reference: "order-9" }),
    ],
  );
  for (const _twice of [1, 2])
    expect(found(await run(app))).toEqual(["lookalike ltx_twin", `lookalike ${rowOf(paid).id}`, "lookalike tx_twin"]);
  expect((await app.list("/v1/exceptions")).map(({ kind }) => kind).sort()).toEqual([
    "lookalike",
    "lookalike",
    "lookalike",
    "same_money",
  ]);
});

it("runs once a day by itself, over the trailing week", async () => {
  const { app, mono, clock } = await launchWithMono({ source: { reconcile_daily: true } });
  mono.add("bank_transfer", { state: "approved", amount: cop(5), batch: { account_id: "acc_1" } });
  const toNoon = 86_400_000 + ((17 - new Date(clock()).getUTCHours() + 24) % 24) * 3_600_000;
  for (const [index, skip_ms] of [toNoon, 86_400_000].entries()) {
    clock.skip(skip_ms);
    await until(
      "the day's run",
      async () => (await app.list("/v1/reconciliations")).filter(({ state }) => state === "done").length > index,
    );
  }
  expect(
    (await app.list("/v1/reconciliations")).map(({ requested_by, counts }) => `${requested_by} ${counts.healed}`),
  ).toEqual(["daily 0", "daily 1"]);
});
