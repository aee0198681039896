import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { credited } from "../support/events.ts";
import { embeddedStorage, lacksProgram, launch, tempDir } from "../support/launch.ts";
import { MAIN, Server } from "../support/process.ts";

it("refuses a second server on the folder, and lets one in when the first has gone", async () => {
  const storage = embeddedStorage();
  const first = await new Server(storage).start();
  await expect(launch(storage)).rejects.toThrow(/Another Asiento process/);
  await first.play(credited());
  await first.kill();
  expect(await (await launch(storage)).net("assets")).toBe(1000n);
});

it("leaves a folder in another format untouched", async () => {
  const storage = embeddedStorage();
  writeFileSync(join(storage.ASIENTO_DATA_DIR, "database", "PG_VERSION"), "16\n");
  await expect(launch(storage)).rejects.toThrow(/PostgreSQL 16's format/);
});

it.skipIf(lacksProgram("strace"))("syncs its log to disk before each answer (needs strace)", async () => {
  const trace = join(tempDir(), "trace");
  const command = [
    "strace",
    "-D",
    "-y",
    "-e",
    "trace=fsync,write,writev",
    "-o",
    trace,
    process.execPath,
    MAIN,
    "serve",
  ];
  const server = await new Server(embeddedStorage(), { command }).start();
  for (let count = 0; count < 10; count++) await server.deliver(credited());
  await server.kill("SIGTERM");
  const beforeEachAnswer = readFileSync(trace, "utf8").split("HTTP/1.1 200").slice(-11, -1);
  expect(beforeEachAnswer.filter((calls) => /fsync\(.*pg_wal/.test(calls))).toHaveLength(10);
});
