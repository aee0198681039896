import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { bigint, customType } from "drizzle-orm/pg-core";
import { type Instant, toInstant } from "../values/instant.ts";
import { type Message, readMessage, toStored } from "../values/message.ts";
import { parameter } from "./rows.ts";

/** Text that is indexed. Byte order is fast, allows prefix ranges, and survives an upgrade of the system's locales. */
export const key = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

export const instant = customType<{ data: Instant; driverData: string }>({
  dataType: () => "timestamp with time zone",
  fromDriver: toInstant,
});

export const counter = () => bigint({ mode: "number" });

export const minorUnits = () => bigint({ mode: "bigint" });

export const message = customType<{ data: Message; driverData: string }>({
  dataType: () => "text",
  toDriver: toStored,
  fromDriver: readMessage,
});

const hashOf = (text: SQLWrapper | string): SQL => sql`hashtext(${text})`;

/** An index on a text's hash takes a third of the room of one on the text, and serves `hasText`. */
export const byHash = (column: string): SQL => hashOf(sql.raw(column));

export function hasText(column: SQLWrapper, text: SQLWrapper | string): SQL {
  return sql`(${hashOf(column)} = ${hashOf(text)} and ${column} = ${text})`;
}

/** `hasText` among one merchant's rows. The empty text keeps a planner without statistics from reading the merchant's whole index too. */
export function merchantHasText(merchant: string, column: SQLWrapper, text: SQLWrapper | string): SQL {
  return sql`(${hasText(column, text)} and merchant || '' = ${parameter(merchant)})`;
}
