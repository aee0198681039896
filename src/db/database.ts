import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import type { Logger } from "pino";
import postgres from "postgres";
import { endAbandonedTransactions } from "./abandoned.ts";
import { migrate } from "./migrate.ts";

/** A pool or a transaction. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export type Storage = { url: string } | { dataDir: string };

export interface Database {
  db: Db;
  /** Connections kept for storing deliveries, so that reports and processing never make a sender wait. */
  intake: Db;
  migrationsApplied: number;
  close(): Promise<void>;
}

const QUERY_TIMEOUT_S = 5;

export function connect(url: string, log: Logger, options: postgres.Options<Record<string, never>>): postgres.Sql {
  const hasSeveralHosts = /^[^?]*\/\/([^/?]*@)?[^/?@]*,[^@]*$/.test(url);
  return postgres(url, {
    // Unprepared statements pass through any pooler, and never keep a plan that was made while a table was tiny.
    prepare: false,
    // A pooler may hand the connection to another client between two queries that were sent together.
    max_pipeline: 1,
    fetch_types: false,
    connect_timeout: 2,
    cancel_timeout: 1,
    idle_timeout: 60,
    backoff: () => 0.1,
    connection: { application_name: "asiento" },
    onnotice: ({ code }) => log.debug({ code }, "database notice"),
    // Not "read-write", which this driver lets a standby pass for.
    ...(hasSeveralHosts && { target_session_attrs: "primary" }),
    ...options,
  });
}

async function warnIfNotDurable(client: postgres.Sql, log: Logger): Promise<void> {
  const off =
    await client`select name from pg_settings where name in ('fsync', 'synchronous_commit') and setting = 'off'`;
  for (const { name } of off) log.warn(`PostgreSQL has ${name} off, so a crash of it can lose acknowledged events`);
}

async function openPostgres(url: string, log: Logger): Promise<Database> {
  const migrator = connect(url, log, { max: 1, connect_timeout: 10 });
  const migrationsApplied = await warnIfNotDurable(migrator, log)
    .then(() => migrate(drizzle(migrator)))
    .finally(() => migrator.end({ timeout: 1 }));
  const general = connect(url, log, { max: 8, query_timeout: QUERY_TIMEOUT_S, queue_timeout: QUERY_TIMEOUT_S });
  const intake = connect(url, log, { max: 2, query_timeout: QUERY_TIMEOUT_S });
  const db = drizzle(general);
  const reaper = endAbandonedTransactions(db, log);
  return {
    db,
    intake: drizzle(intake),
    migrationsApplied,
    close: async () =>
      void (await Promise.all([reaper.stop(), ...[general, intake].map((pool) => pool.end({ timeout: 2 }))])),
  };
}

/** Opens the database and brings its schema up to date. */
export async function openDatabase(storage: Storage, log: Logger): Promise<Database> {
  if ("url" in storage) return openPostgres(storage.url, log);
  // Loaded on demand: a server on PostgreSQL should not pay for it in memory.
  const { openEmbedded } = await import("./embedded.ts");
  const { client, close } = await openEmbedded(storage.dataDir, log);
  const db = drizzle(client);
  try {
    return { db, intake: db, migrationsApplied: await migrate(db), close };
  } catch (error) {
    await close();
    throw error;
  }
}
