// A statement is matched when it is uploaded. A journal that it matched may be reversed afterwards.

import { and, desc, eq, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { isWithin } from "../../ledger/chart.ts";
import { isAround } from "../../ledger/closing.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { addDays, endOf, startOf } from "../../platform/values/calendar.ts";
import { isDecidedFor } from "./decided.ts";
import { rematch } from "./matching.ts";
import { type Statement, statements } from "./schema.ts";
import { readStatementRow, type StatementSummary, toSummary } from "./view.ts";

/** The journals of a statement's account and days that were reversed, within its reach, since it was last matched. */
async function reversedSince(db: Db, merchant: Merchant, statement: Statement): Promise<string[]> {
  const { account, currency, first_day, last_day, days, through_number } = statement;
  const from = startOf(addDays(first_day, -days), merchant.time_zone);
  const to = endOf(addDays(last_day, days), merchant.time_zone);
  const rows = await inSnapshot(db, (tx) =>
    tx.execute<{ reverses: string }>(sql`
      select distinct j.reverses::text from balances b,
        lateral (select * from posting_rows where account_key = b.account_key and ${isAround(merchant, from, to)} and journal_number > ${through_number} offset 0) p,
        lateral (select * from journal_rows where (merchant, number) = (b.merchant, p.journal_number) limit 1) j
      where b.merchant = ${merchant.id} and b.currency = ${currency} and ${isWithin(sql`b.account`, account)}
        and j.reverses <= ${through_number} and coalesce(j.original_at, j.effective_at) < ${to}
        -- Reversing a booking frees its line at once.
        and coalesce(j.own_key, '') not like 'statement:%'`),
  );
  return rows.map(({ reverses }) => reverses);
}

/** Matches a statement again if one of its journals was reversed. A match that a person made with that journal is undone. */
export async function followReversals(db: Db, merchant: Merchant, id: number): Promise<Statement> {
  const statement = await readStatementRow(db, merchant, id);
  const reversed = await reversedSince(db, merchant, statement);
  if (!reversed.length) return statement;
  await writeBooks(db, merchant, ({ tx }) =>
    tx.execute(sql`
      delete from statement_matches where match_id = any(array(
        select match_id from statement_matches where ${isDecidedFor(merchant, statement)} and member = any(${arrayOf(reversed, "text")})))`),
  );
  await rematch(db, merchant, id);
  return readStatementRow(db, merchant, id);
}

/** Newest first. */
export async function listBankStatements(
  db: Db,
  merchant: Merchant,
  input: PageInput,
): Promise<Page<StatementSummary>> {
  const before = readCursor(input.cursor, z.int());
  const where = and(eq(statements.merchant, merchant.id), before === undefined ? undefined : lt(statements.id, before));
  const rows = await db
    .select({ id: statements.id })
    .from(statements)
    .where(where)
    .orderBy(desc(statements.id))
    .limit(input.limit + 1);
  const page = toPage(rows, input.limit, ({ id }) => id);
  const data: StatementSummary[] = [];
  for (const { id } of page.data) data.push(toSummary(await followReversals(db, merchant, id)));
  return { ...page, data };
}
