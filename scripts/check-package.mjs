// Installs the package as users do, from a tarball and from git, each in an empty folder, and runs it there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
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

const TYPED = `import { createClient } from "asiento/client";
const asiento = createClient({ url: "", token: "" });
const { state }: { state: string } = await asiento.get("/v1/batches/{id}", { path: { id: "bch_1" } });
for await (const { held } of asiento.list("/v1/balances")) held.length;
for await (const { changes } of asiento.follow()) for (const each of changes) if (each.type === "journal.posted") each.data.postings;
// @ts-expect-error An order needs its currency.
await asiento.post("/v1/expected-payments", { body: { reference: state, amount: "5" } });
// @ts-expect-error There is no such route.
await asiento.get("/v1/nothing");
`;

/** Runs the example that uses the client, and checks a typed program against it. */
function checkClient(cwd) {
  const [, token] = /ASIENTO_API_TOKEN=(\S+)/.exec(readFileSync(join(cwd, ".asiento/secrets.env"), "utf8"));
  cpSync(join(cwd, "node_modules/asiento/examples/wait-for-payment.mjs"), join(cwd, "wait.mjs"));
  assert.match(
    run(cwd, "env", `ASIENTO_API_TOKEN=${token}`, process.execPath, "wait.mjs", "order-1042", "1000000"),
    /is paid\n.*income:sales 1000000/s,
  );
  writeFileSync(join(cwd, "typed.mts"), TYPED);
  run(
    cwd,
    resolve("node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "typed.mts",
  );
}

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
    checkClient(cwd);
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
