import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import type { Logger } from "pino";
import { connect, type Server } from "./connect.ts";
import { migrate } from "./migrate.ts";
import { prepareServer, withConnection } from "./settings.ts";
import { endStuckSessions } from "./stuck-sessions.ts";

/** A pool or a transaction. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export type Storage = Pick<Server, "url" | "password"> | { dataDir: string };

export interface Database {
  db: Db;
  /** Connections kept for storing deliveries, so that reports and processing never make a sender wait. */
  intake: Db;
  /** Which database it is, for a person, without any secret. */
  description: string;
  migrationsApplied: number;
  close(): Promise<void>;
}

const QUERY_TIMEOUT_S = 5;

async function openPostgres(given: Server, log: Logger): Promise<Database> {
  const { server, description } = await prepareServer(given, log);
  const migrationsApplied = await withConnection(server, log, (client) => migrate(drizzle(client), log));
  const general = connect(server, log, { max: 8, query_timeout: QUERY_TIMEOUT_S, queue_timeout: QUERY_TIMEOUT_S });
  const intake = connect(server, log, { max: 2, query_timeout: QUERY_TIMEOUT_S });
  const db = drizzle(general);
  const reaper = endStuckSessions(db, log);
  return {
    db,
    intake: drizzle(intake),
    description,
    migrationsApplied,
    close: async () =>
      void (await Promise.all([reaper.stop(), ...[general, intake].map((pool) => pool.end({ timeout: 2 }))])),
  };
}

/** Opens the database and brings its schema up to date. */
export async function openDatabase(storage: Storage, log: Logger): Promise<Database> {
  if ("url" in storage) return openPostgres(storage, log);
  // Loaded on demand: a server on PostgreSQL should not pay for it in memory.
  const { openEmbedded } = await import("./embedded.ts");
  const { client, close } = await openEmbedded(storage.dataDir, log);
  const db = drizzle(client);
  const description = `the embedded database in ${storage.dataDir}`;
  try {
    return { db, intake: db, description, migrationsApplied: await migrate(db, log), close };
  } catch (error) {
    await close();
    throw error;
  }
}
