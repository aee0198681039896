import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { GATEWAY_SECRETS } from "../support/client.ts";
import { copyOf, query } from "../support/cluster.ts";
import { newLocalGateways } from "../support/colombian.ts";
import { assertBooks } from "../support/compare.ts";
import { deliverThrough, restart } from "../support/endure.ts";
import { assertSettled, newGateways, trade } from "../support/gateways.ts";
import { stormWithMistakes, voidMistakes } from "../support/mistakes.ts";
import { sendWebhooksTo, startStandIn } from "../support/mono.ts";
import { Server } from "../support/process.ts";
import { until } from "../support/wait.ts";
import { sellLocally } from "./local.ts";
import { loseRun } from "./lost-run.ts";
import { MARKET, runMarket } from "./market.ts";
import { assertPaidOnce, payEagerly, payInBatches } from "./payouts.ts";
import { runShop } from "./shop.ts";

const FILTERS = [{}, { source: "mono" }, { status: "stale" }, { type: "payment.captured" }];

/** The kills, stops, cut connections, replays and restores that have struck, and the distinct events of each round's first part. */
export const totals = { faults: 0, restores: 0, events: 0 };

function faultsFor(servers, storage, seed, count = 4) {
  const anyServer = fc.constantFrom(...servers);
  const kinds = [
    anyServer.map(restart),
    anyServer.map((server) => async () => {
      assert.equal(await server.kill("SIGTERM"), 0, "the exit code after SIGTERM");
      await server.start();
    }),
    fc.tuple(anyServer, fc.constantFrom(...FILTERS)).map(
      ([server, filter]) =>
        () =>
          server.post("/v1/replays", { ...filter, from: new Date(Date.now() - 15_000).toISOString() }),
    ),
  ];
  const others = "from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
  if (storage.DATABASE_URL)
    kinds.push(fc.constant(() => query(storage.DATABASE_URL, `select pg_terminate_backend(pid) ${others}`)));
  const drawn = fc.sample(fc.noBias(fc.oneof(...kinds)), { seed, numRuns: count });
  return [...servers.map(restart), ...drawn].map((fault) => (event) => {
    totals.faults++;
    return fault(event);
  });
}

async function assertDeliveries(app, deliveries, receipts) {
  const accepted = receipts.filter(({ status }) => status === "accepted").map(({ event_id }) => event_id);
  assert.equal(new Set(accepted).size, accepted.length, "events that were accepted twice");
  const stored = await app.list("/v1/events");
  totals.events += stored.length;
  const ids = new Set(stored.map(({ event_id }) => event_id));
  assert.deepEqual(
    receipts.filter(({ event_id }) => !ids.has(event_id)),
    [],
    "acknowledged events that were lost",
  );
  const counted = stored.reduce((sum, { delivery_count }) => sum + delivery_count, 0);
  assert.ok(counted >= deliveries.length, `${counted} deliveries on record, of ${deliveries.length} acknowledged`);
}

const PAYOUTS = 12;

/** A larger round has no more than this in its other parts, which wait for one request after another. */
const MAX_SMALL = 600;

/** What came after the backup is lost with the restore, and the providers send it again. */
async function receive(start, backUp, storage, seed, size) {
  const storm = stormWithMistakes(size, seed, Math.min(size, MAX_SMALL / 2));
  const { histories, deliveries } = storm;
  const [early, late] = [deliveries.slice(0, -MAX_SMALL / 6), deliveries.slice(-MAX_SMALL / 6)];
  const first = await start(storage);
  const receipts = await deliverThrough(
    first,
    early,
    faultsFor(first, storage, seed, Math.max(4, Math.ceil(size / 2500))),
  );
  const [lost, restore] = await backUp(storage);
  await deliverThrough([lost], late, []);
  const app = await restore();
  for (const receipt of await deliverThrough([app], late, [])) receipts.push(receipt);
  await assertDeliveries(app, deliveries, receipts);
  await voidMistakes(app, storm, seed);
  await assertBooks(app, histories);
  return deliveries.length;
}

async function pay(servers, mono, seed) {
  sendWebhooksTo(mono, servers[0]);
  const crash = until("calls to Mono", () => mono.calls.length > PAYOUTS / 2).then(restart(servers.at(-1)));
  await Promise.all([payEagerly(servers[0], mono, seed, PAYOUTS), payInBatches(servers[0], mono, PAYOUTS), crash]);
  await assertPaidOnce(servers[0], mono, PAYOUTS);
}

async function sellByCard(servers, storage, gateways, seed, size) {
  const { deliveries, totals } = trade(gateways, seed, size);
  for (const source of ["stripe", "wompi", "mercadopago"])
    gateways[source].faults.push({ status: 503 }, "drop", undefined, { status: 429, retry_after: "1" });
  await deliverThrough(servers, deliveries, faultsFor(servers, storage, seed).slice(0, 3));
  await assertSettled(servers[0], gateways, totals);
}

/** One round: webhooks with mistakes among them, payouts, a marketplace, card sales, checkouts and refunds, then the gateways that have reports, each on empty storage. The seed fixes the events and the faults; the timing is the machine's. */
export async function simulate({ seed, newStorage, size }) {
  const small = Math.min(size, MAX_SMALL);
  const local = newLocalGateways();
  const mono = await startStandIn();
  const [gateways, charged] = [newGateways(), newGateways()];
  const running = [];
  const scratch = mkdtempSync(join(tmpdir(), "asiento-simulation-"));
  async function backUp(storage, env) {
    await Promise.all(running.map((server) => server.kill()));
    const backup = await copyOf(storage, () => mkdtempSync(join(scratch, "backup-")));
    async function restore() {
      totals.faults++;
      totals.restores++;
      return (await start(backup, env))[0];
    }
    return [(await start(storage, env))[0], restore];
  }
  async function start(storage, env = {}) {
    await Promise.all(running.map((server) => server.kill()));
    const servers = Array.from({ length: storage.DATABASE_URL ? 2 : 1 }, () => new Server({ ...storage, ...env }));
    running.push(...servers);
    return Promise.all(servers.map((server) => server.start()));
  }
  try {
    const delivered = await receive(start, backUp, await newStorage(), seed, size);
    await pay(await start(await newStorage(), mono.env), mono, seed);
    // To books that never sent them, those transfers would be history that was lost.
    for (const rows of Object.values(mono.rows)) rows.length = 0;
    const market = await newStorage();
    const ASIENTO_CONFIG = join(scratch, "asiento.json");
    writeFileSync(ASIENTO_CONFIG, JSON.stringify({ merchants: { default: MARKET } }));
    const env = { ...mono.env, ASIENTO_CONFIG, STRIPE_WEBHOOK_SECRET: GATEWAY_SECRETS.STRIPE_WEBHOOK_SECRET };
    const sellers = await start(market, env);
    await runMarket(sellers, mono, faultsFor(sellers, market, seed).slice(0, 3), seed, Math.ceil(small / 3));
    await loseRun(sellers[0], mono, () => backUp(market, env));
    const cards = await newStorage();
    await sellByCard(await start(cards, await gateways.start()), cards, gateways, seed, Math.ceil(small / 4));
    const shop = await newStorage();
    const tills = await start(shop, await charged.start());
    await runShop(tills, charged, faultsFor(tills, shop, seed).slice(0, 3), seed, Math.ceil(small / 20));
    const reported = await newStorage();
    const terminals = await start(reported, await local.start());
    await sellLocally(terminals, local, faultsFor(terminals, reported, seed).slice(0, 3), seed, Math.ceil(small / 4));
    return delivered;
  } catch (error) {
    error.message = `Seed ${seed} failed; repeat it with: npm run simulate -- --seed ${seed} --size ${size} --rounds 1\n${error.message}`;
    throw error;
  } finally {
    mono.stop();
    gateways.stop();
    charged.stop();
    local.stop();
    rmSync(scratch, { recursive: true });
    await Promise.all(running.map((server) => server.kill()));
  }
}
