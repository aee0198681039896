import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { assertBooks } from "../support/compare.ts";
import { deliverThrough, endure, restart, times } from "../support/endure.ts";
import { capture, newId, refund } from "../support/events.ts";
import { storm } from "../support/histories.ts";
import { embeddedStorage, emptyPostgres, lacksPostgres, newStorage, serve, tempDir } from "../support/launch.ts";
import { Server } from "../support/process.ts";
import { pooled, sleep, until } from "../support/wait.ts";

describe.for([
  ["the embedded database", embeddedStorage, false],
  ["PostgreSQL", newStorage, lacksPostgres()],
])("a server on %s", ([, storage, isSkipped]) => {
  it.skipIf(isSkipped)("loses and doubles nothing when it is killed under load", async () => {
    const server = await serve(await storage());
    await endure([server], 31, times(3, restart(server)));
  });

  it.skipIf(isSkipped)("drains on SIGTERM and exits 0", async () => {
    const server = await serve(await storage());
    await endure([server], 32, [
      async () => {
        expect(await server.kill("SIGTERM")).toBe(0);
        await server.start();
      },
    ]);
  });
});

it("starts an embedded database whose first start was killed", async () => {
  const dir = tempDir();
  const server = new Server({ ASIENTO_DATA_DIR: dir });
  afterFile(() => server.kill());
  await server.spawn();
  await until("a half-made database", () => existsSync(join(dir, "database.draft", "PG_VERSION")));
  await server.kill();
  await server.spawn();
  await until("a database that is not migrated yet", () => existsSync(join(dir, "database")));
  await sleep(400);
  await server.kill();
  await endure([await server.start()], 33, [], 20);
});

describe.skipIf(lacksPostgres())("three servers on PostgreSQL", () => {
  const startThree = async () => {
    const storage = await emptyPostgres();
    return Promise.all([1, 2, 3].map(() => serve(storage)));
  };

  it("start together on an empty database, and share the load while one is killed and all is replayed", async () => {
    const servers = await startThree();
    const replay = async () => expect((await servers[1].post("/v1/replays")).json.matched).toBeGreaterThan(0);
    await endure(servers, 34, [replay, restart(servers[2]), replay, replay, restart(servers[1]), replay], 300);
  });

  it("post one payment once when its events race across them", async () => {
    const servers = await startThree();
    const ids = Array.from({ length: 40 }, () => newId("pay"));
    await pooled(4, ids, async (id) => {
      const events = [capture(id, 1000), capture(id, 1000), refund(id, "ref_1", 300), refund(id, "ref_2", 300)];
      const answers = await Promise.all(events.flatMap((event) => servers.map((server) => server.deliver(event))));
      expect(answers.filter(({ json }) => json.status === "accepted")).toHaveLength(4);
    });
    await servers[0].settled();
    expect(await servers[0].list("/v1/journals")).toHaveLength(3 * 40);
    expect(await servers[0].net("assets")).toBe(400n * 40n);
  });
});

it("takes live batches that start and end during a replay, and a kill in the middle of it", async () => {
  const server = await serve(await newStorage());
  const [old, live] = [storm(400, 35), storm(60, 36)];
  await deliverThrough([server], old.deliveries, []);
  for (let copy = 0; copy < 5; copy++) await server.post("/v1/replays");
  await deliverThrough([server], live.deliveries, [restart(server), () => server.post("/v1/replays")]);
  await assertBooks(server, [...old.histories, ...live.histories]);
});
