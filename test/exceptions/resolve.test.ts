import { describe, expect, it } from "vitest";
import { SECRETS } from "../support/client.ts";
import { capture, credited, monoFact, newId, refund, transfer } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { cli } from "../support/process.ts";

const app = await launch();
const resolve = ({ id }, action) => app.post(`/v1/exceptions/${id}/resolution`, { action, note: "Captured last year" });

async function waitingRefund() {
  const [id, refundId] = [newId("pay"), newId("ref")];
  const [event] = await app.play(refund(id, refundId, 300, { account_id: id }));
  const [exception] = await app.exceptionsOf(refundId);
  return { id, refundId, event, exception, net: () => app.net(`assets:payments:${id}`) };
}

describe("a waiting refund", () => {
  it.for([
    ["post", "applied", -300n, 700n],
    ["dismiss", "waiting", 0n, 700n],
    ["reject", "stale", 0n, 1000n],
  ])("keeps a decision to %s through a replay and its capture", async ([action, status, before, after]) => {
    const { id, refundId, event, exception, net } = await waitingRefund();
    expect(exception).toMatchObject({ amount: "300", currency: "COP", advice: expect.stringContaining("reject") });
    expect((await resolve(exception, action)).json.resolution).toMatchObject({
      action,
      note: "Captured last year",
      by: "ASIENTO_API_TOKEN",
    });
    expect((await resolve(exception, action)).status).toBe(409);
    await app.replay();
    expect(await app.exceptionsOf(refundId, { state: "all" })).toMatchObject([{ resolution: { action } }]);
    expect([(await app.event(event)).status, await net(), (await app.verify()).problems]).toEqual([status, before, []]);
    await app.play(capture(id, 1000, { account_id: id }), refund(id, refundId, 300, { account_id: id }));
    expect([await net(), (await app.verify()).problems]).toEqual([after, []]);
  });

  it("can be rejected after it was dismissed, and is then pending no more", async () => {
    const { id, refundId, exception } = await waitingRefund();
    await resolve(exception, "dismiss");
    expect((await resolve(exception, "reject")).status).toBe(200);
    expect(await app.list("/v1/balances", { account: `assets:payments:${id}` })).toEqual([]);
    expect((await app.get(`/v1/resources/payments/refund/${refundId}`)).posting).toBe("rejected");
  });

  it.for(["post", "reject"])("is all that a person can %s", async (action) => {
    const [{ event_id }] = await app.play(credited({ amount: -1 }));
    const exception = (await app.list("/v1/exceptions")).find((each) => each.event_id === event_id);
    expect((await resolve(exception, action)).status).toBe(422);
  });
});

describe("a dismissed exception", () => {
  it("stays dismissed for the same content, and opens again for another", async () => {
    const [first, second, third] = [100, 200, 300].map((amount) => capture("pay_conflict", amount));
    for (const event of [second, third]) event.body.event_id = first.body.event_id;
    const open = () => app.list("/v1/exceptions", { kind: "delivery_conflict" });
    await app.play(first, second);
    const [exception] = await open();
    await resolve(exception, "dismiss");
    await app.play(second);
    expect(await open()).toEqual([]);
    await app.play(third);
    expect(await open()).toMatchObject([{ id: exception.id, resolution: null }]);
  });

  it("opens again when its resource enters another state", async () => {
    const breb = (state, time) => monoFact("outgoing_transfer", { id: "bbot_1", state, time });
    await app.play(breb("failed", 1), breb("successful", 2));
    await resolve((await app.exceptionsOf("bbot_1"))[0], "dismiss");
    await app.replay();
    expect(await app.exceptionsOf("bbot_1")).toEqual([]);
    await app.play(breb("reversed", 3));
    expect(await app.exceptionsOf("bbot_1")).toMatchObject([{ kind: "contradiction" }]);
  });
});

it("resolves the exceptions that are named and no others, and says what happened to each", async () => {
  const [first, second, unnamed] = [await waitingRefund(), await waitingRefund(), await waitingRefund()];
  const ids = [first.exception.id, "999999", second.exception.id];
  const args = ["exceptions", "resolve", ids.join(), "post", "--note", "Before we went live"];
  expect(await cli(args, { ...SECRETS, ASIENTO_URL: app.url })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/999999 +There is no exception.*Resolved: 2/s),
  });
  expect([await first.net(), await second.net(), await unnamed.net()]).toEqual([-300n, -300n, 0n]);
  expect(
    (await app.list("/v1/audit")).filter(({ action, subject }) => action === "exception.post" && ids.includes(subject)),
  ).toHaveLength(2);
});

describe("a time ahead of its delivery", () => {
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

  it("by decades posts nothing, needs a person, and hides no later event", async () => {
    const id = newId("trn");
    const [wrong, real] = await app.play(
      transfer("approved", { id, time: "2096-03-10T15:00:00Z" }),
      transfer("declined", { id }),
    );
    await app.replay();
    expect(await app.event(wrong)).toMatchObject({
      status: "invalid",
      reason: expect.stringContaining("2096"),
      journals: [],
    });
    expect([real.status, (await app.exceptionsOf(null)).map(({ event_id }) => event_id)]).toEqual([
      "applied",
      expect.arrayContaining([wrong.event_id]),
    ]);
    expect(await app.verify()).toMatchObject({ problems: [], replay_needed: [] });
  });

  it.for([
    [14, "applied"],
    [25, "invalid"],
  ])("by %i hours is %s", async ([hours, status]) => {
    expect((await app.play(credited({ time: inHours(hours) })))[0].status).toBe(status);
  });
});
