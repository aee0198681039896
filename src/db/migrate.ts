import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { SetupError } from "../values/refusal.ts";
import type { Db } from "./database.ts";

const migrationsFolder = fileURLToPath(new URL("../../drizzle", import.meta.url));

/**
 * Applies drizzle's migration files and returns how many were new. drizzle's own migrator takes no lock and skips a
 * file stamped earlier than the last one applied; this keeps its table, but runs under one lock and goes by count.
 */
export function migrate(db: Db): Promise<number> {
  const known = readMigrationFiles({ migrationsFolder });
  return db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('asiento migrations', 0))`);
    const [found] = await tx.execute(sql`select to_regclass('drizzle.__drizzle_migrations') as migrations`);
    if (!found?.migrations) {
      await tx.execute(sql`
        create schema if not exists drizzle;
        create table drizzle.__drizzle_migrations (id serial primary key, hash text not null, created_at bigint)`);
    }
    const applied = await tx.execute(sql`select id from drizzle.__drizzle_migrations`);
    if (applied.length > known.length) {
      throw new SetupError(
        `The database is from a newer release of Asiento (${applied.length} migrations; this one has ${known.length}). Upgrade Asiento.`,
      );
    }
    for (const { sql: statements, hash, folderMillis } of known.slice(applied.length)) {
      for (const statement of statements) await tx.execute(sql.raw(statement));
      await tx.execute(
        sql`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`,
      );
    }
    return known.length - applied.length;
  });
}
