import { describe, expect, it } from "vitest";
import { SECRETS } from "../support/client.ts";
import { deliverThrough } from "../support/endure.ts";
import { capture, credited, deposit, manual, refund } from "../support/events.ts";
import { storm } from "../support/histories.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { until } from "../support/wait.ts";

it("raises no alarm while events keep arriving", async () => {
  const app = await launch();
  let isBusy = true;
  const load = deliverThrough([app], storm(500, 61).deliveries, []).finally(() => {
    isBusy = false;
  });
  while (isBusy) expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
  await load;
  expect((await app.verify()).checked.resources).toBeGreaterThan(500);
});

it("calls an event that only today's settings understand a replay needed, and no difference", async () => {
  const sources = { mono: { provider: "mono", secret_env: "MONO_WEBHOOK_SECRET", ignore: ["account_credited"] } };
  const before = await launch({ merchants: { default: { sources } } });
  const [{ event_id }] = await before.play(deposit());
  await before.stop();
  expect(await (await launch(before.storage)).verify()).toMatchObject({
    ok: true,
    replay_needed: [{ source: "mono", event_id }],
  });
});

describe("since the last seal", () => {
  const sinceSeal = (app) => app.run("/v1/verifications", { since_seal: true });
  /** Three sales in a March that was verified and closed, and in April a refund of one and a sale. */
  async function afterClosing() {
    const app = await launch();
    await app.play(capture("pay_1", 500), capture("pay_2", 600), credited());
    await app.post("/v1/journals", manual("expenses:rent", "assets:bank", 9, "2026-04-20"));
    expect(await sinceSeal(app)).toMatchObject({ ok: true, since: null, checked: { events: 3 } });
    await app.post("/v1/closings", { through: "2026-03-31", force: true, note: "Test" });
    await app.play(
      refund("pay_1", "ref_1", 200, {}, "2026-04-02T15:00:00Z"),
      credited({ time: "2026-04-03T15:00:00Z" }),
    );
    return app;
  }

  it("reads only what has changed, and satisfies the checklist", async () => {
    const app = await afterClosing();
    expect(await sinceSeal(app)).toMatchObject({
      problems: [],
      since: "2026-03-31",
      checked: { events: 2, resources: 4, journals: 3 },
    });
    const { checks } = await app.get("/v1/closings/checklist", { through: "2026-04-30" });
    expect(checks.find(({ check }) => check === "last_verification").ok).toBe(true);
  });

  it.skipIf(lacksPostgres()).for([
    ["update posting_rows set amount = 1 where journal_number = 5", "cash"],
    ["update posting_rows set amount = 1 where journal_number = 2", "seal"],
    ["update balances set debits = debits + 1 where account = 'expenses:rent'", "balance"],
    ["update parent_balances set debits = debits + 1 where account = 'assets'", "balance"],
    ["update balance_spans set debits = debits + 1 where bits = 12 and debits = 9", "balance"],
  ])("finds %s, and then covers all", async ([statement, kind]) => {
    const app = await afterClosing();
    await app.sql(`set session_replication_role = replica; ${statement}`);
    expect((await sinceSeal(app)).problems).toContainEqual(expect.objectContaining({ kind }));
    expect(await sinceSeal(app)).toMatchObject({ ok: false, since: null });
  });
});

describe.skipIf(lacksPostgres())("on PostgreSQL", () => {
  async function damaged(statement) {
    const app = await launch();
    await app.play(
      credited({ id: "cint_1", amount: 1000 }),
      capture("pay_1", 500),
      refund("pay_1", "ref_1", 200),
      refund("pay_2", "ref_2", 50),
    );
    await app.post("/v1/journals", manual("expenses:fees", "assets:bank", 4));
    await app.post("/v1/exceptions/1/resolution", { action: "post", note: "Captured last year" });
    await app.sql(`set session_replication_role = replica; ${statement}`);
    return app;
  }
  const INTENT = "mono/collection_intent/cint_1";
  const FEES = "(select account_key from balances where account = 'expenses:fees')";

  it.for([
    ["update posting_rows set amount = 999 where journal_number = 1", `cash ${INTENT}`],
    [`update posting_rows set account_key = ${FEES} where journal_number = 1 and line = 1`, `cash ${INTENT}`],
    ["update posting_rows set account_key = 99 where journal_number = 4 and line = 1", "journal journal 4"],
    ["update posting_rows set amount = 5 where journal_number = 4 and line = 1", "journal journal 4"],
    [
      "delete from posting_rows where journal_number = 4; delete from journal_rows where number = 4",
      "journal journal 4",
    ],
    [
      "delete from posting_rows where journal_number = 5; delete from journal_rows where number = 5",
      "cash payments/refund/pay_2/ref_2",
    ],
    ["update journal_rows set effective_at = '2020-01-01' where number = 2", "journal journal 2"],
    ["update balances set debits = debits + 1 where account = 'expenses:fees'", "balance expenses:fees COP"],
    [`update balance_spans set span = span + 1 where account_key = ${FEES} and bits = 12`, "balance expenses:fees COP"],
    ["update resources set state = 'failed' where id = 'cint_1'", `state ${INTENT}`],
    ["delete from resources where id = 'cint_1'", "journal journal 1"],
    ["delete from inbox_events where source = 'mono'", `state ${INTENT}`],
    [
      "update inbox_events set body = replace(convert_from(body, 'utf8'), ':1000,', ':1001,')::bytea where source = 'mono'",
      `cash ${INTENT}`,
    ],
    ["delete from exceptions", "refund payments/refund/pay_2/ref_2"],
  ])("names the damage of: %s", async ([statement, named]) => {
    const app = await damaged(statement);
    const { ok, problems } = await app.verify();
    expect([ok, problems.map(({ kind, subject }) => `${kind} ${subject}`)]).toEqual([
      false,
      expect.arrayContaining([named]),
    ]);
    await app.stop();
  });

  it("exits 0 on sound books, and 1 with the difference named", async () => {
    const app = await damaged("");
    const env = { ...SECRETS, ASIENTO_URL: app.url };
    expect(await cli(["verify"], env)).toMatchObject({ code: 0, stdout: expect.stringContaining("Differences: 0") });
    await app.sql("update balances set credits = credits - 100 where account = 'income:sales'");
    expect(await cli(["verify"], env)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/income:sales COP.*1\.00 COP in credits/),
    });
  });

  it("takes over a run whose server died", async () => {
    const app = await damaged(
      "insert into runs (merchant, kind, input, requested_by, tries, lease_until) values ('default', 'verification', '{}', 'x', 1, now())",
    );
    await until("the run's end", async () => (await app.get("/v1/verifications/1")).state !== "running");
    expect((await app.get("/v1/verifications/1")).ok).toBe(true);
  });
});
