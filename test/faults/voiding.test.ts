import { expect, it } from "vitest";
import { times } from "../support/endure.ts";
import { capture, credited, newId } from "../support/events.ts";
import { newStorage, serve } from "../support/launch.ts";
import { voidOn } from "../support/mistakes.ts";
import { pooled, until } from "../support/wait.ts";

it("a large voiding lets live events through, and is finished after its server is killed", async () => {
  const server = await serve(await newStorage());
  await pooled(32, times(3000), () => server.deliver(capture(newId("pay"), 10)));
  await server.settled();
  await voidOn(server, { source: "payments", from: "2020-01-01" });
  await until("its first step", async () => (await server.get("/v1/events", { status: "voided" })).data.length);
  await server.deliver(credited({ amount: 7 }));
  await until("the live event", async () => (await server.net("assets:mono")) === 7n);
  expect(await server.net("assets:payments")).toBeGreaterThan(0n);
  await server.kill();

  await server.start();
  await server.settled(100);
  expect([await server.net("assets"), (await server.list("/v1/journals")).length]).toEqual([7n, 6001]);
  expect((await server.verify()).problems).toEqual([]);
});
