import { and, desc, eq, isNotNull, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { wordingOutput } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import { adviceFor, EXCEPTION_KINDS } from "./kinds.ts";
import { exceptions } from "./schema.ts";

export const exceptionView = z
  .object({
    id: z.string(),
    kind: z.enum(EXCEPTION_KINDS),
    state: z.enum(["open", "resolved"]),
    message: wordingOutput.describe("What happened."),
    advice: wordingOutput.describe("What to do."),
    amount: amountOutput.nullable(),
    currency: z.string().nullable(),
    source: z.string().nullable(),
    event_id: z.string().nullable(),
    resource_kind: z.string().nullable(),
    resource_id: z.string().nullable(),
    opened_at: z.string(),
    resolution: z
      .object({ action: z.string().nullable(), note: z.string().nullable(), by: z.string().nullable(), at: z.string() })
      .nullable(),
  })
  .meta({ id: "Exception" });
export type ExceptionView = z.infer<typeof exceptionView>;

export const exceptionsInput = pageInput.extend({
  state: z.enum(["open", "resolved", "all"]).default("open"),
  kind: z.enum(EXCEPTION_KINDS).optional(),
});

async function read(db: Db, merchant: Merchant, where: SQL | undefined, limit: number): Promise<ExceptionView[]> {
  const rows = await db
    .select({
      row: exceptions,
      event_id: eventIdOf("exceptions"),
    })
    .from(exceptions)
    .where(and(eq(exceptions.merchant, merchant.id), where))
    .orderBy(desc(exceptions.id))
    .limit(limit);
  return rows.map(({ row, event_id }) => ({
    id: String(row.id),
    kind: row.kind,
    state: row.resolved_at ? "resolved" : "open",
    message: row.message,
    advice: adviceFor(row.kind),
    amount: row.amount?.toString() ?? null,
    currency: row.currency,
    source: row.source,
    event_id,
    resource_kind: row.resource_kind,
    resource_id: row.resource_id,
    opened_at: row.opened_at,
    resolution: row.resolved_at
      ? { action: row.action, note: row.note, by: row.resolved_by, at: row.resolved_at }
      : null,
  }));
}

export async function listExceptions(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof exceptionsInput>,
): Promise<Page<ExceptionView>> {
  const before = readCursor(input.cursor, z.int());
  const inState = { open: isNull(exceptions.resolved_at), resolved: isNotNull(exceptions.resolved_at), all: undefined };
  const where = and(
    inState[input.state],
    input.kind && eq(exceptions.kind, input.kind),
    before === undefined ? undefined : lt(exceptions.id, before),
  );
  return toPage(await read(db, merchant, where, input.limit + 1), input.limit, ({ id }) => Number(id));
}

export function exceptionsById(db: Db, merchant: Merchant, ids: readonly number[]): Promise<ExceptionView[]> {
  return read(db, merchant, sql`${exceptions.id} = any(${arrayOf(ids, "bigint")})`, ids.length);
}

/** Those of one source's resources or commands. A part's id is unique only within its payment, so that must agree too. */
export function exceptionsAbout(
  db: Db,
  merchant: Merchant,
  source: string,
  about: readonly { id: string; payment_id?: string }[],
): Promise<ExceptionView[]> {
  const isAboutOne = about.map(({ id, payment_id }) =>
    and(eq(exceptions.resource_id, id), payment_id ? eq(exceptions.parent_id, payment_id) : undefined),
  );
  return read(db, merchant, and(or(isNull(exceptions.source), eq(exceptions.source, source)), or(...isAboutOne)), 50);
}

/** Those that one source's events opened. */
export function exceptionsOfEvents(
  db: Db,
  merchant: Merchant,
  source: string,
  event_ids: readonly string[],
): Promise<ExceptionView[]> {
  const seqs = sql`select seq from inbox_events where merchant = ${merchant.id} and source = ${source}
    and event_key = any(array(select event_key_of(id) from unnest(${arrayOf(event_ids, "text")}) as id))`;
  return read(db, merchant, sql`${exceptions.event_seq} = any(array(${seqs}))`, 50);
}

/** The id of the event that a row names in its columns `merchant` and `event_seq`. */
export const eventIdOf = (table: string): SQL<string | null> =>
  sql.raw(
    `(select event_id_of(e.event_key) from inbox_events e where (e.merchant, e.seq) = (${table}.merchant, ${table}.event_seq))`,
  ) as SQL<string | null>;
