import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
} from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { tryLock } from "fs-native-extensions";
import type { Logger } from "pino";
import postgres from "postgres";
import { SetupError } from "../values/refusal.ts";
import { embeddedSocket } from "./embedded-socket.ts";
import { loggable } from "./errors.ts";
import { SyncingFs, syncPath } from "./syncing-fs.ts";

const ON_DISK_VERSION = "19";
const UPKEEP_INTERVAL_MS = 60_000;
const REOPEN_EVERY_MS = 2000;
/** Two files of PostgreSQL's log. With less, recovery would only fail again. */
const ROOM_TO_REOPEN_BYTES = 32 * 2 ** 20;

interface Instance {
  pglite: PGlite;
  fs: SyncingFs;
}

/** The operating system drops this lock when its holder dies, so it is never stale and never taken from the living. */
function lockFolder(dataDir: string): number {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const fd = openSync(join(dataDir, "lock"), "a+", 0o600);
  if (tryLock(fd)) return fd;
  closeSync(fd);
  throw new SetupError(
    `Another Asiento process is using ${dataDir}. Stop it, or set DATABASE_URL to run several servers on PostgreSQL.`,
  );
}

/** Built beside its place and then renamed, because a database killed halfway through its creation never opens. */
async function create(dataDir: string, folder: string): Promise<void> {
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const entry of ["", ...readdirSync(draft, { recursive: true, encoding: "utf8" })]) syncPath(join(draft, entry));
  renameSync(draft, folder);
  syncPath(dataDir);
}

async function start(dataDir: string): Promise<Instance> {
  const folder = join(dataDir, "database");
  if (!existsSync(folder)) await create(dataDir, folder);
  const version = readFileSync(join(folder, "PG_VERSION"), "utf8").trim();
  if (version !== ON_DISK_VERSION) {
    throw new SetupError(
      `${folder} is in PostgreSQL ${version}'s format, and this release reads ${ON_DISK_VERSION}. It was left untouched; open it with the release that made it.`,
    );
  }
  // The folder's lock is ours. A start on a full disk leaves this file empty, and PostgreSQL then never starts again.
  rmSync(join(folder, "postmaster.pid"), { force: true });
  const durable = PGlite.defaultStartParams.filter((flag) => flag !== "-F");
  const fs = new SyncingFs(folder);
  const startParams = [...durable, "-c", "wal_sync_method=fsync"];
  const pglite = await PGlite.create({ fs, startParams }).catch((error: unknown) =>
    Promise.reject(fs.failure ?? error),
  );
  return { pglite, fs };
}

/** Gives the running instance. After a failed write it gives that failure, until there is room to open the folder again. */
function keepOpen(dataDir: string, first: Instance, log: Logger): { current(): Promise<PGlite>; last(): Instance } {
  let instance = first;
  let tried_ms = Number.NEGATIVE_INFINITY;
  async function current(): Promise<PGlite> {
    const { failure } = instance.fs;
    if (!failure) return instance.pglite;
    const { bavail, bsize } = statfsSync(dataDir);
    if (performance.now() - tried_ms < REOPEN_EVERY_MS || bavail * bsize < ROOM_TO_REOPEN_BYTES) throw failure;
    // No second try begins while this one lasts.
    tried_ms = Number.POSITIVE_INFINITY;
    instance = await start(dataDir).finally(() => {
      tried_ms = performance.now();
    });
    log.warn({ after: failure.message }, "the embedded database was opened again");
    return instance.pglite;
  }
  return { current, last: () => instance };
}

export async function openEmbedded(
  dataDir: string,
  log: Logger,
): Promise<{ client: postgres.Sql; close(): Promise<void> }> {
  const lock = lockFolder(dataDir);
  const first = await start(dataDir).catch((error: unknown) => {
    closeSync(lock);
    throw error;
  });
  const { current, last } = keepOpen(dataDir, first, log);
  const options = { socket: () => current().then(embeddedSocket), user: "postgres", database: "postgres", ssl: false };
  const client = postgres({
    ...options,
    backoff: () => 0,
    max: 1,
    max_pipeline: 1,
    max_lifetime: null,
    prepare: false,
    fetch_types: false,
    onnotice: () => {},
  });

  // PGlite has no background processes: left alone, its log and its dead rows grow without end.
  async function upkeep(): Promise<void> {
    const tables = await client<
      { name: string }[]
    >`select tablename as name from pg_tables where schemaname = 'public'`;
    // A table at a time, so that deliveries are stored in between.
    for (const { name } of tables) await client`vacuum (analyze) ${client(name)}`;
    await client`checkpoint`;
  }
  const timer = setInterval(
    () => upkeep().catch((error) => log.warn(loggable(error), "upkeep failed")),
    UPKEEP_INTERVAL_MS,
  );

  async function close(): Promise<void> {
    clearInterval(timer);
    await client.end({ timeout: 5 });
    // Closing PGlite resets the process's exit code.
    const { exitCode } = process;
    if (!last().fs.failure) await last().pglite.close();
    process.exitCode = exitCode;
    closeSync(lock);
  }
  return { client, close };
}
