import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import type { Logger } from "pino";
import type { Server } from "./connect.ts";
import { migrate } from "./migrate.ts";
import { openPool } from "./pool.ts";
import { prepareServer, withConnection } from "./settings.ts";
import { endStuckSessions } from "./stuck-sessions.ts";

/** A pool or a transaction. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export type Storage = Pick<Server, "url" | "password"> | { dataDir: string };

export interface Database {
  db: Db;
  /** Connections kept for storing deliveries, so that reports and processing never make a sender wait. */
  intake: Db;
  /** For opening more connections. The embedded database has none. */
  server?: Server;
  /** Which database it is, for a person, without any secret. */
  description: string;
  migrationsApplied: number;
  close(): Promise<void>;
}

async function openPostgres(given: Server, log: Logger): Promise<Database> {
  const { server, description } = await prepareServer(given, log);
  const migrationsApplied = await withConnection(server, log, (client) => migrate(drizzle(client), log));
  const general = openPool(server, log, { max: 8 });
  const intake = openPool(server, log, { max: 2, queue_timeout: 0 });
  const reaper = endStuckSessions(general.db, log);
  return {
    db: general.db,
    intake: intake.db,
    server,
    description,
    migrationsApplied,
    close: async () => void (await Promise.all([reaper.stop(), general.close(), intake.close()])),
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
