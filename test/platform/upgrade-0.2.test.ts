import { expect, it } from "vitest";
import { capture } from "../support/events.ts";
import { launchWithGateways } from "../support/launch.ts";
import { movedBy } from "../support/orders.ts";
import { releasedStorage } from "../support/released.ts";
import { until } from "../support/wait.ts";

const { app } = await launchWithGateways({ keys: false, ...(await releasedStorage("", "0.2")) });

it("moves nothing, says once what the new defaults would move, and moves that when asked", async () => {
  const [notice, ...others] = await until("the notice", async () => {
    const found = await app.list("/v1/exceptions", { kind: "defaults_changed" });
    return found.length && found;
  });
  expect([notice.message, others]).toEqual([expect.stringContaining("assets:in_transit"), []]);
  expect(await app.nets()).toMatchObject({
    "assets:in_transit": 1400,
    "liabilities:unapplied": -1397,
    "income:refunds": 2000,
  });
  expect(await movedBy(app, [() => app.replay()])).toEqual({});
  expect(await app.verify()).toMatchObject({ problems: [] });

  expect(await movedBy(app, [() => app.post("/v1/reclassifications")])).toEqual({
    "assets:in_transit": -1400,
    "liabilities:unapplied": 1400,
  });
  expect(await app.verify()).toMatchObject({ problems: [] });
});

it("goes on with an order whose payments were shared out", async () => {
  await app.play(capture("pay_3", 667, { reference: "order-1" }));
  expect(await app.nets()).toMatchObject({ "liabilities:sellers:ana": -701, "income:commission": -299 });
  expect(await app.verify()).toMatchObject({ problems: [] });
});
