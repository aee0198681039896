import { describe, expect, it } from "vitest";
import { HOUR } from "../support/commanding.ts";
import { capture, transfer } from "../support/events.ts";
import { afterFile, launch } from "../support/launch.ts";
import { payout, quickSource, reaches, startStandIn, writesTo } from "../support/mono.ts";
import { RELEASED, releasedStorage } from "../support/released.ts";

const storage = await releasedStorage();

describe("what version 0.1 stored", async () => {
  const app = await launch(storage);

  it.for(RELEASED.reads)("reads as it did at %s", async ([path, before]) => {
    const withoutAdvice = JSON.parse(JSON.stringify(before, (name, value) => (name === "advice" ? undefined : value)));
    expect((await app.request("GET", path)).json).toMatchObject(withoutAdvice);
  });

  it("gives each key its first answer", async () => {
    for (const { path, body, key, answer } of RELEASED.writes)
      expect((await app.post(path, body, key)).json).toEqual(answer);
  });

  it("knows every event again, is moved by no replay, and passes a verification", async () => {
    const journals = await app.list("/v1/journals");
    for (const event of RELEASED.events) expect((await app.deliver(event)).json.status).not.toBe("accepted");
    await app.replay();
    expect(await app.list("/v1/journals")).toEqual(journals);
    expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
  });

  it("goes on from where it stood", async () => {
    const [, , hidden] = await app.play(
      capture("pay_4", 100),
      transfer("approved", { id: "trn_open", time: 60 }),
      transfer("declined", { id: "trn_ahead" }),
    );
    expect((await app.get("/v1/resources/payments/payment/pay_4")).refunded).toBe("70");
    expect([hidden.status, await app.exceptionsOf("trn_ahead")]).toMatchObject(["stale", [{ kind: "dated_ahead" }]]);
    expect((await app.list("/v1/balances", { account: "assets:mono:acc_1" }))[0].pending_out).toBe("0");
    expect((await app.verify()).problems).toEqual([]);
    await app.stop();
  });

  it("holds the reference of a payout that stands paid, and sends no old command by itself", async () => {
    const mono = await startStandIn();
    afterFile(() => mono.stop());
    const options = { clock: () => Date.now() + 48 * HOUR };
    const later = await launch({ ...storage, ...mono.env, merchants: quickSource(), options });
    await reaches(later, RELEASED.writes.at(-1).answer, "unknown");
    expect(writesTo(mono)).toEqual([]);
    const answers = {};
    for (const { reference } of await later.list("/v1/commands"))
      answers[reference] = (await later.post("/v1/commands", payout(reference))).status;
    expect(answers).toEqual({
      settled: 409,
      "paid-twice": 409,
      accepted: 409,
      unknown: 409,
      queued: 409,
      failed: 202,
      rejected: 202,
    });
  });
});
