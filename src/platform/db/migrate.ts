import { readFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { sha256 } from "../values/json.ts";
import { SetupError } from "../values/refusal.ts";
import type { Db } from "./database.ts";
import { dependantsIn } from "./errors.ts";
import { arrayOf } from "./rows.ts";

interface Migration {
  name: string;
  text: string;
  /** Of the text with either line ending, since git may check a file out with CRLF. */
  hashes: string[];
}

const STEP = /(?<=^-- Step: ).+/gm;

const readFile = (name: string): string => readFileSync(new URL(`../../../drizzle/${name}`, import.meta.url), "utf8");

function readMigrations(): Migration[] {
  const { entries } = JSON.parse(readFile("meta/_journal.json")) as { entries: { tag: string }[] };
  return entries.map(({ tag }) => {
    const text = readFile(`${tag}.sql`).replaceAll("\r\n", "\n");
    return { name: tag, text, hashes: [sha256(text), sha256(text.replaceAll("\n", "\r\n"))] };
  });
}

export const tableNames = (): string[] =>
  readMigrations().flatMap(({ text }) => [...text.matchAll(/^CREATE TABLE "(\w+)"/gm)].map(([, name = ""]) => name));

/**
 * Version 0.1 listed its migrations in Drizzle's own table. They are copied from there, and left with no time, so that a
 * Drizzle app skips none of its own on their account.
 */
async function adoptDrizzleList(tx: Db, known: readonly Migration[]): Promise<void> {
  const isOurs = sql`hash = any(${arrayOf(
    known.flatMap(({ hashes }) => hashes),
    "text",
  )})`;
  await tx.execute(sql`
    insert into asiento_migrations (number, hash)
    select row_number() over (order by id), hash from drizzle.__drizzle_migrations where ${isOurs}`);
  await tx.execute(sql`update drizzle.__drizzle_migrations set created_at = 0 where ${isOurs}`);
}

async function appliedHashes(tx: Db, known: readonly Migration[]): Promise<string[]> {
  const rows = await tx.execute<{ tablename: string }>(
    sql`select tablename from pg_tables where schemaname = current_schema()`,
  );
  const has = (name: string) => rows.some(({ tablename }) => tablename === name);
  if (!has("asiento_migrations")) {
    await tx.execute(sql`
      create table asiento_migrations (number int primary key, hash text not null, applied_at timestamptz not null default now())`);
    if (has("inbox_events")) await adoptDrizzleList(tx, known);
  }
  const applied = await tx.execute<{ hash: string }>(sql`select hash from asiento_migrations order by number`);
  return applied.map(({ hash }) => hash);
}

function nameDependants(error: unknown): never {
  const dependants = dependantsIn(error)?.replaceAll("asiento_old_", "");
  if (!dependants) throw error;
  throw new SetupError(
    `Nothing was changed: the upgrade replaces a table, and ${dependants}. Drop it, start again, and then create it again.`,
  );
}

/**
 * Applies the migrations that are new, in the session's schema, under one lock and in one transaction. Returns how many.
 * In a database that has data, each line `-- Step: …` of theirs is logged as it is reached.
 */
export function migrate(db: Db, log: Logger): Promise<number> {
  const known = readMigrations();
  return db.transaction(async (tx) => {
    await tx.execute(sql`select set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true)`);
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('asiento migrations', 0))`);
    const applied = await appliedHashes(tx, known);
    if (applied.length > known.length) {
      throw new SetupError(
        `The database is from a newer release of Asiento (${applied.length} migrations; this one has ${known.length}). Upgrade Asiento.`,
      );
    }
    // Servers that are still running finish their writes first, and so cannot deadlock with a change of several tables.
    if (applied.length && applied.length < known.length)
      await tx.execute(
        sql`select pg_advisory_xact_lock(hashtextextended('asiento books ' || merchant, 0)) from merchants`,
      );
    const steps = known.slice(applied.length).flatMap(({ text }) => text.match(STEP) ?? []);
    for (const [index, { name, text, hashes }] of known.entries()) {
      const hash = applied[index];
      if (hash !== undefined && !hashes.includes(hash)) {
        throw new SetupError(
          `The migration ${name} is not the one that this database was given. Install Asiento again, with its files unchanged.`,
        );
      }
      if (hash !== undefined) continue;
      // drizzle-kit names the schema public in foreign keys.
      for (const statement of text.replaceAll('"public".', "").split("--> statement-breakpoint")) {
        const [step] = (applied.length && statement.match(STEP)) || [];
        if (step) log.warn(`migrating, step ${steps.indexOf(step) + 1} of ${steps.length}: ${step}`);
        await tx.execute(sql.raw(statement)).catch(nameDependants);
      }
      await tx.execute(sql`insert into asiento_migrations (number, hash) values (${index + 1}, ${hashes[0]})`);
    }
    return known.length - applied.length;
  });
}
