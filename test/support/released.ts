import { readFileSync } from "node:fs";
import { pino } from "pino";
import { openEmbedded } from "../../src/platform/db/embedded.ts";
import { query } from "./cluster.ts";
import { emptyPostgres, lacksPostgres, tempDir } from "./launch.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

/** What version 0.1 was sent, and what it answered, as it wrote the database below. */
export const RELEASED = JSON.parse(fixture("release-0.1.json"));

const dumpWith = (more) => `${fixture("release-0.1.sql")}; set search_path = public; ${more}`;

export async function embeddedRelease(more = "") {
  const ASIENTO_DATA_DIR = tempDir();
  const { client, close } = await openEmbedded(ASIENTO_DATA_DIR, pino({ level: "silent" }));
  await client.unsafe(dumpWith(more)).finally(close);
  return { ASIENTO_DATA_DIR };
}

/** A database as version 0.1 left it, after `more` statements. */
export async function releasedStorage(more = "") {
  if (process.env.TEST_EMBEDDED || lacksPostgres()) return embeddedRelease(more);
  const storage = await emptyPostgres();
  await query(storage.DATABASE_URL, dumpWith(more));
  return storage;
}
