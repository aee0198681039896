import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, SECRETS } from "../test/support/client.ts";
import { capture, credited, manual, newId, refund } from "../test/support/events.ts";
import { payout, payroll, startStandIn } from "../test/support/mono.ts";
import { Server } from "../test/support/process.ts";
import { pooled, sleep, until } from "../test/support/wait.ts";
import { percentile, timed } from "./load.ts";

const WEBHOOKS = 300;
const OTHER_TOKEN = newId("token");
const other = {
  sources: { "mono-other": { provider: "mono", secret_env: "OTHER_SECRET" } },
  tokens: { other: { secret_env: "OTHER_TOKEN", scopes: ["read"] } },
};

/** The milliseconds from each webhook's POST until its event reads as applied. */
async function lagsOf(client, source) {
  const lags = [];
  while (lags.length < WEBHOOKS) {
    const lag_ms = await timed(async () => {
      const { json } = await client.deliver({ ...credited(), source });
      await until("its journal", async () => (await client.event({ source, ...json })).status === "applied");
    });
    lags.push(lag_ms);
    await sleep(20);
  }
  return lags;
}

/** Webhooks for two merchants, while four clients write to the first one's books without a pause. */
async function timeLag(server, write) {
  let [isBusy, writes] = [true, 0];
  const writers = Array.from({ length: 4 }, async () => {
    for (; isBusy; writes++) assert.ok((await write()).status < 300);
  });
  const began = performance.now();
  const lags = await Promise.all([lagsOf(server, "mono"), lagsOf(new Client(server.url, OTHER_TOKEN), "mono-other")]);
  isBusy = false;
  await Promise.all(writers);
  const [own, others] = lags.map((each) => Math.round(percentile(each, 0.99)));
  const rate = Math.round(writes / ((performance.now() - began) / 1000));
  return `posting lag p99 ${own} ms, and ${others} ms for another merchant; ${rate} writes/s`;
}

/** One at a time on each of eight connections, until all are posted. */
async function timeRefunds(server, count) {
  const id = newId("pay");
  await server.play(capture(id, count));
  const refunds = Array.from({ length: count }, (_, index) => refund(id, `ref_${index}`, 1));
  const elapsed_ms = await timed(async () => {
    await pooled(8, refunds, (event) => server.deliver(event));
    await server.settled(600);
  });
  assert.equal((await server.get(`/v1/resources/payments/payment/${id}`)).state, "refunded");
  return elapsed_ms;
}

/** The time to check and store a batch, and the longest that a webhook took to be posted meanwhile. */
async function timeBatch(server, count) {
  const body = JSON.stringify(payroll(count));
  let isBusy = true;
  let slowest_ms = 0;
  const elapsed = timed(async () => assert.equal((await server.post("/v1/batches", body)).status, 201)).finally(() => {
    isBusy = false;
  });
  while (isBusy) slowest_ms = Math.max(slowest_ms, await timed(() => server.play(credited())));
  return `${Math.round(await elapsed)} ms, with webhooks posted within ${Math.round(slowest_ms)} ms`;
}

export async function mixedLoad({ DATABASE_URL, scratch, report }) {
  const ASIENTO_CONFIG = join(scratch, "asiento.json");
  writeFileSync(ASIENTO_CONFIG, JSON.stringify({ merchants: { other } }));
  const mono = await startStandIn();
  const server = new Server({
    DATABASE_URL,
    ASIENTO_CONFIG,
    OTHER_TOKEN,
    OTHER_SECRET: SECRETS.MONO_WEBHOOK_SECRET,
    ...mono.env,
  });
  try {
    await server.start();
    const postJournal = () => server.post("/v1/journals", manual("expenses:fees", "assets:bank", 1));
    report("Beside four clients that post journals", await timeLag(server, postJournal));
    const submitPayout = () => server.post("/v1/commands", payout(newId("salary")));
    report("Beside four clients that submit payouts", await timeLag(server, submitPayout));
    await timeBatch(server, 1000);
    for (const count of [1000, 10_000]) report(`A batch of ${count} payouts`, await timeBatch(server, count));
    report("Another of 10000, with the same amounts for other people", await timeBatch(server, 10_000));
    await timeRefunds(server, 200);
    const [few, many] = [await timeRefunds(server, 200), await timeRefunds(server, 2000)];
    report("200, then 2,000 refunds of one payment", `${Math.round(few)} ms, then ${Math.round(many)} ms`);
  } finally {
    await server.kill();
    mono.stop();
  }
}
