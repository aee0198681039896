import { type AnyColumn, and, desc, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { commands } from "../commands/schema.ts";
import { toCommandView } from "../commands/view.ts";
import { expectedPayments } from "../ledger/allocation/schema.ts";
import { journalsByNumber } from "../ledger/journals.ts";
import { toResourceViews } from "../ledger/resources/find.ts";
import { resources } from "../ledger/resources/schema.ts";
import { journalRows, withAccounts } from "../ledger/schema.ts";
import { compareText } from "../lifecycle/order.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { inIndexOrder } from "../platform/db/snapshot.ts";
import { KINDS, lifecycleOf } from "../providers/registry.ts";
import { journalMatch, type Match, withoutRepeats } from "./match.ts";
import { amountsIn, documentDigitsIn, patternsOf } from "./typed.ts";

/** The rows that one query reads: few enough that the embedded database's one connection is soon free. */
const WINDOW = 20_000;
const MAX_WINDOWS = 10;
export const MAX_MATCHES = 50;

/** For each table, the number below which nothing has been read. 0 once all has. */
export const scanPosition = z.tuple([z.int(), z.int(), z.int(), z.int()]);
type Position = z.infer<typeof scanPosition>;

/** Reads a table from its newest row back, until it has a page of matches or has read its share. */
async function scan(
  db: Db,
  merchant: Merchant,
  number: AnyColumn,
  conditions: (SQL | undefined)[],
  before: number,
): Promise<{ found: SQL; numbers: number[]; next: number }> {
  const own = sql`from ${number.table} where merchant = ${merchant.id}`;
  const numbers: number[] = [];
  let next = before;
  for (let window = 0; next && window < MAX_WINDOWS && numbers.length < MAX_MATCHES; window++) {
    const [row] = await inIndexOrder(db, (tx) =>
      tx.execute<{ matches: number[] | null; last: string; count: number }>(sql`
      select json_agg(place) filter (where is_match) as matches, min(place) as last, count(*)::int as count from (
        select ${number} as place, ${or(...conditions) ?? sql`false`} as is_match ${own} and ${number} < ${next}
        order by ${number} desc limit ${WINDOW}) recent`),
    );
    numbers.push(...(row?.matches ?? []).sort((a, b) => b - a));
    next = row?.count === WINDOW ? Number(row.last) : 0;
  }
  if (numbers.length > MAX_MATCHES) next = (numbers.splice(MAX_MATCHES)[0] ?? 0) + 1;
  return { found: sql`merchant = ${merchant.id} and ${number} = any(${arrayOf(numbers, "bigint")})`, numbers, next };
}

/** The newest sales that a reconciliation found, and whose provider's list gave no reference. */
export async function healedWithoutReference(db: Db, merchant: Merchant): Promise<Match[]> {
  const sales = KINDS.filter((kind) => lifecycleOf(kind).isSale);
  const isHealed = sql`case when external_id is null and reference is null and is_posted and kind = any(${arrayOf(sales, "text")})
    then (select is_from_reconciliation from inbox_events e where (e.merchant, e.seq) = (resources.merchant, resources.first_seq)) end`;
  const { found } = await scan(db, merchant, resources.number, [isHealed], Number.MAX_SAFE_INTEGER);
  const rows = await db.select().from(resources).where(found).orderBy(desc(resources.number));
  return withoutRepeats(await toResourceViews(db, merchant, rows), []);
}

/** Finds by part of a reference, by an amount, or by a person. No index serves those, so a page covers only so many rows. */
export async function scanFor(
  db: Db,
  { merchant, personal_data }: Token,
  text: string,
  position?: Position,
): Promise<{ matches: Match[]; next: Position | undefined }> {
  const words = patternsOf(text);
  const has = (...columns: AnyColumn[]) =>
    words.length ? or(...columns.map((column) => sql`${column} ~ all(${arrayOf(words, "text")})`)) : undefined;
  const digits = documentDigitsIn(text);
  const isPerson = ({
    counterparty_name,
    counterparty_document,
  }: Record<"counterparty_name" | "counterparty_document", AnyColumn>) => {
    if (!personal_data) return undefined;
    return digits
      ? sql`split_part(translate(${counterparty_document}, '. ', ''), '-', 1) = ${digits}`
      : has(counterparty_name);
  };
  const used = await db.execute<{ currency: string }>(
    sql`select currency from parent_balances where merchant = ${merchant.id} and account = 'assets' union select 'COP'`,
  );
  const moneys = used.flatMap(({ currency }) =>
    amountsIn(text, currency).map((amount) => sql`(${String(amount)}::bigint, ${currency})`),
  );
  const isAmount = moneys.length ? sql`(amount, currency) in (${sql.join(moneys, sql`, `)})` : undefined;
  const hasAmount =
    isAmount &&
    sql`exists (
    select from ${withAccounts} where (p.merchant, p.journal_number) = (journal_rows.merchant, journal_rows.number) and ${isAmount} offset 0)`;
  const isShown = personal_data ? undefined : sql`coalesce(own_key, '') not like 'statement:%'`;
  const inJournal = or(
    words.length ? and(has(journalRows.reference), isShown) : undefined,
    isPerson(journalRows),
    hasAmount,
  );

  const start = Number.MAX_SAFE_INTEGER;
  const [a, b, c, d] = position ?? [start, start, start, start];
  const paid = await scan(
    db,
    merchant,
    resources.number,
    [has(resources.external_id, resources.reference), isPerson(resources), isAmount],
    a,
  );
  const sent = await scan(db, merchant, commands.seq, [has(commands.reference), isPerson(commands), isAmount], b);
  const ordered = await scan(db, merchant, expectedPayments.id, [has(expectedPayments.reference), isAmount], c);
  const manual = await scan(db, merchant, journalRows.number, [inJournal && sql`resource is null and ${inJournal}`], d);

  const matches = [
    ...withoutRepeats(
      await toResourceViews(db, merchant, await db.select().from(resources).where(paid.found)),
      (await db.select().from(commands).where(sent.found)).map(toCommandView),
      await db.select().from(expectedPayments).where(ordered.found),
    ),
    ...(await journalsByNumber(db, merchant, manual.numbers)).map(journalMatch),
  ];
  const next: Position = [paid.next, sent.next, ordered.next, manual.next];
  return { matches: matches.sort((x, y) => compareText(y.at, x.at)), next: next.some(Boolean) ? next : undefined };
}
