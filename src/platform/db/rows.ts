import { getTableColumns, type SQL, type SQLChunk, StringChunk, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import postgres from "postgres";
import { Message, toStored } from "../values/message.ts";
import type { Db } from "./database.ts";

// Only for its `typed`: this client never connects.
const { typed } = postgres({});
const BYTEA = 17;
const UNKNOWN = 705;

/** A parameter for the busiest statements. Unlike a plain one, it spares the driver a round trip to ask for its type. */
export function parameter(value: string | number | Uint8Array, type = "text"): SQL {
  return sql.fromList([sql.param(typed(value, type === "bytea" ? BYTEA : UNKNOWN)), new StringChunk(`::${type}`)]);
}

const textOf = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));

function element(value: unknown): string {
  if (value === null || value === undefined) return "NULL";
  return `"${textOf(value).replace(/["\\]/g, "\\$&")}"`;
}

function arrayText(values: readonly unknown[], type: string): string {
  // Where nothing needs an escape, JSON's spelling of a list is PostgreSQL's too, and far quicker to make.
  const json = JSON.stringify(
    type === "bigint" || type === "numeric" ? values.map((value) => value?.toString()) : values,
  );
  const isPlain = type !== "jsonb" && !json.includes("\\");
  return `{${isPlain ? json.slice(1, -1) : values.map(element).join(",")}}`;
}

/** A whole list as one parameter, so that a statement's text and its number of parameters do not grow with a batch. */
export function arrayOf(values: readonly unknown[], type: string): SQL {
  return parameter(arrayText(values, type), `${type}[]`);
}

export type Column = [values: readonly unknown[], type: string];

/** Flat, since drizzle's cost is by the chunk, and nesting makes five times as many. */
function listOf(items: readonly [before: string, text: string | null, after: string][]): SQL {
  return sql.fromList(
    items.flatMap(([before, text, after], index): SQLChunk[] => [
      new StringChunk(index ? `, ${before}` : before),
      ...(text === null ? [] : [sql.param(typed(text, UNKNOWN))]),
      new StringChunk(after),
    ]),
  );
}

export function arrayList(columns: readonly Column[]): SQL {
  return listOf(columns.map(([values, type]) => ["", arrayText(values, type), `::${type}[]`]));
}

/** One `insert` for one merchant's rows, which must all have the same fields. */
export function insertRows<T extends PgTable>(
  table: T,
  merchant: string,
  rows: readonly Omit<T["$inferInsert"], "merchant">[],
): SQL {
  const first = rows[0] ?? {};
  const columns = Object.values(getTableColumns(table)).filter(({ name }) => name !== "merchant" && name in first);
  const selected = columns.map((column, index): [string, string | null, string] => {
    const values = rows.map((row) => {
      const value = (row as Record<string, unknown>)[column.name];
      return value instanceof Message ? toStored(value) : value;
    });
    const type = column.getSQLType().replace(/ collate .*/, "");
    const [one] = values;
    // Side by side in the select list, since `from unnest(a, b)` would first copy each into a temporary store.
    if (!index || values.some((value) => value !== one)) return ["unnest(", arrayText(values, type), `::${type}[])`];
    // What every row has in common travels once. The first column never does, since it gives the number of rows.
    return one === null || one === undefined ? ["null", null, `::${type}`] : ["", textOf(one), `::${type}`];
  });
  const names = sql.raw(columns.map(({ name }) => `"${name}"`).join(", "));
  return sql`insert into ${table} (merchant, ${names}) select ${parameter(merchant)}, ${listOf(selected)}`;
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

/** A table's row from a hand-written query, as drizzle would have given it. */
export function decodeRow<T extends PgTable>(table: T, row: Record<string, unknown>): T["$inferSelect"] {
  for (const column of Object.values(getTableColumns(table))) {
    if (row[column.name] !== null) row[column.name] = column.mapFromDriverValue(row[column.name]);
  }
  return row;
}
