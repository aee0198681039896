// Installs the package as users do, from a tarball and from git, each in an empty folder, and runs it there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const scratch = mkdtempSync(join(tmpdir(), "asiento-package-"));
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ASIENTO_|MONO_|PAYMENTS_|DATABASE_URL|NODE_ENV|npm_config_local_prefix)/.test(name),
  ),
);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

async function check(spec) {
  const cwd = mkdtempSync(join(scratch, "user-"));
  writeFileSync(join(cwd, "package.json"), "{}");
  run(cwd, "npm", "install", "--loglevel=error", "--no-audit", spec);
  const installed = run(cwd, "npm", "ls", "--all", "--parseable").trim().split("\n").length - 1;
  assert.ok(installed < 100, `it installs ${installed} packages`);
  assert.match(run(cwd, "npx", "--no", "asiento", "demo"), /Transfers that Mono made for it: 1.*healed: 1, open: 0/s);

  // What npx would run, started directly so that the signal reaches it.
  const server = spawn(join(cwd, "node_modules/.bin/asiento"), ["serve"], {
    cwd,
    env: { ...env, PORT: "0" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  try {
    const [welcome] = await Promise.race([once(createInterface(server.stderr), "line"), exited]);
    env.ASIENTO_URL = /http:\S+\d/.exec(welcome)?.[0] ?? assert.fail(`it did not start: ${welcome}`);
    assert.match(
      run(cwd, "npx", "--no", "asiento", "send", "node_modules/asiento/examples/events/pse-credited.json"),
      /^accepted/,
    );
    for (const path of ["/console", "/console/assets/console.css", "/console/api"])
      assert.equal((await fetch(env.ASIENTO_URL + path)).status, 200, path);
  } finally {
    server.kill();
  }
  assert.equal((await exited)[0], 0);
  console.log(`${spec} installs and runs.`);
}

try {
  const tarball = run(".", "npm", "pack", "--silent", "--pack-destination", scratch).trim().split("\n").at(-1);
  await check(join(scratch, tarball));
  await check(`git+${pathToFileURL(process.cwd())}#${run(".", "git", "rev-parse", "HEAD").trim()}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
