import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Got } from "./client.ts";
import { plain } from "./output.ts";

const PROGRESS_EVERY_MS = 2000;

/** Starts a run and waits for its end, with its progress on standard error. */
export async function follow<Route extends "/v1/verifications" | "/v1/reconciliations" | "/v1/voucher-runs">(
  route: Route,
  body: object,
  client = new Client(),
): Promise<Got<`${Route}/{id}`>> {
  const { id } = await client.post(route, { body });
  for (let shown_ms = Date.now(); ; await sleep(100)) {
    const run = await client.get(`${route}/{id}`, { path: { id } });
    if (run.state !== "running") return run;
    if (Date.now() - shown_ms < PROGRESS_EVERY_MS) continue;
    shown_ms = Date.now();
    console.error(plain(`Run ${id}: ${run.progress ?? "waiting for its turn"}`));
  }
}
