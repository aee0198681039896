import { readFileSync } from "node:fs";
import { pino } from "pino";
import { expect } from "vitest";
import { openEmbedded } from "../../src/platform/db/embedded.ts";
import { query } from "./cluster.ts";
import { emptyPostgres, lacksPostgres, tempDir } from "./launch.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

/** What version 0.1 was sent, and what it answered, as it wrote the database below. */
export const RELEASED = JSON.parse(fixture("release-0.1.json"));

const dumpWith = (more, version) => `${fixture(`release-${version}.sql`)}; set search_path = public; ${more}`;

export async function embeddedRelease(more = "", version = "0.1") {
  const ASIENTO_DATA_DIR = tempDir();
  const { client, close } = await openEmbedded(ASIENTO_DATA_DIR, pino({ level: "silent" }));
  await client.unsafe(dumpWith(more, version)).finally(close);
  return { ASIENTO_DATA_DIR };
}

/** A database as a version left it, after `more` statements. */
export async function releasedStorage(more = "", version = "0.1") {
  if (process.env.TEST_EMBEDDED || lacksPostgres()) return embeddedRelease(more, version);
  const storage = await emptyPostgres();
  await query(storage.DATABASE_URL, dumpWith(more, version));
  return storage;
}

/** Delivers version 0.1's events again. Each is a duplicate, or a conflict where an earlier one had its id and another body. */
export async function expectAllKnown(app) {
  for (const event of RELEASED.events) {
    const first = RELEASED.events.find(({ body }) => body.event_id && body.event_id === event.body.event_id) ?? event;
    const status = JSON.stringify(first.body) === JSON.stringify(event.body) ? "duplicate" : "conflict";
    expect((await app.deliver(event)).json.status).toBe(status);
  }
}
