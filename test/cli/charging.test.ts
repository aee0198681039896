import { spawn } from "node:child_process";
import { expect, it } from "vitest";
import { charging, refundsAt } from "../support/charging.ts";
import { afterFile } from "../support/cleanups.ts";
import { launchWithGateways } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { freePort, until } from "../support/wait.ts";

const setup = await launchWithGateways();
const { app, stripe, wompi } = setup;
const { hear } = charging(setup);
const env = { ASIENTO_URL: app.url, ASIENTO_API_TOKEN: app.token };
const run = (line) => cli(line.split(" "), env);

it("makes a link, refunds and captures from the command line", async () => {
  const charge = stripe.payAt((await run("checkout order-1 --source stripe --amount 1500")).stdout.trim());
  const authorized = stripe.begin(100_000, "succeeded");
  await hear();
  expect(await run("checkout order-1 --source wompi")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("paid already"),
  });
  expect((await run(`refund ${charge.id} --source stripe --reference return-1 --amount 500`)).code).toBe(0);
  expect((await run(`authorization capture ${authorized.id} --source stripe`)).code).toBe(0);
  expect([refundsAt(setup, "stripe", charge), authorized.amount_captured]).toEqual([[50_000], 100_000]);
  expect((await run("expected show order-1")).stdout).toMatch(/stripe +paid +ch_\w+\s+Another attempt is refused/);
});

it("runs the example shop: a decline, a second gateway, and a refund whose answer is lost", async () => {
  const PORT = await freePort();
  const shop = spawn(process.execPath, ["examples/shop.mjs"], { env: { ...env, PORT } });
  afterFile(() => shop.kill());
  let log = "";
  shop.stdout.on("data", (text) => {
    log += text;
  });
  const ask = (method, path) => fetch(`http://127.0.0.1:${PORT}/orders/7${path}`, { method, redirect: "manual" });
  const link = async () => (await ask("POST", "/pay")).headers.get("location");
  wompi.payAt(await until("the shop", () => link().catch(() => false)), "DECLINED");
  await hear();
  const charge = stripe.payAt(await link());
  await hear();
  expect(await (await ask("POST", "/pay")).text()).toBe("already_paid");
  stripe.writeFaults.push("drop");
  for (const _ of [1, 2]) await ask("POST", "/refund");
  await hear();
  expect([refundsAt(setup, "stripe", charge), await (await ask("GET", "")).text()]).toEqual([
    [12_000_000],
    "Your order is refunded.",
  ]);
  expect(log).toContain("order-7: failed at wompi; offer another gateway");
});
