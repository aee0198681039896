import { gunzipSync } from "node:zlib";
import { type SQL, sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { inIndexOrder } from "../platform/db/snapshot.ts";
import { parseForm, toForm } from "../platform/values/form.ts";
import { type Instant, toInstant } from "../platform/values/instant.ts";
import { isGzipped, parseJson } from "../platform/values/json.ts";
import { ERASED } from "../platform/values/text.ts";
import type { Place } from "./places.ts";
import type { Row } from "./scrub.ts";

const ROWS_AT_A_TIME = 2000;
const BYTES_AT_A_TIME = 4 * 2 ** 20;

type Stored = Buffer | string[] | string | null;

/** A row of a place, with its personal columns as text. */
export interface PlaceRow {
  place: Place;
  key: string[];
  id: string;
  at: Instant;
  reference: string | null;
  gives: string[];
  takes: string | null;
  is_held: boolean;
  stored: Record<string, Stored>;
  row: Row;
}

function inflated(body: Buffer): Buffer {
  try {
    return isGzipped(body) ? gunzipSync(body, { maxOutputLength: 4 * BYTES_AT_A_TIME }) : body;
  } catch {
    return body;
  }
}

/** Without its zero bytes, a body in UTF-16 shows its digits and letters too. */
const textOf = (value: Stored): string | null =>
  value instanceof Uint8Array
    ? (JSON.stringify(parseForm(value)) ?? inflated(value).toString().replaceAll("\0", ""))
    : Array.isArray(value)
      ? JSON.stringify(value)
      : value;

/** A body that could not be read is replaced whole, so that an erasure never makes an event of it. */
function toStored(text: string | null, before: Stored): SQL {
  if (Array.isArray(before)) return arrayOf(JSON.parse(text ?? "[]"), "text");
  if (!(before instanceof Uint8Array)) return sql`${text}`;
  const form = text?.startsWith("{") && parseForm(before) && toForm(JSON.parse(text));
  return sql`${Buffer.from(form || (text === null || parseJson(before) === undefined ? ERASED : text))}::bytea`;
}

const keyOf = ({ key }: Place): SQL => sql.raw(key.map((column) => `t.${column}`).join(", "));

type Selected = Pick<PlaceRow, "gives" | "takes" | "is_held"> & {
  place_key: string[];
  place_id: string;
  place_at: string;
  place_reference: string | null;
};

async function select(db: Db, place: Place, rows: SQL): Promise<PlaceRow[]> {
  const {
    key,
    columns,
    id,
    time,
    reference = "null",
    gives = "'{}'::text[]",
    takes = "null",
    isHeld = "false",
  } = place;
  const list = `array[${key.map((column) => `t.${column}::text`)}] as place_key, (${id})::text as place_id, ${time} as place_at,
    ${reference} as place_reference, ${gives} as gives, ${takes} as takes, ${isHeld} as is_held, ${columns.join(", ")}`;
  const found = await db.execute<Selected>(sql`select ${sql.raw(list)} from ${rows}`);
  return found.map(({ place_key, place_id, place_at, place_reference, gives, takes, is_held, ...rest }) => {
    const stored = rest as PlaceRow["stored"];
    const row = Object.fromEntries(columns.map((column) => [column, textOf(stored[column] ?? null)]));
    const at = toInstant(place_at);
    return { place, key: place_key, id: place_id, at, reference: place_reference, gives, takes, is_held, stored, row };
  });
}

/** Holds for the rows that fit a pattern or have one of the labels, and for bodies that are no plain text. */
export function mayHold(place: Place, pattern: string, labels: readonly string[]): SQL {
  const fits = (text: string) => sql`${sql.raw(text)} collate "C" ~* ${parameter(pattern)}`;
  const inText = place.isBytes
    ? sql`case when position('\\x00'::bytea in body) > 0 then true
        when substring(body, 1, 1) <> '{' then ${fits("replace(replace(convert_from(body, 'LATIN1'), '+', ' '), '%40', '@')")}
        else ${fits("convert_from(body, 'LATIN1')")} end`
    : fits(`concat_ws(' ', ${place.columns.join(", ")}, ${place.reference ?? "''"})`);
  return place.takes ? sql`(${sql.raw(place.takes)} = any(${arrayOf(labels, "text")}) or ${inText})` : inText;
}

/** A merchant's rows in a place for which `isWanted` holds. No statement looks at many rows, or returns many bytes. */
export async function* pagesOf(db: Db, merchant: Merchant, place: Place, isWanted: SQL): AsyncGenerator<PlaceRow[]> {
  const order = keyOf(place);
  const size = sql.raw(`coalesce(octet_length(t.${place.columns[0]}), 0)`);
  for (let isAfter = sql`true`; ; ) {
    const rest = sql`${sql.identifier(place.table)} t where merchant = ${merchant.id} and ${isAfter}`;
    const { page, end } = await inIndexOrder(db, async (tx) => {
      const [last] = await tx.execute<{ key: string[] }>(sql`
        select ${sql.raw(`array[${place.key.map((column) => `${column}::text`)}]`)} as key
        from (select ${order} from ${rest} order by ${order} offset ${ROWS_AT_A_TIME} limit 1) t`);
      const isBefore = last ? sql`(${order}) <= ${last.key}` : sql`true`;
      const rows = sql`(
        select *, sum(${size}) over (order by ${order}) - ${size} as bytes_before from ${rest} and ${isBefore} and ${isWanted}
        ) t where bytes_before < ${BYTES_AT_A_TIME} order by ${order}`;
      return { page: await select(tx, place, rows), end: last?.key };
    });
    yield page;
    // A page may have been cut short by its size.
    const reached = page.at(-1)?.key ?? end;
    if (!reached) return;
    isAfter = sql`(${order}) > ${reached}`;
  }
}

/** Writes what `change` makes of a row as it stands now. Nothing is written where it gives undefined. */
export async function rewrite(
  { tx, merchant }: Books,
  { place, key }: Pick<PlaceRow, "place" | "key">,
  change: (current: PlaceRow) => Row | undefined,
): Promise<void> {
  const table = sql`${sql.identifier(place.table)} t`;
  const isRow = sql`merchant = ${merchant.id} and (${keyOf(place)}) = ${key}`;
  const [current] = await select(tx, place, sql`${table} where ${isRow} for update`);
  const row = current && change(current);
  if (!row) return;
  const changed = place.columns.filter((column) => row[column] !== current.row[column]);
  const settings = changed.map(
    (column) => sql`${sql.identifier(column)} = ${toStored(row[column] ?? null, current.stored[column] ?? null)}`,
  );
  if (place.hasErasedHash && changed.includes("body"))
    settings.push(sql`erased_hash = sha256(${toStored(row.body ?? null, Buffer.from(current.stored.body as Buffer))})`);
  await tx.execute(sql`update ${table} set ${sql.join(settings, sql`, `)} where ${isRow}`);
}

/** Lets this transaction change the personal columns of rows that are otherwise never changed. */
export async function allowErasing({ tx }: Books): Promise<void> {
  await tx.execute(sql`select set_config('asiento.erasing', 'on', true)`);
}
