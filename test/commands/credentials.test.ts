import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { HOUR } from "../support/commanding.ts";
import { lacksPostgres, launch, launchWithMono } from "../support/launch.ts";
import { payout, quickSource, reaches, startStandIn, writesTo } from "../support/mono.ts";
import { sleep, until } from "../support/wait.ts";

/** A stopped server whose database holds one payout that Mono told to wait for ten minutes. */
async function leftQueued(status = 429) {
  const { app, mono } = await launchWithMono();
  mono.faults.writes.push({ status, retry_after: "600" });
  const { json: command } = await app.post("/v1/commands", payout("salary-1"));
  await until("an attempt", async () => (await app.get(`/v1/commands/${command.id}`)).attempts[0]?.finished_at);
  await app.stop();
  const restart = (ahead_ms, env) =>
    launch({
      ...app.storage,
      ...mono.env,
      ...env,
      merchants: quickSource(),
      options: { clock: () => Date.now() + ahead_ms },
    });
  return { mono, command, restart };
}

const resend = (app, { id }) => app.post(`/v1/commands/${id}/resolution`, { action: "resend", note: "Checked" });

it("sends what was queued an hour ago after a restart", async () => {
  const { command, restart } = await leftQueued();
  expect((await reaches(await restart(HOUR), command, "accepted unknown")).state).toBe("accepted");
});

it.for([
  ["last week's backup", 168 * HOUR, () => ({}), "over 23 hours old"],
  ["another key", HOUR, (mono) => ({ MONO_API_KEY: `${mono.env.MONO_API_KEY}_live` }), "another host or credential"],
])("leaves a queued payout to a person after a start with %s", async ([, ahead_ms, change, reason]) => {
  const { mono, command, restart } = await leftQueued();
  const app = await restart(ahead_ms, change(mono));
  expect(await reaches(app, command, "accepted unknown")).toMatchObject({
    state: "unknown",
    reason: expect.stringContaining(reason),
  });
  expect([mono.rows.bank_transfer, (await app.post("/v1/commands", payout("salary-1"))).status]).toEqual([[], 409]);
  await resend(app, command);
  await reaches(app, command, "accepted");
});

it("never sends to another host a payout that the first may have paid", async () => {
  const { command, restart } = await leftQueued(503);
  const live = await startStandIn();
  afterFile(() => live.stop());
  const app = await restart(HOUR, live.env);
  await reaches(app, command, "unknown");
  expect([(await resend(app, command)).code, writesTo(live)]).toEqual(["credential_changed", []]);
});

it.skipIf(lacksPostgres())(
  "on PostgreSQL, holds every command and read of every server during a Retry-After",
  async () => {
    const { app, mono, clock } = await launchWithMono();
    const other = await launch({ ...app.storage, ...mono.env, merchants: quickSource(), options: { clock } });
    mono.faults.writes.push({ status: 429, retry_after: "600" });
    const { json: first } = await app.post("/v1/commands", payout("salary-0"));
    await until("an attempt", async () => (await app.get(`/v1/commands/${first.id}`)).attempts[0]?.finished_at);

    const commands = [first];
    for (const [index, server] of [app, other, other].entries())
      commands.push(
        (
          await server.post(
            "/v1/commands",
            payout(`later-${index}`, 1, { priority: index % 2 ? "batch" : "interactive" }),
          )
        ).json,
      );
    const calls = mono.calls.length;
    expect((await other.request("GET", "/v1/banks")).json.message).toContain("asked not to be called");
    await sleep(600);
    expect(mono.calls).toHaveLength(calls);
    expect(writesTo(mono)).toHaveLength(1);
    clock.skip(HOUR);
    for (const command of commands) await reaches(other, command, "accepted");
  },
);
