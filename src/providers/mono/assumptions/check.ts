import { setTimeout as sleep } from "node:timers/promises";
import type { Config, MonoAccess } from "../../../config/config.ts";
import { openCalls } from "../../../platform/calls/call.ts";
import { CALL_TIMEOUT_MS } from "../../../platform/calls/dispatcher.ts";
import { MonoClient, type Pacing } from "../client.ts";
import { type Finding, runChecks } from "./finding.ts";
import { readChecks } from "./reads.ts";
import { type Writes, writeChecks } from "./writes.ts";

/** Tries what can be tried of the assumptions in docs/mono.md. It uses no database, and one call at a time. */
export async function checkAssumptions(access: MonoAccess, proxy: Config["proxy"], writes: Writes): Promise<Finding[]> {
  const { call, close } = await openCalls(proxy);
  let held_until_ms = 0;
  const paceOf = (fingerprint: string, gap_s: number): Pacing => ({
    fingerprint,
    takeTurn: () => sleep(gap_s * 1000),
    heldUntil: async () => held_until_ms,
    async hold(until_ms) {
      held_until_ms = until_ms;
    },
  });
  const client = new MonoClient(access, { clock: Date.now, timeout_ms: CALL_TIMEOUT_MS, call, paceOf });
  try {
    return await runChecks([...readChecks(client), ...writeChecks(client, writes)]);
  } finally {
    await close();
  }
}
