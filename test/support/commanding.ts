import { beforeEach, expect } from "vitest";
import { newId } from "./events.ts";
import { launchWithMono } from "./launch.ts";
import { payout, reaches } from "./mono.ts";
import { until } from "./wait.ts";

export const HOUR = 3_600_000;

/** A server and its stand-in for one test file, with the steps of a command's life. */
export async function commanding(settings = {}) {
  const { app, mono, clock } = await launchWithMono({ timeout_ms: 1500, ...settings });
  beforeEach(() => {
    for (const list of [mono.calls, mono.faults.writes, mono.faults.reads]) list.length = 0;
  });

  const read = ({ id }) => app.get(`/v1/commands/${id}`);
  const transfersOf = ({ id }) => mono.rows.bank_transfer.filter(({ entity_id }) => entity_id === id);
  /** Moves the clock to each retry as it is scheduled. */
  const hurry = ({ attempts, next_attempt_at }) =>
    attempts.at(-1)?.finished_at && next_attempt_at && clock.skip(Math.max(0, Date.parse(next_attempt_at) - clock()));
  const ends = (command) => reaches(app, command, "accepted rejected unknown failed settled", hurry);

  async function submit(body, ...faults) {
    mono.faults.writes.push(...faults);
    const { status, json } = await app.post("/v1/commands", body);
    expect([status, json.state], json.message).toEqual([202, "queued"]);
    return json;
  }

  async function move(command, state, row = transfersOf(command)[0]) {
    await mono.move("bank_transfer", row, state);
    await app.settled();
    return read(command);
  }

  return {
    ...{ app, mono, clock, read, transfersOf, hurry, ends, submit, move },
    attempted: (command) => until("an attempt", async () => (await read(command)).attempts[0]?.finished_at),
    lookedUp: (command) => until("a lookup", async () => (await read(command)).lookups[0]?.finished_at),
    unknown: async () => ends(await submit(payout(newId("ref")), { status: 504 }, { status: 401 })),
    resolve: ({ id }, action) => app.post(`/v1/commands/${id}/resolution`, { action, note: "Asked Mono" }),
    /** Sends a command of any kind, and waits for Mono's answer. */
    async waitFor(kind, params, more = {}) {
      const body = { source: "mono", kind, reference: newId("order"), params, ...more };
      const headers = { "x-idempotency-key": newId("key"), prefer: "wait=20" };
      return (await app.request("POST", "/v1/commands", body, headers)).json;
    },
  };
}
