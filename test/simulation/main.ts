import { randomInt } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { createDatabase, findProgram, startCluster } from "../support/cluster.ts";
import { simulate, totals } from "./simulate.ts";

const { seed, rounds, size, embedded } = program
  .option("--seed <number>", "of the first round; each next round adds one", Number, randomInt(2 ** 30))
  .option("--rounds <number>", "", Number, 3)
  .option("--size <number>", "histories in a round", Number, 300)
  .option("--embedded", "use the embedded database even where PostgreSQL is installed")
  .parse()
  .opts();

const scratch = mkdtempSync(join(tmpdir(), "asiento-simulation-"));
const cluster = !embedded && findProgram("initdb") ? await startCluster() : undefined;
const newStorage = async () =>
  cluster
    ? { DATABASE_URL: await createDatabase(cluster.url) }
    : { ASIENTO_DATA_DIR: mkdtempSync(join(scratch, "data-")) };
try {
  for (let round = seed; round < seed + rounds; round++) {
    const delivered = await simulate({ seed: round, newStorage, size });
    console.log(
      `Seed ${round}: the books equal the model after ${delivered} deliveries, and each payout was paid once.`,
      `So far ${totals.events} events and ${totals.faults} faults, of which ${totals.restores} restores.`,
    );
  }
} catch (error) {
  console.error(error.message.slice(0, 2000));
  process.exitCode = 1;
} finally {
  await cluster?.remove();
  rmSync(scratch, { recursive: true, force: true });
}
