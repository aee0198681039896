import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { query } from "../support/cluster.ts";
import { endure } from "../support/endure.ts";
import { embeddedStorage, lacksPostgres, newStorage, serve, tempDir } from "../support/launch.ts";
import { MAIN, Server } from "../support/process.ts";
import { until } from "../support/wait.ts";

async function expectRefusal(server, event, cause) {
  await until("a refusal with its cause", async () => (await server.deliver(event)).json.message?.includes(cause));
  await until("readiness to give the cause", async () =>
    (await server.request("GET", "/health/ready")).json.message?.includes(cause),
  );
  expect([(await server.deliver(event)).status, (await server.request("GET", "/health/live")).status]).toEqual([
    503, 200,
  ]);
}

it("the embedded database on a full disk gives 503 with the cause, obeys SIGTERM, and recovers by itself", async () => {
  const FULL_DISK = join(tempDir(), "full");
  const command = [
    process.execPath,
    "--import",
    new URL("../support/full-disk.mjs", import.meta.url).href,
    MAIN,
    "serve",
  ];
  const server = await new Server({ ...embeddedStorage(), FULL_DISK }, { command }).start();
  afterFile(() => server.kill());
  async function fill(event) {
    writeFileSync(FULL_DISK, "");
    await expectRefusal(server, event, "disk is full");
  }
  await endure([server], 46, [
    async (event) => {
      await fill(event);
      rmSync(FULL_DISK);
      await until("readiness", () => server.isReady());
    },
    async (event) => {
      await fill(event);
      expect(await server.kill("SIGTERM")).toBe(0);
      rmSync(FULL_DISK);
      await server.start();
    },
  ]);
});

it.skipIf(lacksPostgres())("on PostgreSQL that was read-only for a while, a server recovers by itself", async () => {
  const storage = await newStorage();
  const server = await serve(storage);
  const [name, elsewhere] = [
    storage.DATABASE_URL.split("/").at(-1),
    storage.DATABASE_URL.replace(/[^/]*$/, "postgres"),
  ];
  await endure([server], 47, [
    async (event) => {
      await query(elsewhere, `alter database ${name} set default_transaction_read_only = on`);
      await query(elsewhere, `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
      await expectRefusal(server, event, "read-only");
      await query(elsewhere, `alter database ${name} reset default_transaction_read_only`);
    },
  ]);
  expect(await server.isReady()).toBe(true);
});
