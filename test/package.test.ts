import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { afterFile } from "./support/cleanups.ts";
import { Client } from "./support/client.ts";
import { credited } from "./support/events.ts";
import { newStorage } from "./support/launch.ts";
import { Server } from "./support/process.ts";
import { until } from "./support/wait.ts";

it("is mounted in another app by the example, console included, and stops cleanly", async () => {
  const host = new Server(await newStorage(), {
    command: [process.execPath, "examples/mount-in-hono.mjs"],
    cwd: process.cwd(),
  });
  afterFile(() => host.kill());
  await host.spawn();
  expect(
    await until("the app", () =>
      fetch(host.url).then(
        (response) => response.text(),
        () => false,
      ),
    ),
  ).toBe("My shop");
  const asiento = new Client(`${host.url}/asiento`);
  expect((await asiento.play(credited()))[0].journals).toHaveLength(1);
  expect((await asiento.deliver(credited(), {})).code).toBe("signature_missing");
  const page = await fetch(`${asiento.url}/console`);
  expect([page.url, await page.text()]).toEqual([
    `${asiento.url}/console/sign-in`,
    expect.stringContaining('href="/asiento/console/assets/console.css"'),
  ]);
  expect(await host.kill("SIGTERM")).toBe(0);
});

it("exports one function, whose types need nothing but Hono's", async () => {
  expect(Object.keys(await import("../src/index.ts"))).toEqual(["startAsiento"]);
  expect(readFileSync("dist/index.d.ts", "utf8").match(/from ".*"/g)).toEqual(['from "hono"']);
});

it("lets into the image's context all that the Dockerfile copies", () => {
  const copied = [...readFileSync("Dockerfile", "utf8").matchAll(/^COPY (?!--from)(.+) \S+$/gm)].flatMap(([, paths]) =>
    paths.split(" "),
  );
  const allowed = [...readFileSync(".dockerignore", "utf8").matchAll(/^!(.+)$/gm)].map(([, path]) => path);
  expect(allowed.sort()).toEqual(copied.sort());
});
