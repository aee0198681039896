import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { openDatabase } from "../../src/platform/db/database.ts";
import { createDatabase, findProgram, startCluster } from "./cluster.ts";

async function startPostgres() {
  if (process.env.TEST_EMBEDDED) return undefined;
  if (spawnSync("docker", ["info"], { timeout: 10_000 }).status === 0) {
    const { PostgreSqlContainer } = await import("@testcontainers/postgresql");
    const container = await new PostgreSqlContainer("postgres:17-alpine").start();
    return { url: container.getConnectionUri(), remove: () => container.stop() };
  }
  return findProgram("initdb") && startCluster({ settings: ["max_connections = 300", "timezone = 'Asia/Kolkata'"] });
}

const migrate = async (storage) => (await openDatabase(storage, pino({ level: "silent" }))).close();

/** Makes one migrated database of each kind, which every test then clones. */
export default async function setup(project) {
  const scratch = mkdtempSync(join(tmpdir(), "asiento-test-"));
  const server = await startPostgres();
  const template = server && (await createDatabase(server.url));
  if (template) await migrate({ url: template });
  else
    console.warn(
      'No Docker and no PostgreSQL: using the embedded database, and skipping the tests named "on PostgreSQL".',
    );
  await migrate({ dataDir: join(scratch, "template") });

  project.provide("databases", { scratch, serverUrl: server?.url, template: template?.split("/").at(-1) });
  return async () => {
    await server?.remove();
    rmSync(scratch, { recursive: true, force: true });
  };
}
