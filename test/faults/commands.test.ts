import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { query } from "../support/cluster.ts";
import { lacksPostgres, newStorage, serve } from "../support/launch.ts";
import { payout, reaches, startStandIn, writesTo } from "../support/mono.ts";
import { startSilentProxy } from "../support/silent-proxy.ts";
import { until } from "../support/wait.ts";

async function start(storage) {
  const mono = await startStandIn();
  afterFile(() => mono.stop());
  return { mono, server: await serve({ ...storage, ...mono.env }) };
}

// Each waits out a real lease, so they run side by side.
describe.concurrent("a command", () => {
  it.for([
    ["before Mono acted", "stall"],
    ["after Mono paid", "hang"],
  ])("whose server is killed %s is taken over, and paid once", async ([, fault]) => {
    const { mono, server } = await start(await newStorage());
    mono.faults.writes.push(fault);
    const { json } = await server.post("/v1/commands", payout("order-1"));
    await until("the call", () => writesTo(mono).length);
    await server.kill();
    await server.start();
    expect((await server.post("/v1/commands", payout("order-1"))).status).toBe(409);
    const { attempts, provider_id } = await reaches(server, json, "accepted");
    expect(attempts).toMatchObject([{ finished_at: null }, { http_status: 200 }]);
    expect(mono.rows.bank_transfer.map(({ id }) => id)).toEqual([provider_id]);
  });

  it.skipIf(lacksPostgres())("on PostgreSQL, is paid once when the database is lost after Mono answered", async () => {
    const { DATABASE_URL } = await newStorage();
    const proxy = await startSilentProxy(DATABASE_URL);
    afterFile(proxy.close);
    const { mono, server } = await start({ DATABASE_URL: proxy.url });
    mono.beforeAnswer = async () => proxy.silence();
    const { json } = await server.post("/v1/commands", payout("order-1"));
    await until("an outage", async () => mono.rows.bank_transfer.length && !(await server.isReady()));
    await server.kill();
    proxy.restore();
    await reaches(await server.start(), json, "accepted");
    expect([mono.rows.bank_transfer.length, writesTo(mono).length]).toEqual([1, 2]);
    await expect(query(DATABASE_URL, "update commands set body = '{}'")).rejects.toThrow("append-only");
    await expect(query(DATABASE_URL, "update commands set holds_reference = false")).rejects.toThrow(
      "commands_hold_their_reference",
    );
  });
});

it("sends interactive commands on their own key", async () => {
  const mono = await startStandIn();
  afterFile(() => mono.stop());
  const MONO_INTERACTIVE_API_KEY = `${mono.env.MONO_API_KEY}_interactive`;
  const server = await serve({ ...(await newStorage()), ...mono.env, MONO_INTERACTIVE_API_KEY });
  for (const priority of ["batch", "interactive"])
    await reaches(server, (await server.post("/v1/commands", payout(priority, 1, { priority }))).json, "accepted");
  expect(writesTo(mono).map(({ bearer }) => bearer)).toEqual([mono.env.MONO_API_KEY, MONO_INTERACTIVE_API_KEY]);
});
