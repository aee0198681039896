import postgres from "postgres";
import { expect, it } from "vitest";
import { Turns } from "../../src/merchants/books/turns.ts";
import { afterFile } from "../support/cleanups.ts";
import { Client, SECRETS } from "../support/client.ts";
import { times } from "../support/endure.ts";
import { credited, manual, newId } from "../support/events.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { until } from "../support/wait.ts";

it("gives writers their turns in order, posting first, and goes on after one fails", async () => {
  const [turns, order] = [new Turns(), []];
  const take = (name) =>
    turns.run(async () => (order.push(name) === 1 ? Promise.reject(new Error(name)) : name), name === "posting");
  await Promise.allSettled(["first", "second", "third", "posting"].map(take));
  expect(order).toEqual(["first", "posting", "second", "third"]);
});

it("turns away the writer after a thousand that wait", async () => {
  const turns = new Turns();
  const results = await Promise.allSettled(times(1002).map(() => turns.run(async () => {}, false)));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["overloaded"]);
});

const THREADS = [
  ["the server's thread", {}],
  ["a thread of its own", { hasPostingThread: true }],
];

it.each(THREADS)("on %s, posts each event within a few turns while four clients post journals", async (_, options) => {
  const app = await launch({ options });
  let isBusy = true;
  const clients = times(4).map(async () => {
    while (isBusy) await app.post("/v1/journals", manual("expenses:x", "assets:x", 1));
  });
  const events = await app.play(...times(10).map(() => credited()));
  isBusy = false;
  await Promise.all(clients);
  const journals = await app.list("/v1/journals");
  for (const {
    received_at,
    journals: [own],
  } of events) {
    const overtaking = journals.filter(
      ({ id, recorded_at }) => recorded_at > received_at && Number(id) < Number(own.id),
    );
    expect(overtaking.length).toBeLessThanOrEqual(4);
  }
});

it.skipIf(lacksPostgres()).each(THREADS)(
  "on PostgreSQL and %s, posts for one merchant while another's lock is held and its writers pile up",
  async (_, options) => {
    const TOKEN = newId("token");
    const other = {
      sources: { "mono-other": { provider: "mono", secret_env: "SECRET" } },
      tokens: { other: { secret_env: "TOKEN", scopes: ["read"] } },
    };
    const app = await launch({ TOKEN, SECRET: SECRETS.MONO_WEBHOOK_SECRET, merchants: { other }, options });
    const rival = postgres(app.storage.DATABASE_URL, { max: 1 });
    afterFile(() => rival.end());
    let writers;
    await rival.begin(async (tx) => {
      await tx`select pg_advisory_xact_lock(hashtextextended('asiento books default', 0))`;
      writers = times(20).map(() => app.post("/v1/journals", manual("expenses:x", "assets:x", 1)));
      await app.deliver(credited());
      await until("a waiting writer", async () => (await tx`select from pg_locks where not granted`).length);
      const [{ journals }] = await new Client(app.url, TOKEN).play({ ...credited(), source: "mono-other" });
      expect(journals).toHaveLength(1);
    });
    expect(new Set((await Promise.all(writers)).map(({ status }) => status))).toEqual(new Set([201]));
  },
);
