import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { copyOf } from "../support/cluster.ts";
import { capture, manual, newId } from "../support/events.ts";
import { launch, tempDir } from "../support/launch.ts";
import { payout, quickSource, reaches, sendWebhooksTo, startStandIn, writesTo } from "../support/mono.ts";
import { sleep, until } from "../support/wait.ts";

const ANA = "liabilities:sellers:ana";

/** Ana has 1,000 in a backup. `gap` then happens, and the backup is restored. */
async function restoredAfter(gap) {
  const mono = await startStandIn();
  afterFile(() => mono.stop());
  async function start(storage) {
    const app = await launch({ ...storage, ...mono.env, merchants: quickSource() });
    sendWebhooksTo(mono, app);
    return app;
  }
  const first = await start({});
  await first.post("/v1/journals", manual("assets:bank", ANA, 1000));
  await first.stop();
  const backup = await copyOf(first.storage, tempDir);
  const lost = await start(first.storage);
  const seen = await gap(lost, mono);
  await lost.stop();
  return { mono, seen, app: await start(backup) };
}

const paying = (body, state) => async (app, mono) => {
  await reaches(app, (await app.post("/v1/commands", body)).json, "accepted");
  if (state) await mono.move("bank_transfer", mono.rows.bank_transfer.at(-1), state);
};
const opened = (app, kind) =>
  until(`an exception ${kind}`, async () => (await app.list("/v1/exceptions", { kind }))[0]);
async function assign(app, fields) {
  const { id } = await opened(app, "command_lost");
  await app.settled();
  return app.post(`/v1/exceptions/${id}/resolution`, { action: "assign", note: "Lost in the restore", ...fields });
}

it("sends nothing until a lost transfer has its account, and then not what that leaves uncovered", async () => {
  const withdrawal = payout("week-1", 1000, { account: ANA });
  const { app, mono } = await restoredAfter(paying(withdrawal, "approved"));
  const again = (await app.post("/v1/commands", withdrawal)).json;
  const rent = (await app.post("/v1/commands", payout("rent", 77))).json;
  const { id } = await opened(app, "command_lost");
  expect((await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "No" })).status).toBe(422);
  expect((await assign(app, {})).status).toBe(422);
  await sleep(600);
  expect(writesTo(mono).length).toBe(1);

  expect((await assign(app, { account: ANA })).status).toBe(200);
  await reaches(app, rent, "accepted");
  expect((await app.get(`/v1/commands/${again.id}`)).state).toBe("canceled");
  expect([await app.nets(), mono.rows.bank_transfer.length]).toEqual([
    { "assets:bank": 1000, "assets:mono:acc_1": -1000 },
    2,
  ]);
  expect([await app.list("/v1/exceptions"), (await app.verify()).problems]).toEqual([[], []]);
});

it("finds it by a reconciliation too, and gives it back its reference and its hold", async () => {
  const { app, mono } = await restoredAfter(paying(payout("week-1", 600, { account: ANA })));
  await app.run("/v1/reconciliations", { to: new Date(Date.now() + 5000).toISOString() });
  await assign(app, { account: ANA, reference: "week-1" });
  expect((await app.list("/v1/balances", { account: ANA }))[0]).toMatchObject({ balance: "1000", available: "400" });
  expect((await app.post("/v1/commands", payout("week-1", 100))).code).toBe("reference_in_use");
  await mono.move("bank_transfer", mono.rows.bank_transfer[0], "approved");
  await app.settled();
  expect((await app.list("/v1/balances", { account: ANA }))[0]).toMatchObject({ balance: "400", available: "400" });
  expect((await app.verify()).problems).toEqual([]);
});

it("holds a payout that looks like a lost one whose reference nobody knew, until a person sends it", async () => {
  const salary = payout("salary-7", 900, { account: "expenses:payroll" });
  const { app, mono } = await restoredAfter(paying(salary, "approved"));
  const again = (await app.post("/v1/commands", salary)).json;
  await assign(app, { account: "expenses:payroll" });
  expect((await reaches(app, again, "unknown accepted")).reason).toContain(mono.rows.bank_transfer[0].id);
  await app.post(`/v1/commands/${again.id}/resolution`, { action: "resend", note: "It is a bonus" });
  await reaches(app, again, "accepted");
});

it("needs nobody for a lost transfer that failed", async () => {
  const { app } = await restoredAfter(paying(payout("week-1", 1000, { account: ANA }), "declined"));
  await reaches(app, (await app.post("/v1/commands", payout("week-1", 1000, { account: ANA }))).json, "accepted");
  expect(await app.list("/v1/exceptions")).toEqual([]);
});

it("says so while Mono cannot be read, and sends once a person dismisses that", async () => {
  const { app, mono } = await restoredAfter(async () => {});
  mono.faults.reads.push(...Array(50).fill({ status: 403 }));
  const command = (await app.post("/v1/commands", payout("rent"))).json;
  const { id, message } = await opened(app, "history_unchecked");
  expect([message, writesTo(mono)]).toEqual([expect.stringContaining("403"), []]);
  await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "No restore" });
  await reaches(app, command, "accepted");
});

it("gives no change's id twice, and takes a reader on from the last change that the backup has", async () => {
  const { app, seen } = await restoredAfter(async (lost) => {
    await lost.play(capture(newId("pay"), 1));
    return lost.get("/v1/changes");
  });
  const cursor = seen.next_cursor;
  expect((await app.get("/v1/changes", { cursor })).data).toEqual([]);
  await app.play(capture(newId("pay"), 2), capture(newId("pay"), 3));
  const [kept, ...fresh] = (await app.get("/v1/changes")).data;
  expect([kept, fresh.filter(({ id }) => seen.data.some((old) => old.id === id))]).toEqual([seen.data[0], []]);
  expect((await app.get("/v1/changes", { cursor })).data).toEqual(fresh);
});
