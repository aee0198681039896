import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { alertText } from "../../src/exceptions/alerts/text.ts";
import { SECRETS } from "../support/client.ts";
import { commanding, HOUR } from "../support/commanding.ts";
import { times } from "../support/endure.ts";
import { credited, newId, PERSON, refund } from "../support/events.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";
import { payout } from "../support/mono.ts";
import { cli } from "../support/process.ts";
import { until } from "../support/wait.ts";

const chat = { messages: [], status: 200 };
const chatServer = await startListener(async (request, response) => {
  const { text } = await json(request);
  if (chat.status === 200) chat.messages.push(text);
  if (chat.status) response.writeHead(chat.status).end();
});
const shop = { status: 200 };
const shopServer = await startListener((_, response) => response.writeHead(shop.status).end());

const { app, mono, clock, submit, ends, move, unknown, attempted } = await commanding({
  ASIENTO_ALERT_URL: `${chatServer.url}/hooks/chat-secret`,
  ASIENTO_NOTIFY_URL: shopServer.url,
  ASIENTO_NOTIFY_SECRET: SECRETS.PAYMENTS_WEBHOOK_SECRET,
  source: { reconcile_daily: false },
});

/** Waits for a message, passing over the pauses between them. */
const alerted = (text) =>
  until(`the alert "${text}"`, () => clock.skip(2000) && chat.messages.find((message) => message.includes(text)));
const metric = async (name) => Number(new RegExp(`^asiento_${name} (.*)$`, "m").exec(await app.get("/metrics"))?.[1]);
const status = () => app.get("/v1/status");

it("has, from the start and at zero, every series that the Prometheus rules name", async () => {
  const rules = readFileSync("examples/prometheus-rules.yml", "utf8");
  const series = `${await app.get("/metrics")}`.split("\n").filter((line) => line.startsWith("asiento_"));
  for (const name of new Set(rules.match(/asiento_[a-z_]+/g)))
    expect(
      series.some((line) => line.split(/[ {]/)[0] === name),
      name,
    ).toBe(true);
  expect(series.filter((line) => !line.endsWith(" 0"))).toEqual(["asiento_database_up 1"]);
});

describe("a person, the metrics and the status hear of", () => {
  it("a payout that Mono refuses, and not of its payee", async () => {
    const body = { errors: [{ message: `${PERSON.name}, ${PERSON.document_number}, has no such account` }] };
    await ends(await submit(payout("salary-1"), { status: 422, body }));
    expect(await alerted("salary-1")).toBe("Asiento, merchant default\nCommands that a provider rejected: salary-1");
    expect([await metric("commands_rejected_total"), (await status()).commands.rejected]).toEqual([1, 1]);
  });

  it("a payout that fails", async () => {
    await move(await ends(await submit(payout("salary-2"))), "declined");
    await alerted("Commands that failed: salary-2");
    expect([await metric("commands_failed_total"), (await status()).commands.failed]).toEqual([1, 1]);
  });

  it("an unknown payout, once", async () => {
    const { reference } = await unknown();
    expect(await alerted(reference)).not.toContain("exception");
    expect([await metric("commands_became_unknown_total"), await metric("commands_unknown")]).toEqual([1, 1]);
  });

  it("a reconciliation that fails, until one succeeds", async () => {
    await until("the lookups' first pause", async () => mono.calls.length || clock.skip(HOUR) < 0);
    mono.faults.reads.push(...times(9, { status: 403 }));
    const { id } = await app.run("/v1/reconciliations");
    await alerted(`Reconciliations that failed: #${id}`);
    expect([await metric("reconciliations_failed_total"), (await status()).reconciliations.failed]).toEqual([
      1,
      ["mono"],
    ]);
    mono.faults.reads.length = 0;
    await app.run("/v1/reconciliations");
    expect(await metric("reconciliations_failing")).toBe(0);
  });

  it("pushes that keep failing", async () => {
    shop.status = 500;
    await app.play(credited());
    await alerted("Pushes to your app that keep failing");
    expect(await metric("notifications_failing")).toBeGreaterThan(0);
    shop.status = 200;
    await until("delivery", async () => clock.skip(HOUR) && !(await status()).notifications.failing);
  });

  it("a payout that is held for long", async () => {
    await attempted(await submit(payout("salary-3"), { status: 429, retry_after: "72000" }));
    await alerted("Commands held for too long: salary-3");
    expect([await metric("commands_overdue"), await app.list("/v1/commands", { overdue: true })]).toMatchObject([
      1,
      [{ reference: "salary-3" }],
    ]);
  });
});

it("tells a storm in one short message when the chat is back, and posts meanwhile", async () => {
  chat.status = 500;
  const before = await metric("exceptions_opened_total");
  await Promise.all(times(60).map(() => app.deliver(refund(newId("pay"), "ref_1", 5))));
  await app.settled();
  await until("a failed alert", async () => clock.skip(2000) && (await status()).alerts.last_error === "answered 500");
  chat.status = 200;
  expect(await alerted("and 55 more")).toMatch(/^.*\nNew exceptions: (#\d+ refund_waiting,? ){5}and 55 more$/);
  expect((await metric("exceptions_opened_total")) - before).toBe(60);
  expect(app.logged.join() + JSON.stringify(await status())).not.toContain("chat-secret");
});

it("posts while the chat hangs", async () => {
  chat.status = undefined;
  clock.skip(HOUR);
  const isCalled = new Promise((resolve) => chatServer.once("request", resolve));
  await app.play(refund(newId("pay"), "ref_1", 5));
  await isCalled;
  expect((await app.play(credited()))[0].journals).toHaveLength(1);
  chat.status = 200;
});

it("sends a test and shows the status from the command line, and says when nobody is alerted", async () => {
  const env = { ...SECRETS, ASIENTO_URL: app.url };
  expect([(await cli(["test-alert"], env)).code, chat.messages.at(-1)]).toEqual([0, expect.stringContaining("a test")]);
  expect((await cli(["status"], env)).stdout).toMatch(/Failed commands +1/);
  expect((await (await launch()).post("/v1/alerts/tests")).code).toBe("alerts_not_configured");
});

it.skipIf(lacksPostgres())("on PostgreSQL, tells of a reconciliation that is overdue", async () => {
  await app.sql("update sources set daily_since = now() - interval '2 days' where source = 'mono'; delete from runs");
  await alerted("Sources not reconciled for 36 hours: mono");
  expect(await metric("reconciliations_overdue")).toBe(1);
});

it("keeps a reference from mentioning a channel or passing for a line of its own", () => {
  const groups = [{ kind: "command_failed", count: 1, labels: ["<!channel>\nAll is well"] }];
  expect(alertText("shop", groups)).toBe("Asiento, merchant shop\nCommands that failed: ‹!channel› All is well");
});
