import { and, eq, ne, sql } from "drizzle-orm";
import { z } from "zod";
import { correct, correctionView } from "../../ledger/effects.ts";
import { reversalOf } from "../../ledger/manual.ts";
import { postJournals } from "../../ledger/post.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { addDays } from "../../platform/values/calendar.ts";
import { noteInput } from "../../platform/values/text.ts";
import { isDecidedFor } from "./decided.ts";
import { deleteUnused, isOf } from "./items.ts";
import { rematch } from "./matching.ts";
import { type Statement, statements } from "./schema.ts";
import { isStatement, readStatementRow } from "./view.ts";

export const removalInput = z.strictObject({
  note: noteInput,
  reverse_bookings: z.boolean().default(false).describe("Also reverses the journals that were booked from its lines."),
  dry_run: z.boolean().default(false),
});

export const removalView = correctionView.extend({
  id: z.string(),
  bookings: z.int().describe("The journals that were booked from lines that no other statement has."),
  reversed: z.int(),
});
export type RemovalView = z.infer<typeof removalView>;

/** The account's other statements that could have the same lines, or want the same journals. */
function neighboursOf(
  db: Db,
  { merchant, id, account, currency, first_day, last_day, days }: Statement,
): Promise<Statement[]> {
  const isNear = sql`first_day - days <= ${addDays(last_day, days)} and last_day + days >= ${addDays(first_day, -days)}`;
  const isOfAccount = and(
    eq(statements.merchant, merchant),
    eq(statements.account, account),
    eq(statements.currency, currency),
  );
  return db
    .select()
    .from(statements)
    .where(and(isOfAccount, ne(statements.id, id), isNear));
}

/** Removes a statement, with what people decided of the lines that only it has. Uploading its file again brings it back. */
export async function removeStatement(
  db: Db,
  caller: Caller,
  id: number,
  input: z.infer<typeof removalInput>,
): Promise<RemovalView> {
  const { merchant } = caller;
  const { note, reverse_bookings, dry_run } = input;
  let [version, neighbours] = [0, [] as Statement[]];
  const audited = { action: "statement.remove", subject: String(id), detail: note };
  const answer = await correct(db, caller, audited, { dry_run, allow_overdraft: true }, async (books) => {
    const { tx } = books;
    const statement = await readStatementRow(tx, merchant, id);
    [version, neighbours] = [statement.version, await neighboursOf(tx, statement)];
    const ownKeys = sql`
      select key from statement_items where ${isOf(statement)} and key is not null except
      select key from statement_items where merchant = ${merchant.id} and version = any(${arrayOf(
        neighbours.map((each) => each.version),
        "bigint",
      )})`;
    const booked = await tx.execute<{ own_key: string; number: string }>(sql`
      select j.own_key, j.number from (${ownKeys}) line, lateral (
        select * from journal_rows where merchant = ${merchant.id} and own_key = line.key
        union all select * from journal_rows where merchant = ${merchant.id} and own_key > line.key || '~' and own_key < line.key || '~~' offset 0) j
      where j.reverses is null and not exists (select from journal_rows r where (r.merchant, r.reverses) = (j.merchant, j.number)) order by 2`);
    const reversals = (reverse_bookings ? booked : []).map(({ own_key, number }) => reversalOf(own_key, number));
    await postJournals(books, reversals);
    await tx.execute(sql`
      with own as (select member, match_id from statement_matches where ${isDecidedFor(merchant, statement)} and member in (${ownKeys}))
      delete from statement_matches where ${isDecidedFor(merchant, statement)}
        and (member in (select member from own) or match_id in (select match_id from own))`);
    await tx.delete(statements).where(isStatement(merchant, id));
    return { id: String(id), bookings: booked.length, reversed: reversals.length };
  });
  if (dry_run) return answer;
  await deleteUnused(db, merchant.id, version, [version]);
  for (const neighbour of neighbours) await rematch(db, merchant, neighbour.id);
  return answer;
}
