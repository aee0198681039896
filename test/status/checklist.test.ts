import { expect, it } from "vitest";
import { noon } from "../support/bank.ts";
import { SECRETS } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { credited, deposit, manual, refund } from "../support/events.ts";
import { cli } from "../support/process.ts";

const { app, unknown, resolve } = await commanding();
const run = (...args) => cli(args, { ...SECRETS, ASIENTO_URL: app.url });
async function failing() {
  const { checks } = await app.get("/v1/closings/checklist", { through: "2026-03-31" });
  return Object.fromEntries(checks.filter(({ ok }) => !ok).map(({ check, problems }) => [check, problems.join(" ")]));
}

it("lists what is left before a closing, until each thing is done", async () => {
  await app.play(credited({ time: noon(2) }), deposit({ amount: 500, time: noon(3) }), refund("pay_1", "ref_1", 5));
  const doubtful = await unknown();
  expect(await failing()).toEqual({
    pending_events: "Events that are waiting or dead: 1.",
    open_exceptions: "Open exceptions: 2.",
    unknown_payouts: expect.stringContaining("1"),
    unapplied_money: expect.stringContaining("liabilities:unapplied holds 5.00 COP"),
    accounts_reconciled: "assets:mono:acc_1 (COP) has movements and no statement.",
    last_verification: "The books have never been verified.",
  });
  expect(await run("checklist", "2026-03-31")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("TODO  unapplied money"),
  });

  await resolve(doubtful, "not_paid");
  await app.post("/v1/exceptions/1/resolution", { action: "reject", note: "A test" });
  await app.verify();
  await app.post("/v1/journals", manual("liabilities:unapplied", "income:other", 500));
  const { id } = (
    await app.post("/v1/statements?account=assets:mono", "fecha,valor\n2026-03-02,10\n2026-03-03,5\n2026-03-04,-1")
  ).json;
  expect(await failing()).toEqual({
    accounts_reconciled: "assets:mono (COP): lines without a journal, 1; journals without a line, 0.",
    last_verification: expect.stringContaining("Verify again"),
  });

  await app.post(`/v1/statements/${id}/bookings`, { row: 4, account: "expenses:gmf" });
  await app.play(credited({ time: "2026-04-02T17:00:00Z" }));
  await app.verify();
  expect(await run("checklist", "2026-03-31")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("ready to close"),
  });
  await app.play(credited({ time: noon(30), amount: 7 }));
  expect((await failing()).accounts_reconciled).toContain("journals without a line, 1");
  expect((await run("close", "2026-03-31")).code).toBe(1);
  expect((await run("close", "2026-03-31", "--force", "--note", "The bank shows it in April")).code).toBe(0);
});
