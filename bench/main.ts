import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { program } from "commander";
import { signatureOf } from "../test/support/client.ts";
import { createDatabase, query, startCluster } from "../test/support/cluster.ts";
import { credited } from "../test/support/events.ts";
import { Server } from "../test/support/process.ts";
import { sleep } from "../test/support/wait.ts";
import { AMOUNT, ask, CASH, flood, median, nextEvent, percentile, timed } from "./load.ts";
import { marketplace } from "./market.ts";
import { mixedLoad } from "./mixed.ts";
import { readsOf, timeExport } from "./reads.ts";
import { payoutRun } from "./sellers.ts";
import { peakMegabytes, statementFiles, timeStatement } from "./statement.ts";

const { events: large, only } = program
  .option("--events <number>", "the size to grow to", Number, 1_000_000)
  .option("--only <parts...>", "rounds, growth, marketplace, sellers, mixed or embedded")
  .parse()
  .opts();
const [small, run] = [large / 10, large / 20];

const report = (name, figure) => console.log(`| ${name} | ${figure} |`);
const whole = (number) => Math.round(number).toLocaleString("en");
const rangeOf = (values, write = whole) =>
  `${write(percentile(values, 0.5))} (${write(Math.min(...values))} to ${write(Math.max(...values))})`;
const ratesOf = (runs) =>
  `${rangeOf(runs.map(({ rate }) => rate))}/s, acknowledgement p99 ${rangeOf(runs.map(({ p99_ms }) => p99_ms))} ms`;
const rateOf = ({ rate, p99_ms }) => `${whole(rate)}/s, acknowledgement p99 ${whole(p99_ms)} ms`;

const peakMemory = ({ child }) => `${whole(peakMegabytes(child.pid))} MB`;

async function using(server, work) {
  try {
    return await work(await server.start());
  } finally {
    await server.kill();
  }
}

async function textbook(DATABASE_URL) {
  const command = [
    process.execPath,
    "--import",
    import.meta.resolve("tsx"),
    fileURLToPath(new URL("textbook.ts", import.meta.url)),
  ];
  return using(new Server({ DATABASE_URL }, { command }), async (server) => {
    await flood(server, run / 100, { posted() {} });
    const result = await flood(server, run / 10, { posted() {} });
    const [{ total }] = await query(DATABASE_URL, `select total from balances where account = '${CASH}'`);
    assert.equal(Number(total), AMOUNT * (run / 100 + run / 10));
    return result;
  });
}

const onPostgres = async (work) => using(new Server({ DATABASE_URL: await createDatabase(cluster.url) }), work);

/** The two take turns on new databases, since the machine's speed drifts. */
async function rounds() {
  const theirs = [];
  const ours = [];
  while (ours.length < 5) {
    theirs.push(await textbook(await createDatabase(cluster.url)));
    ours.push(await onPostgres((server) => flood(server, run / 10).then(() => flood(server, run))));
  }
  report("The textbook receiver", ratesOf(theirs));
  report("Asiento", ratesOf(ours));
  const ratios = ours.map(({ rate }, round) => rate / theirs[round].rate);
  report(
    "Times the textbook",
    rangeOf(ratios, (ratio) => ratio.toFixed(1)),
  );
}

const storedIn = async (server) =>
  Number((await ask(server, `/v1/balances?account=${CASH}`)).data[0]?.balance ?? 0) / AMOUNT;

async function growTo(server, size) {
  for (let left = size - (await storedIn(server)); left > 0; left -= run) await flood(server, Math.min(left, run));
  assert.equal(await storedIn(server), size, "every event is posted once");
}

/** The two take turns, at each read and each load. */
async function compareSizes(smaller, larger) {
  await growTo(larger, large);
  await growTo(smaller, small);
  const [smallReads, largeReads] = [await readsOf(smaller), await readsOf(larger)];
  for (const name in smallReads) {
    const [before, after] = [await median(201, smallReads[name]), await median(201, largeReads[name])];
    report(`Read ${name}`, `${before.toFixed(1)} ms, then ${after.toFixed(1)} ms`);
  }
  const [before, after] = [[], []];
  while (after.length < 5) {
    before.push(await flood(smaller, run / 2));
    after.push(await flood(larger, run / 2));
  }
  const kept = after.map(({ rate }, round) => (100 * rate) / before[round].rate);
  report(`With ${whole(small)} events stored`, ratesOf(before));
  report(`With ${whole(large)} events stored`, `${ratesOf(after)}; ${rangeOf(kept)}% of that`);
}

async function growth(server) {
  const stored = () => storedIn(server);
  await growTo(server, run);
  let balance = await stored();
  const lone_ms = await median(201, async () => {
    const event = nextEvent();
    await ask(server, "/webhooks/mono", { headers: signatureOf(event), body: JSON.stringify(event.body) });
    while ((await stored()) === balance);
    balance++;
  });
  report("A lone event, from POST to visible balance", `median ${lone_ms.toFixed(1)} ms`);

  await onPostgres((smaller) => compareSizes(smaller, server));

  const count = await stored();
  const [{ bytes }] = await query(server.env.DATABASE_URL, "select pg_database_size(current_database()) as bytes");
  report(
    "Stored for each event, with its journal and indexes",
    `${whole(bytes / count)} bytes, for a body of ${JSON.stringify(nextEvent().body).length}`,
  );
  const replay_ms = await timed(async () => {
    assert.equal((await server.post("/v1/replays")).json?.matched, count);
    while ((await server.get("/v1/status")).events.pending) await sleep(1000);
  });
  assert.equal(await stored(), count);
  report("A full replay", `${whole(count / (replay_ms / 1000))} events/s`);

  const repeated = Array.from({ length: 100 }, nextEvent);
  report(
    "A storm of duplicates of 100 events",
    rateOf(await flood(server, run, { eventAt: (index) => repeated[index % 100] })),
  );
  report("The server's peak memory so far", peakMemory(server));

  for (const format of ["csv", "xlsx"])
    report(`Every journal as ${format.toUpperCase()}`, await timeExport(server, format));
  const verify_ms = await timed(async () =>
    assert.deepEqual((await server.run("/v1/verifications", {}, 3600)).ok, true),
  );
  report("Verifying all of it", `${whole(verify_ms / 1000)} s`);
  const erasure_ms = await timed(async () => {
    await server.play(credited({ amount: AMOUNT, payer: { name: "Ana Ruiz", document_number: "7700112233" } }));
    assert.equal((await server.post("/v1/erasures", { document: "7700112233" })).json.journals, 1);
  });
  report("Erasing one person", `${whole(erasure_ms / 1000)} s`);
  report("The server's peak memory before statements", peakMemory(server));
  for (const [format, file] of Object.entries(await statementFiles(server, small))) {
    await server.kill();
    await server.start();
    report(`Matching ${whole(small)} lines of ${format}, on a new server`, await timeStatement(server, file, small));
  }
}

const cluster = await startCluster({ settings: ["shared_buffers = 512MB", "max_wal_size = 4GB"] });
const dataDir = mkdtempSync(join(tmpdir(), "asiento-bench-"));
try {
  const [{ server_version }] = await query(cluster.url, "show server_version");
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, PostgreSQL ${server_version}\n\n| Measure | Result |\n|---|---|`,
  );
  const parts = {
    rounds,
    growth: () => onPostgres(growth),
    async marketplace() {
      const baseline = await textbook(await createDatabase(cluster.url));
      await onPostgres((server) => marketplace(server, { baseline, count: run, report }));
    },
    async sellers() {
      for (const count of [1000, 10_000])
        report(`A payout run over ${whole(count)} sellers`, await payoutRun(await createDatabase(cluster.url), count));
    },
    mixed: async () => mixedLoad({ DATABASE_URL: await createDatabase(cluster.url), scratch: dataDir, report }),
    embedded: () =>
      using(new Server({ ASIENTO_DATA_DIR: dataDir }), async (server) => {
        await flood(server, run / 25);
        report("The embedded database", rateOf(await flood(server, run / 5)));
      }),
  };
  for (const name of only ?? Object.keys(parts)) await parts[name]();
} finally {
  await cluster.remove();
  rmSync(dataDir, { recursive: true, force: true });
}
