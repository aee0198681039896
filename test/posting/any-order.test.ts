import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assertBooks, assertResources, playEveryOrder } from "../support/compare.ts";
import { capture, monoFact, newId, refund, transfer } from "../support/events.ts";
import { anyStorm, monoHistory, paymentHistory, TIMELINES } from "../support/histories.ts";
import { launch } from "../support/launch.ts";
import { pooled } from "../support/wait.ts";

const about = () => ({ id: newId("res"), account: "acc_1", amount: 1000 });

describe("every order of a true history ends in the same books", async () => {
  const app = await launch();

  it.each(TIMELINES)("$kind: $states", async (timeline) => {
    await assertResources(app, await playEveryOrder(app, () => monoHistory(timeline, about())));
  });

  it.each([
    [
      "failed, then authorised, then canceled",
      { before: ["created", "failed", "authorized", "canceled"], captures: 0, refunds: [] },
    ],
    [
      "two captures under one refund",
      { before: ["authorized"], captures: 2, refunds: [[100, ["pending", "succeeded"]]] },
    ],
    [
      "a refund that fails and is made again",
      {
        before: [],
        captures: 1,
        refunds: [
          [100, ["succeeded", "failed"]],
          [100, ["succeeded"]],
        ],
      },
    ],
  ])("payment: %s", async (_name, script) => {
    await assertResources(app, await playEveryOrder(app, () => paymentHistory(script, about())));
  });

  it("lets a correction win a tie in time", async () => {
    const copies = await playEveryOrder(app, (id = newId("trn")) => ({
      id,
      events: [transfer("approved", { id }), transfer("declined", { id, previous_state: "approved" })],
    }));
    for (const { id } of copies)
      expect((await app.get(`/v1/resources/mono/bank_transfer/${id}`)).state).toBe("declined");
  });

  it("tells apart two facts one microsecond apart", async () => {
    const id = newId("trn");
    await app.play(
      transfer("declined", { id, time: "2026-03-10T10:00:00.000002-05:00" }),
      transfer("approved", { id, time: "2026-03-10T15:00:00.000001Z" }),
    );
    expect(await app.get(`/v1/resources/mono/bank_transfer/${id}`)).toMatchObject({
      state: "declined",
      occurred_at: "2026-03-10T15:00:00.000002Z",
    });
  });

  it("leaves no exception open", async () => expect(await app.list("/v1/exceptions")).toEqual([]));
});

describe("every order of a history that contradicts itself opens an exception, and posts once", async () => {
  const app = await launch();
  const breb = (id, state) => monoFact("outgoing_transfer", { id, state });

  it.each([
    ["two amounts for one capture", "movement_conflict", 1, (id) => [capture(id, 500), capture(id, 600)]],
    [
      "two accounts for one transfer",
      "movement_conflict",
      1,
      (id) => [transfer("approved", { id }), transfer("approved", { id, account: "acc_2" })],
    ],
    [
      "failed and successful",
      "contradiction",
      1,
      (id) => [breb(id, "held"), breb(id, "failed"), breb(id, "successful")],
    ],
    [
      "more refunded than captured",
      "refund_waiting",
      2,
      (id) => [capture(id, 500), refund(id, `${id}a`, 300), refund(id, `${id}b`, 300)],
    ],
  ])("%s", async (_name, kind, journals, build) => {
    const copies = await playEveryOrder(app, (id = newId("res")) => ({ id, events: build(id) }));
    const open = await app.list("/v1/exceptions");
    for (const { id } of copies) {
      expect(open.filter(({ resource_id }) => resource_id.startsWith(id)).map((row) => row.kind)).toEqual([kind]);
      expect(await app.list("/v1/journals", { resource_id: id })).toHaveLength(journals);
    }
  });
});

it("agrees with the model on generated histories, shuffled and repeated, before and after a replay", async () => {
  const app = await launch();
  const all = [];
  const agrees = fc.asyncProperty(anyStorm(40), fc.constantFrom(1, 4, 32), async ({ histories, deliveries }, width) => {
    all.push(...histories);
    await pooled(width, deliveries, (event) => app.deliver(event));
    await assertBooks(app, all);
  });
  await fc.assert(agrees, { seed: 20260310, numRuns: 5, endOnFailure: true });

  const [journals, statuses] = [
    await app.list("/v1/journals"),
    (await app.list("/v1/events")).map(({ status }) => status),
  ];
  await app.replay();
  expect(await app.list("/v1/journals")).toEqual(journals);
  expect((await app.list("/v1/events")).map(({ status }) => status)).toEqual(statuses);
  await assertBooks(app, all);
});
