import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, chownSync, cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { freePort } from "./wait.ts";

const DEBIAN = "/usr/lib/postgresql";

export function findProgram(name) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : [];
  const folders = [
    process.env.PG_BIN,
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...process.env.PATH.split(delimiter),
    "/usr/sbin",
  ];
  return folders
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** A temporary folder, and the user to run as: PostgreSQL's programs refuse root. */
export function unprivileged() {
  const dir = mkdtempSync(join(tmpdir(), "asiento-pg-"));
  if (process.getuid?.() !== 0) return { cwd: dir };
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  chownSync(dir, uid, gid);
  return { cwd: dir, uid, gid };
}

/** Runs statements on a connection of their own, and returns the rows. */
export async function query(url, text) {
  const sql = postgres(url, { max: 1, onnotice() {} });
  try {
    return await sql.unsafe(text);
  } finally {
    await sql.end({ timeout: 1 });
  }
}

export async function createDatabase(serverUrl, template = "template1") {
  const name = `t_${crypto.randomUUID().replaceAll("-", "")}`;
  await query(serverUrl, `create database ${name} template ${template}`);
  return serverUrl.replace(/[^/]*$/, name);
}

/** A throw-away PostgreSQL on loopback, with fsync on. With `standbyOf`, a streaming copy of that one. */
export async function startCluster({ settings = [], standbyOf = undefined } = {}) {
  const owner = unprivileged();
  const port = await freePort();
  const run = (program, ...args) => promisify(execFile)(findProgram(program), args, owner);
  if (standbyOf) await run("pg_basebackup", "-D", "data", "-R", "-c", "fast", "-N", "-d", standbyOf.url);
  else await run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync");
  const lines = [`port = ${port}`, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''", ...settings];
  appendFileSync(join(owner.cwd, "data", "postgresql.conf"), `${lines.join("\n")}\n`);

  const control = (...args) => run("pg_ctl", "-D", "data", "-w", ...args);
  const cluster = {
    port,
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => control("-l", "log", "start"),
    crash: () => control("-m", "immediate", "stop"),
    promote: () => control("promote"),
    async remove() {
      await cluster.crash().catch(() => "it was down already");
      rmSync(owner.cwd, { recursive: true, force: true });
    },
  };
  await cluster.start();
  return cluster;
}

/** A backup of a database whose servers have stopped. */
export async function copyOf({ DATABASE_URL, ASIENTO_DATA_DIR }, newDir) {
  if (DATABASE_URL)
    return {
      DATABASE_URL: await createDatabase(DATABASE_URL.replace(/\w+$/, "postgres"), DATABASE_URL.split("/").at(-1)),
    };
  const dir = newDir();
  cpSync(ASIENTO_DATA_DIR, dir, { recursive: true });
  return { ASIENTO_DATA_DIR: dir };
}
