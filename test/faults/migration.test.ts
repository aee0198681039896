import postgres from "postgres";
import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { query } from "../support/cluster.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { Server } from "../support/process.ts";
import { embeddedRelease, expectAllKnown, RELEASED, releasedStorage } from "../support/released.ts";
import { until } from "../support/wait.ts";

async function spawned(storage) {
  const server = new Server(storage);
  afterFile(() => server.kill());
  await server.spawn();
  return server;
}

async function expectWhole(storage, extraEvents = 0) {
  const app = await launch(storage);
  await app.settled();
  const [, journals] = RELEASED.reads.find(([path]) => path === "/v1/journals");
  expect((await app.get("/v1/journals", { limit: 1000 })).data).toMatchObject(journals.data);
  await expectAllKnown(app);
  expect(await app.list("/v1/events", { type: "late" })).toHaveLength(extraEvents);
  expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
}

describe.skipIf(lacksPostgres())("the migration on PostgreSQL", () => {
  /** Starts a migration, and runs `work` while an open delivery holds it before its last step. */
  async function whileHeld(storage, work) {
    const old = postgres(storage.DATABASE_URL, { max: 1 });
    afterFile(() => old.end());
    await old.begin(async (tx) => {
      await tx`select store_events('{default}', '{payments}', '{evt_late}', '{late}', '{null}', '{false}', '{2}', '{1}', '{}')`;
      const server = await spawned(storage);
      await until("the last copy", () => server.output.includes("taking the deliveries that came meanwhile"));
      await work(server);
    });
  }

  it("leaves the old tables whole when it is killed, and is done again", async () => {
    const storage = await releasedStorage();
    const dump = () => query(storage.DATABASE_URL, "select t::text, ctid from postings t order by 1");
    const before = await dump();
    await whileHeld(storage, (server) => server.kill());
    expect(await dump()).toEqual(before);
    await expectWhole(storage, 1);
  });

  it("shows its steps, and keeps a delivery that the old release stores meanwhile", async () => {
    const storage = await releasedStorage();
    let migrating;
    await whileHeld(storage, (server) => {
      migrating = server;
    });
    await until("readiness", () => migrating.isReady());
    expect(migrating.output).toMatch(/migrating, step 2 of \d+: copying resources/);
    await expectWhole(storage, 1);
  });
});

it("the embedded database opens whole after kills in the middle of its migration", async () => {
  const storage = await embeddedRelease();
  for (const step of ["copying resources", "copying postings", "indexing the inbox"]) {
    const server = await spawned(storage);
    server.child.stdout.on("data", (text) => String(text).includes(step) && server.kill());
    expect((await server.exited)[1]).toBe("SIGKILL");
  }
  await expectWhole(storage);
});
