import { sql } from "drizzle-orm";
import { z } from "zod";
import { accountInput, isUnder, isWithin } from "../../ledger/chart.ts";
import { getJournal, type JournalView } from "../../ledger/journals.ts";
import { postJournals } from "../../ledger/post.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Books } from "../../platform/books/write.ts";
import type { Db } from "../../platform/db/database.ts";
import { violates } from "../../platform/db/errors.ts";
import type { Caller } from "../../platform/requests/audit.ts";
import { writeOnce } from "../../platform/requests/write-once.ts";
import { addDays, startOf } from "../../platform/values/calendar.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { noteInput } from "../../platform/values/text.ts";
import { say } from "./messages.ts";
import { statements } from "./schema.ts";
import { isStatement, readStatementRow, type StatementDifference, type StatementRow } from "./view.ts";

export const bookingInput = z.strictObject({
  row: z.int().describe("The line's row in the file."),
  account: accountInput.describe("The other account, such as expenses:taxes:gmf."),
  description: noteInput.optional(),
});

/** The line was unmatched when the file was uploaded. Its webhook, or a person's journal, may have come since. */
async function refuseIfPostedSince(
  { tx, merchant }: Books,
  statement: StatementRow,
  date: string,
  amount: bigint,
): Promise<void> {
  const [from, to] = [addDays(date, -statement.days), addDays(date, statement.days + 1)].map((day) =>
    startOf(day, merchant.time_zone),
  );
  const [since] = await tx.execute<{ number: string }>(sql`
    select j.number from ${withAccounts}, lateral (select * from journal_rows where (merchant, number) = (p.merchant, p.journal_number) limit 1) j
    where p.merchant = ${merchant.id} and p.journal_number > ${statement.through_number} and ${isWithin(sql`a.account`, statement.account)}
      and a.currency = ${statement.currency} and case when is_debit then amount else -amount end = ${String(amount)}
      and coalesce(j.original_at, j.effective_at) >= ${from} and coalesce(j.original_at, j.effective_at) < ${to}
      and coalesce(j.own_key, '') <> all(array(select json_array_elements_text(${statement.booked}::json)))
    limit 1`);
  if (since) throw new Refusal(409, "statement_outdated", say.statement_outdated({ number: since.number }));
}

/** Posts a line that is only in the statement. The journal's unique key makes that once, whichever file holds the line. */
export function bookLine(
  db: Db,
  caller: Caller,
  id: number,
  input: z.infer<typeof bookingInput>,
): Promise<JournalView> {
  return writeOnce(
    db,
    caller,
    { action: "statement.book", subject: String(id), detail: `row ${input.row} to ${input.account}` },
    async (books) => {
      const { tx, merchant } = books;
      const statement = await readStatementRow(tx, merchant, id);
      const differences: StatementDifference[] = JSON.parse(statement.differences);
      const line = differences.find(({ kind, row }) => kind === "only_in_statement" && row === input.row);
      if (!line?.booking_key) throw Refusal.field(409, "not_bookable", "row", say.row_not_bookable({ row: input.row }));
      if (isUnder(input.account, statement.account))
        throw Refusal.field(422, "invalid_field", "account", say.account_is_statements());

      const signed = BigInt(line.statement_amount ?? 0);
      await refuseIfPostedSince(books, statement, line.date, signed);
      const money = { amount: signed < 0n ? -signed : signed, currency: statement.currency };
      const [debited, credited] = signed < 0n ? [input.account, statement.account] : [statement.account, input.account];
      const draft = {
        key: line.booking_key,
        effective_at: startOf(line.date, merchant.time_zone),
        reference: line.reference,
        description: input.description ?? line.description ?? `Statement ${id}, row ${input.row}`,
        postings: [
          { account: debited, direction: "debit" as const, ...money },
          { account: credited, direction: "credit" as const, ...money },
        ],
      };
      const number = await postJournals(books, [draft]).catch((error: unknown) => {
        throw violates(error, "journals_once_per_key")
          ? Refusal.field(409, "not_bookable", "row", say.row_booked_before({ row: input.row }))
          : error;
      });
      await tx
        .update(statements)
        .set({
          differences: JSON.stringify(differences.filter((each) => each !== line)),
          matches: JSON.stringify([...JSON.parse(statement.matches), [line.date, String(number)]]),
          booked: JSON.stringify([...JSON.parse(statement.booked), line.booking_key]),
          matched: statement.matched + 1,
          difference_count: statement.difference_count - 1,
        })
        .where(isStatement(merchant, id));
      return getJournal(tx, merchant, number);
    },
  );
}
