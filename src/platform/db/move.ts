import { type SQL, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/postgres-js";
import type { Logger } from "pino";
import { SetupError } from "../values/refusal.ts";
import type { Server } from "./connect.ts";
import { type Db, openDatabase } from "./database.ts";
import { migrate } from "./migrate.ts";
import { arrayOf } from "./rows.ts";
import { prepareServer, withConnection } from "./settings.ts";

/** Few enough that rows of 1 MiB still fit in memory. */
const ROWS_AT_A_TIME = 100;

async function fingerprint(db: Db, table: SQL): Promise<{ rows: number; hash: string | null }> {
  const [found] = await db.execute<{ rows: number; hash: string | null }>(sql`
    select count(*)::float8 as rows, sum(('x' || left(md5(t::text), 15))::bit(60)::bigint) as hash from ${table} t`);
  return found ?? { rows: 0, hash: null };
}

async function copyTable(from: Db, to: Db, name: string): Promise<number> {
  const table = sql`${sql.identifier(name)}`;
  if ((await to.execute(sql`select from ${table} limit 1`)).length) {
    throw new SetupError(
      `The table ${name} in PostgreSQL already has rows. Move into a database that Asiento has never served from.`,
    );
  }
  // The guards would add every posting to the balances a second time.
  await to.execute(sql`alter table ${table} disable trigger user`);
  await from.execute(sql`declare moving cursor for select t::text as line from ${table} t`);
  for (;;) {
    const rows = await from.execute<{ line: string }>(sql.raw(`fetch ${ROWS_AT_A_TIME} from moving`));
    if (!rows.length) break;
    const lines = arrayOf(
      rows.map(({ line }) => line),
      "text",
    );
    await to.execute(
      sql`insert into ${table} select (r).* from (select unnest(${lines})::${table} as r offset 0) lines`,
    );
  }
  await from.execute(sql`close moving`);
  await to.execute(sql`alter table ${table} enable trigger user`);

  const source = await fingerprint(from, table);
  const copy = await fingerprint(to, table);
  if (source.hash !== copy.hash) throw new SetupError(`The copy of ${name} differs from it, so nothing was moved.`);
  return copy.rows;
}

async function copyAll(from: Db, to: Db, onTable: (name: string, rows: number) => void): Promise<void> {
  for (const db of [from, to]) await db.execute(sql`set local timezone = 'UTC'; set local bytea_output = 'hex'`);
  const tables = await from.execute<{ name: string }>(sql`
    select relname as name from pg_class c where relkind = 'r' and relnamespace = 'public'::regnamespace and relname <> 'asiento_migrations'
    order by exists (select from pg_constraint where conrelid = c.oid and contype = 'f'), relname`);
  for (const { name } of tables) onTable(name, await copyTable(from, to, name));
  const sequences = await from.execute(
    sql`select sequencename, last_value from pg_sequences where schemaname = 'public'`,
  );
  for (const { sequencename, last_value } of sequences)
    await to.execute(sql`select setval(${sequencename}::regclass, ${last_value})`);
  await to.execute(sql`analyze`);
}

/**
 * Copies the embedded database into an empty PostgreSQL one, all or nothing, and leaves the original as it was.
 * Returns the description of the copy.
 */
export async function moveToPostgres(options: {
  dataDir: string;
  to: Server;
  log: Logger;
  onTable(name: string, rows: number): void;
}): Promise<string> {
  const { dataDir, log, onTable } = options;
  const { server, description } = await prepareServer(options.to, log);
  const embedded = await openDatabase({ dataDir }, log);
  await withConnection(server, log, async (client) => {
    const target = drizzle(client);
    await migrate(target, log);
    await embedded.db.transaction((from) => target.transaction((to) => copyAll(from, to, onTable)));
  }).finally(embedded.close);
  return description;
}
