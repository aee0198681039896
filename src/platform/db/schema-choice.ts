import type postgres from "postgres";
import { SetupError } from "../values/refusal.ts";
import { tableNames } from "./migrate.ts";

const OWN_SCHEMA = "asiento";

/**
 * The schema for Asiento's tables: where they are already, else the session's own. Where that belongs to another app,
 * which has migrations by Drizzle or a table under one of Asiento's names, the schema `asiento` is made.
 */
export async function chooseSchema(client: postgres.Sql): Promise<string> {
  const [found] = await client<{ installed: string | null; current: string | null; is_taken: boolean }[]>`
    select (
        select nspname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relname = 'inbox_events_once'
          and (nspname = any(current_schemas(false)) or (nspname = ${OWN_SCHEMA} and current_schema() = 'public'))
        order by array_position(current_schemas(false), nspname) nulls last limit 1
      ) as installed,
      current_schema() as current,
      exists (
        select from pg_tables where (schemaname = current_schema() and tablename in ${client(tableNames())})
          or (current_schema() = 'public' and tablename = '__drizzle_migrations')
      ) as is_taken`;
  if (found?.installed) return found.installed;
  if (!found?.current) {
    throw new SetupError("The search_path names no schema that exists and that this role may use. Create it first.");
  }
  if (!found.is_taken) return found.current;
  await client.begin(async (tx) => {
    await tx`select pg_advisory_xact_lock(hashtextextended('asiento migrations', 0))`;
    const [schema] = await tx`select from pg_namespace where nspname = ${OWN_SCHEMA}`;
    if (!schema) await tx`create schema ${tx(OWN_SCHEMA)}`;
  });
  return OWN_SCHEMA;
}
