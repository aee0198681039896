import { type Column, getTableColumns, type SQL, type SQLChunk, StringChunk, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import postgres from "postgres";
import { Message, toStored } from "../values/message.ts";
import type { Db } from "./database.ts";

// Only for its `typed`: this client never connects.
const { typed } = postgres({});
const UNKNOWN = 705;

/** A parameter for the busiest statements. Unlike a plain one, it spares the driver a round trip to ask for its type. */
export function parameter(value: string | number, type = "text"): SQL {
  return sql.fromList([sql.param(typed(value, UNKNOWN)), new StringChunk(`::${type}`)]);
}

const textOf = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));

function element(value: unknown): string {
  if (value === null || value === undefined) return "NULL";
  return `"${textOf(value).replace(/["\\]/g, "\\$&")}"`;
}

const withoutBigint = (value: unknown): unknown => (typeof value === "bigint" ? String(value) : value);

export function arrayText(values: readonly unknown[], type: string): string {
  // Where nothing needs an escape, JSON's spelling of a list is PostgreSQL's too, and far quicker to make.
  const json = JSON.stringify(type === "bigint" || type === "numeric" ? values.map(withoutBigint) : values);
  const isPlain = type !== "jsonb" && !json.includes("\\");
  return `{${isPlain ? json.slice(1, -1) : values.map(element).join(",")}}`;
}

/** A whole list as one parameter, so that a statement's text and its number of parameters do not grow with a batch. */
export function arrayOf(values: readonly unknown[], type: string): SQL {
  return parameter(arrayText(values, type), `${type}[]`);
}

/** Runs a statement that is too busy to be built each time. Its text gives each value its type, as in `$1::int[]`. */
export function executeText<Row>(db: Db, text: string, values: readonly string[]): Promise<Row[]> {
  const params = values.map((value) => typed(value, UNKNOWN));
  return db._.session.prepareQuery({ sql: text, params }, undefined, undefined, false).execute() as Promise<Row[]>;
}

/** One `insert` for one merchant's rows, which must all have the same fields. */
export function insertRows<T extends PgTable>(
  table: T,
  merchant: string,
  rows: readonly Omit<T["$inferInsert"], "merchant">[],
): SQL {
  const first = rows[0] ?? {};
  const names: string[] = [];
  // Flat, since drizzle's cost is by the chunk, and nesting makes five times as many.
  const selected: SQLChunk[] = [];
  const select = (before: string, text: string, after: string) =>
    selected.push(new StringChunk(`, ${before}`), sql.param(typed(text, UNKNOWN)), new StringChunk(after));

  for (const column of Object.values(getTableColumns(table))) {
    if (column.name === "merchant" || !(column.name in first)) continue;
    const values = rows.map((row) => {
      const value = (row as Record<string, unknown>)[column.name];
      return value instanceof Message ? toStored(value) : value;
    });
    const type = column.getSQLType().replace(/ collate .*/, "");
    const [one] = values;
    // Side by side in the select list, since `from unnest(a, b)` would first copy each into a temporary store.
    // What every row has in common travels once. The first column never does, since it gives the number of rows.
    if (!names.length || values.some((value) => value !== one))
      select("unnest(", arrayText(values, type), `::${type}[])`);
    else if (one === null || one === undefined) selected.push(new StringChunk(`, null::${type}`));
    else select("", textOf(one), `::${type}`);
    names.push(`"${column.name}"`);
  }
  return sql`insert into ${table} (merchant, ${sql.raw(names.join(", "))}) select ${parameter(merchant)}${sql.fromList(selected)}`;
}

/** The `set` list of an upsert that overwrites the named columns. */
export function overwrite(names: readonly string[]): SQL {
  return sql.raw(names.map((name) => `"${name}" = excluded."${name}"`).join(", "));
}

/** Runs writes as one statement, and so in one round trip. None sees another's rows, and no two may touch the same row. */
export async function writeTogether(db: Db, writes: readonly SQL[]): Promise<void> {
  if (!writes.length) return;
  const steps = writes.map((write, index) => sql`${sql.raw(`write_${index}`)} as (${write})`);
  await db.execute(sql`with ${sql.join(steps, sql`, `)} select`);
}

const columnLists = new Map<PgTable, Column[]>();

/** A table's row from a hand-written query, as drizzle would have given it. */
export function decodeRow<T extends PgTable>(table: T, row: Record<string, unknown>): T["$inferSelect"] {
  if (!columnLists.has(table)) columnLists.set(table, Object.values(getTableColumns(table)));
  for (const column of columnLists.get(table) ?? []) {
    const value = row[column.name];
    if (value !== null) row[column.name] = column.mapFromDriverValue(value);
  }
  return row;
}
