import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../config/environment.ts";
import { newSecrets } from "../config/generated-secrets.ts";
import { loadConfig } from "../config/load.ts";
import { story } from "../demo/story.ts";
import { startServer } from "../service.ts";
import type { EventDetail } from "../timeline/event.ts";
import type { StatusView } from "../timeline/status.ts";
import { balancesTable, fetchBalances } from "./balances.ts";
import { Client } from "./client.ts";
import { table } from "./output.ts";
import { deliver } from "./send.ts";

async function settled(client: Client): Promise<void> {
  while ((await client.get<StatusView>("/v1/status")).events.pending) await sleep(20);
}

async function showWebhooks(env: Environment, client: Client): Promise<void> {
  const steps = [];
  for (const [what, { source, body }] of story()) {
    const sent = await deliver(env, source, Buffer.from(JSON.stringify(body)));
    await settled(client);
    const read = () => client.get<EventDetail>(`/v1/events/${source}/${sent.event_id}`);
    steps.push({ what, answer: sent.status, first: (await read()).status, read });
  }
  const rows = await Promise.all(steps.map(async (step) => ({ ...step, event: await step.read() })));
  console.log(
    table(rows, {
      Delivery: ({ what }) => what,
      Answer: ({ answer }) => answer,
      Event: ({ first, event }) => (first === event.status ? first : `${first}, then ${event.status}`),
      Journals: ({ answer, event }) =>
        answer === "accepted"
          ? event.journals.map(({ id, reverses }) => `#${id}${reverses ? ` reverses #${reverses}` : ""}`).join(", ")
          : "",
      Reason: ({ event }) => event.reason,
    }),
  );
}

/** Runs a real server on a temporary database. All that it prints is read back from the API. */
export async function runDemo(): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "asiento-demo-"));
  process.on("exit", () => rmSync(dataDir, { recursive: true, force: true }));
  console.log("Starting Asiento on a temporary database…\n");
  const settings = { ...newSecrets(), ASIENTO_DATA_DIR: dataDir, PORT: "0", LOG_LEVEL: "error" };
  const server = await startServer(loadConfig(settings));
  try {
    const env = { ...settings, ASIENTO_URL: server.url };
    const client = new Client(env);
    await showWebhooks(env, client);
    console.log(`\n${balancesTable(await fetchBalances(client))}`);
  } finally {
    await server.stop();
  }
}
