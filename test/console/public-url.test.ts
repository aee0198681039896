import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { press, signIn, startBrowser } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { Client } from "../support/client.ts";
import { findProgram } from "../support/cluster.ts";
import { credited } from "../support/events.ts";
import { lacksProgram, launch, newStorage, tempDir } from "../support/launch.ts";
import { Server } from "../support/process.ts";
import { freePort, until } from "../support/wait.ts";

const answers = (url) => until(url, () => fetch(url).catch(() => false));

/** Serves `upstream` under /books/. As by default, it gives its own Host, and it drops the browser's word on the site. */
async function startNginx(port, upstream) {
  const dir = tempDir();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${dir};`);
  writeFileSync(
    join(dir, "nginx.conf"),
    `daemon off; master_process off; pid ${dir}/pid; events {}
    http { access_log off; ${paths.join(" ")}
      server { listen 127.0.0.1:${port}; location /books/ { proxy_pass ${upstream}; proxy_set_header Sec-Fetch-Site ""; } } }`,
  );
  const nginx = spawn(findProgram("nginx"), ["-e", "stderr", "-c", join(dir, "nginx.conf")]);
  afterFile(() => nginx.kill());
}

async function mounted(env) {
  const host = new Server(
    { ...(await newStorage()), ...env },
    { command: [process.execPath, "examples/mount-in-hono.mjs"], cwd: process.cwd() },
  );
  afterFile(() => host.kill());
  await host.spawn();
  await answers(host.url);
  return `${host.url}/asiento`;
}

describe.skipIf(lacksProgram("chromium") || lacksProgram("nginx"))("the console works", () => {
  let browser;
  beforeAll(async () => {
    browser = await startBrowser();
    afterFile(() => browser.close());
  });

  async function useAt(url) {
    await answers(url);
    const client = new Client(url);
    await client.play(credited({ external_id: "order-1" }));
    const page = await signIn(browser, url, client.token);
    const failures = [];
    page.on("response", (response) => response.status() >= 400 && failures.push(response.url()));
    await press(page, "Journals", "link");
    expect(await press(page, "order-1", "link")).toContain("was paid to us");
    await press(page, "Events", "link");
    await press(page, "Replay these…");
    expect(await press(page, "Replay")).toContain("Done.");
    await press(page, "Sign out");
    expect([
      page.url(),
      failures,
      await page
        .context()
        .cookies()
        .then((all) => all.map(({ name }) => name)),
    ]).toEqual([`${url}/console/sign-in`, [], ["asiento_language"]]);
  }

  it.for([
    ["takes its path off", async (env) => `${(await launch(env)).url}/`],
    ["leaves its path on", async (env) => (await launch(env)).url],
    ["leads to an app that mounts it", async (env) => `${await mounted(env)}/`],
  ])("behind nginx that %s", async ([, start]) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/books`;
    await startNginx(port, await start({ ASIENTO_PUBLIC_URL: `${url}/` }));
    await useAt(url);
    expect((await new Client(url).get("/openapi.json")).servers).toEqual([{ url }]);
    const fromElsewhere = await fetch(`${url}/console/sign-in`, {
      method: "POST",
      body: new URLSearchParams(),
      headers: { origin: "https://elsewhere.example" },
    });
    expect(fromElsewhere.status).toBe(403);
  });

  it("mounted in an app, with no setting", async () => useAt(await mounted({})));
});

it("refuses a public URL that is not one", async () => {
  await expect(launch({ ASIENTO_PUBLIC_URL: "shop.example/books" })).rejects.toThrow(
    "ASIENTO_PUBLIC_URL: must be an address",
  );
});
