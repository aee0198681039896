import { getTableColumns, type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";

const SPECIAL = /["\\]/;

function element(value: unknown): string {
  if (value === null || value === undefined) return "NULL";
  if (typeof value === "object") return element(JSON.stringify(value));
  if (typeof value !== "string") return String(value);
  return `"${SPECIAL.test(value) ? value.replace(/["\\]/g, "\\$&") : value}"`;
}

/** A whole list as one parameter, so that a statement's text and its number of parameters do not grow with a batch. */
export function arrayOf(values: readonly unknown[], type: string): SQL {
  return sql`${`{${values.map(element).join(",")}}`}::${sql.raw(type)}[]`;
}

/** `insert into … select from unnest(…)` for one merchant's rows, which must all have the same fields. */
export function insertRows<T extends PgTable>(
  table: T,
  merchant: string,
  rows: readonly Omit<T["$inferInsert"], "merchant">[],
): SQL {
  const first = rows[0] ?? {};
  const columns = Object.values(getTableColumns(table)).filter(({ name }) => name !== "merchant" && name in first);
  const arrays = columns.map((column) =>
    arrayOf(
      rows.map((row) => (row as Record<string, unknown>)[column.name]),
      column.getSQLType().replace(/ collate .*/, ""),
    ),
  );
  const names = sql.raw(columns.map(({ name }) => `"${name}"`).join(", "));
  return sql`insert into ${table} (merchant, ${names}) select ${merchant}, * from unnest(${sql.join(arrays, sql`, `)})`;
}

/** The `set` list of an upsert that overwrites the named columns. */
export function overwrite(names: readonly string[]): SQL {
  return sql.raw(names.map((name) => `"${name}" = excluded."${name}"`).join(", "));
}
