import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { SECRETS } from "../support/client.ts";
import { deliverThrough } from "../support/endure.ts";
import { capture, credited, monoFact, refund } from "../support/events.ts";
import { storm } from "../support/histories.ts";
import { launch, launchWithMono, tempDir } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";
import { payout, reaches } from "../support/mono.ts";
import { freePort, until } from "../support/wait.ts";

const ASIENTO_NOTIFY_SECRET = SECRETS.PAYMENTS_WEBHOOK_SECRET;

/** An endpoint that verifies with the reference package, and answers as `answer` says; nothing, to hang. */
async function endpoint(answer) {
  const pushes = [];
  const { url } = await startListener(async (request, response) => {
    pushes.push({
      path: request.url,
      id: request.headers["webhook-id"],
      change: new Webhook(ASIENTO_NOTIFY_SECRET).verify(await text(request), request.headers),
    });
    const status = answer(pushes.at(-1).change);
    if (status) response.writeHead(status, { location: "/elsewhere" }).end();
  });
  return { pushes, env: { ASIENTO_NOTIFY_SECRET, ASIENTO_NOTIFY_URL: `${url}/hook` } };
}

it("tells of each change once, and of no duplicate, stale event or replay", async () => {
  const app = await launch();
  const paid = credited({ id: "cint_1" });
  await app.play(paid, refund("pay_1", "ref_1", 5));
  const { data, next_cursor } = await app.get("/v1/changes");
  expect(data.map(({ type }) => type)).toEqual([
    "resource.changed",
    "journal.posted",
    "resource.changed",
    "resource.changed",
    "exception.opened",
  ]);
  expect(data[0].data).toMatchObject({
    id: "cint_1",
    state: "account_credited",
    previous_state: null,
    reference: "order-cint_1",
  });
  expect(data[1].data).toEqual(await app.get("/v1/journals/1"));
  await app.play(paid, monoFact("collection_intent", { id: "cint_1", state: "in_progress" }));
  await app.replay();
  expect(await app.get("/v1/changes", { cursor: next_cursor })).toEqual({ data: [], next_cursor });
});

it("shows a reader under load every journal once, and pushes the same", async () => {
  const { pushes, env } = await endpoint(() => 204);
  const app = await launch(env);
  let [cursor, isBusy] = ["", true];
  const load = deliverThrough([app], storm(100, 81).deliveries, []).finally(() => {
    isBusy = false;
  });
  const seen = [];
  for (let isOver = false; !isOver; ) {
    const wasBusy = isBusy;
    const page = await app.get("/v1/changes", { cursor, limit: 37 });
    seen.push(...page.data);
    [cursor, isOver] = [page.next_cursor, !wasBusy && !page.data.length];
  }
  await load;
  const journals = seen.filter(({ type }) => type === "journal.posted").map(({ data }) => Number(data.id));
  expect(journals).toEqual((await app.list("/v1/journals")).map((_, index) => index + 1));
  await until("every push", () => pushes.length >= seen.length);
  expect(pushes.map(({ id }) => id).sort()).toEqual(seen.map(({ id }) => id).sort());
});

it("retries a push for three days under one id, follows no redirect, and can resend it when dead", async () => {
  let status = 302;
  const { pushes, env } = await endpoint(({ type }) => (type === "journal.posted" ? status : 200));
  const { app, clock } = await launchWithMono(env);
  const began_ms = clock();
  await app.play(credited());
  const dead = await until("a dead notification", async () => {
    const row = (await app.list("/v1/notifications")).find(({ type }) => type === "journal.posted");
    const wait_ms = Date.parse(row?.next_attempt_at) - clock();
    // Thirty seconds is the lease of a call in flight.
    if (wait_ms > 31_000 || (row?.tries === 1 && row.last_error)) clock.skip(Math.max(0, wait_ms));
    return row?.state === "dead" && row;
  });
  expect([dead.tries, dead.last_error, Math.round((clock() - began_ms) / 86_400_000)]).toEqual([10, "answered 302", 3]);
  status = 200;
  expect((await app.post("/v1/notifications/resends", { id: dead.id })).json).toEqual({ resent: 1 });
  await until("delivery", async () => !(await app.list("/v1/notifications")).length);
  expect(pushes.filter(({ change }) => change.type === "journal.posted").map(({ id, path }) => id + path)).toEqual(
    Array(11).fill(`${dead.id}/hook`),
  );
});

it("posts and pays while the endpoint hangs", async () => {
  const { pushes, env } = await endpoint(() => undefined);
  const { app } = await launchWithMono(env);
  await deliverThrough(
    [app],
    Array.from({ length: 40 }, () => credited({ amount: 1 })),
    [],
  );
  await until("every call in flight", () => pushes.length >= 16);
  await reaches(app, (await app.post("/v1/commands", payout("x"))).json, "accepted");
  expect([
    await app.net("assets"),
    (await app.list("/v1/notifications")).filter(({ last_error }) => last_error),
  ]).toEqual([40n, []]);
});

it("has an example app that ships each order once, and only when all of it is paid", async () => {
  const [PORT, SHIPMENTS_DIR] = [await freePort(), tempDir()];
  const shop = spawn(process.execPath, ["examples/fulfil-orders.mjs"], {
    env: { PORT, SHIPMENTS_DIR, ASIENTO_NOTIFY_SECRET },
  });
  afterFile(() => shop.kill());
  const url = `http://127.0.0.1:${PORT}`;
  expect(
    await until("the shop", () =>
      fetch(url, { method: "POST" }).then(
        ({ status }) => status,
        () => false,
      ),
    ),
  ).toBe(401);
  const app = await launch({ ASIENTO_NOTIFY_SECRET, ASIENTO_NOTIFY_URL: url });
  for (const [reference, amount] of [
    ["order-1", 1000],
    ["order-2", 5],
    ["underpaid", 6],
  ])
    await app.post("/v1/expected-payments", { reference, amount, currency: "COP" });
  const first = credited({ external_id: "order-1" });
  await app.play(
    first,
    first,
    capture("pay_1", 5, { reference: "order-1" }),
    capture("pay_3", 5, { reference: "underpaid" }),
    capture("pay_2", 5, { reference: "order-2" }),
  );
  await until(
    "every push",
    async () => readdirSync(SHIPMENTS_DIR).length > 1 && !(await app.list("/v1/notifications")).length,
  );
  shop.kill();
  expect(await text(shop.stdout)).toBe('shipped "order-1"\nshipped "order-2"\n');
});
