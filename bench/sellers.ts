import assert from "node:assert/strict";
import { cop, credited, manual } from "../test/support/events.ts";
import { startStandIn } from "../test/support/mono.ts";
import { Server } from "../test/support/process.ts";
import { timed } from "./load.ts";
import { peakMegabytes } from "./statement.ts";

const EACH = 1_000_000;

async function addSellers(server, count) {
  const rows = Array.from(
    { length: count },
    (_, index) => `s${index},Example Seller,CC,${1_000_000_000 + index},007,savings,${100_000_000 + index}`,
  );
  const file = ["Id,Name,Document type,Document,Bank,Account type,Account number", ...rows].join("\n");
  assert.equal(
    (await server.request("POST", "/v1/parties/files", file, { "content-type": "text/csv" })).json.created,
    count,
  );
  for (let first = 0; first < count; first += 500) {
    const credits = Array.from({ length: 500 }, (_, index) => ({
      account: `liabilities:sellers:s${first + index}`,
      direction: "credit",
      ...cop(EACH),
    }));
    const postings = [{ account: "assets:mono:acc_1", direction: "debit", ...cop(500 * EACH) }, ...credits];
    assert.equal((await server.post("/v1/journals", { ...manual("", "", 1), postings })).status, 201);
  }
}

/** One payout run, on a server that has just started, while webhooks arrive one after another. Then a verification. */
export async function payoutRun(DATABASE_URL, count) {
  const mono = await startStandIn();
  const server = new Server({ DATABASE_URL, ...mono.env });
  try {
    await addSellers(await server.start(), count);
    await server.kill();
    await server.start();
    let [isBusy, slowest_ms, webhooks] = [true, 0, 0];
    const elapsed = timed(async () => {
      const { json } = await server.post("/v1/payout-runs", { account_id: "acc_1", reference: "week-1" });
      assert.deepEqual(json.skipped, []);
    }).finally(() => {
      isBusy = false;
    });
    for (; isBusy; webhooks++) slowest_ms = Math.max(slowest_ms, await timed(() => server.play(credited())));
    const [{ held }] = (await server.get("/v1/balances", { account: "liabilities:sellers", limit: 1 })).totals;
    assert.equal(Number(held), count * EACH);
    const peak_mb = Math.round(peakMegabytes(server.child.pid));
    const verify_ms = await timed(async () => assert.equal((await server.run("/v1/verifications")).ok, true));
    return `${((await elapsed) / 1000).toFixed(1)} s, peak memory ${peak_mb} MB; ${webhooks} webhooks posted meanwhile, each within ${Math.round(slowest_ms)} ms; verified in ${(verify_ms / 1000).toFixed(1)} s`;
  } finally {
    await server.kill();
    mono.stop();
  }
}
