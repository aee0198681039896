import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { inject } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { startServer } from "../../src/service.ts";
import { afterFile } from "./cleanups.ts";
import { Client, GATEWAY_SECRETS, SECRETS } from "./client.ts";
import { createDatabase, findProgram, query } from "./cluster.ts";
import { newGateways } from "./gateways.ts";
import { quickSource, sendWebhooksTo, startStandIn } from "./mono.ts";
import { Server } from "./process.ts";

const { scratch, serverUrl, template } = inject("databases");

/** True when something that a test needs is missing. CI installs everything, so there it is a failure. */
function lacks(what, isThere) {
  if (!isThere && process.env.CI) throw new Error(`CI has no ${what}`);
  return !isThere;
}
export const lacksPostgres = () => lacks("PostgreSQL", serverUrl);
export const lacksProgram = (name) => lacks(name, findProgram(name));

export const tempDir = () => mkdtempSync(join(scratch, "dir-"));

export function tempFile(name, content) {
  const path = join(tempDir(), name);
  writeFileSync(path, typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content));
  return path;
}

export function embeddedStorage() {
  const dir = tempDir();
  cpSync(join(scratch, "template"), dir, { recursive: true });
  return { ASIENTO_DATA_DIR: dir };
}

export const emptyPostgres = async () => ({ DATABASE_URL: await createDatabase(serverUrl) });

export async function newStorage() {
  return serverUrl && !process.env.TEST_EMBEDDED
    ? { DATABASE_URL: await createDatabase(serverUrl, template) }
    : embeddedStorage();
}

/** The built server in a process of its own, ended with the test file. */
export function serve(env) {
  const server = new Server(env);
  afterFile(() => server.kill());
  return server.start();
}

/** A real server in this process, on a database of its own unless `env` names one. `merchants` is its config file's. */
export async function launch({ merchants = undefined, options = {}, ...env } = {}) {
  const storage = env.DATABASE_URL || env.ASIENTO_DATA_DIR ? {} : await newStorage();
  const file = merchants && { ASIENTO_CONFIG: tempFile("asiento.json", { merchants }) };
  const settings = { PORT: "0", ...SECRETS, ...storage, ...file, ...env };
  const logged = [];
  const server = await startServer(loadConfig(settings), {
    log: pino({ level: "debug" }, { write: (line) => logged.push(line) }),
    ...options,
  });
  let stopping: Promise<void> | undefined;
  const stop = () => {
    stopping ??= server.stop();
    return stopping;
  };
  afterFile(stop);
  const { DATABASE_URL, ASIENTO_DATA_DIR } = settings;
  return Object.assign(new Client(server.url), {
    stop,
    logged,
    storage: DATABASE_URL ? { DATABASE_URL } : { ASIENTO_DATA_DIR },
    sql: DATABASE_URL && ((text) => query(DATABASE_URL, text)),
  });
}

/** A server and a stand-in for Mono, on one clock that a test moves with `clock.skip`. */
export async function launchWithMono({ source = {}, timeout_ms = 20_000, ...env } = {}) {
  let ahead_ms = 0;
  const clock = Object.assign(() => Date.now() + ahead_ms, { skip: (ms) => (ahead_ms += ms) });
  const mono = await startStandIn(clock);
  afterFile(() => mono.stop());
  const app = await launch({
    ...mono.env,
    merchants: quickSource(typeof source === "function" ? source(mono.env) : source),
    options: { clock, timeout_ms },
    ...env,
  });
  sendWebhooksTo(mono, app);
  return { app, mono, clock };
}

/** A server and the three gateways' stand-ins, which skip time with it if `sharesClock`. `keys: false` leaves it with their webhooks' secrets alone. */
export async function launchWithGateways({
  keys = true,
  sources = {},
  merchant = {},
  sharesClock = false,
  ...env
} = {}) {
  let ahead_ms = 0;
  const clock = Object.assign(() => Date.now() + ahead_ms, { skip: (ms) => (ahead_ms += ms) });
  const gateways = newGateways(sharesClock ? clock : Date.now);
  const settings = await gateways.start();
  afterFile(gateways.stop);
  const quick = (provider, secret_env) => [
    provider,
    { provider, secret_env, requests_per_second: 1000, reconcile_daily: false, ...sources[provider] },
  ];
  const all = Object.keys(GATEWAY_SECRETS).map((variable) => quick(variable.split("_")[0].toLowerCase(), variable));
  const merchants = { default: { sources: Object.fromEntries(all), ...merchant } };
  const app = await launch({ ...(keys ? settings : GATEWAY_SECRETS), merchants, options: { clock }, ...env });
  return { app, clock, ...gateways };
}
