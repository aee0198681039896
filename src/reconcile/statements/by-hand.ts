import { randomUUID } from "node:crypto";
import { and, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import { effectOn, journalsByNumber } from "../../ledger/journals.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, insertRows } from "../../platform/db/rows.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import { listInput } from "../../platform/values/list.ts";
import { coded, moneyOf } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { numberInput } from "../../platform/values/text.ts";
import { isDecidedFor } from "./decided.ts";
import { readItems } from "./items.ts";
import { rematch } from "./matching.ts";
import { say } from "./messages.ts";
import { type Item, type Statement, statementItems, statementMatches } from "./schema.ts";
import { readStatementRow, type StatementSummary } from "./view.ts";

const MAX_MEMBERS = 5000;

const rowInput = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const matchInput = z.strictObject({
  rows: listInput(z.array(rowInput).min(1, coded(say.match_needs_both())), MAX_MEMBERS).describe(
    "The lines' rows in the file.",
  ),
  journal_ids: listInput(z.array(numberInput).min(1, coded(say.match_needs_both())), MAX_MEMBERS).describe(
    "Together they must come to the same amount.",
  ),
});
export const unmatchInput = z.strictObject({ row: rowInput });

/** The lines in these rows. One that is booked is its journal's until that is reversed. */
async function linesIn({ tx }: Books, statement: Statement, rows: readonly number[]): Promise<Item[]> {
  const isWanted = and(isNotNull(statementItems.key), sql`"row" = any(${arrayOf(rows, "int")})`);
  const lines = await readItems(tx, statement, isWanted, 0, rows.length);
  const found = new Set(lines.map(({ row }) => row));
  const missing = rows.find((row) => !found.has(row));
  if (missing) throw new Refusal(422, "invalid_field", say.row_not_a_line({ row: missing }));
  const booked = lines.find(({ how }) => how === "booking");
  if (booked)
    throw new Refusal(409, "line_booked", say.row_is_booked({ row: booked.row, number: booked.journal_ids[0] }));
  return lines;
}

async function journalsOf({ tx, merchant }: Books, { account, currency }: Statement, numbers: readonly number[]) {
  const journals = new Map(
    (await journalsByNumber(tx, merchant, numbers)).map((journal) => [Number(journal.id), journal]),
  );
  return numbers.map((number) => {
    const journal = journals.get(number);
    const { debits = 0n, credits = 0n } = journal ? effectOn(journal, account, currency) : {};
    if (!journal || debits === credits)
      throw Refusal.field(422, "invalid_field", "journal_ids", say.journal_not_of_account({ number, account }));
    return {
      member: journal.id,
      day: dayOf(journal.original_at ?? journal.effective_at, merchant.time_zone),
      amount: debits - credits,
    };
  });
}

/** Matches lines with journals of the same total, as a deposit with a day's sales. It holds in any file that has the lines. */
export async function matchByHand(
  db: Db,
  caller: Caller,
  id: number,
  input: z.infer<typeof matchInput>,
): Promise<StatementSummary> {
  const rows = [...new Set(input.rows)];
  const numbers = [...new Set(input.journal_ids)];
  const detail = `rows ${rows.join(", ")} with journals ${numbers.join(", ")}`.slice(0, 1000);
  await writeOnce(db, caller, { action: "statement.match", subject: String(id), detail }, async (books) => {
    const { tx, merchant } = books;
    const statement = await readStatementRow(tx, merchant, id);
    const { account, currency } = statement;
    const lines = (await linesIn(books, statement, rows)).map(({ key, day, amount, row }) => ({
      member: key ?? "",
      day,
      amount: amount ?? 0n,
      row,
    }));
    const journals = await journalsOf(books, statement, numbers);
    const [bank = 0n, posted = 0n] = [lines, journals].map((side) =>
      side.reduce((sum, { amount }) => sum + amount, 0n),
    );
    if (bank !== posted) {
      const totals = {
        lines: moneyOf(bank, currency),
        journals: moneyOf(posted, currency),
        gap: moneyOf(bank - posted, currency),
      };
      throw new Refusal(422, "totals_differ", say.match_totals_differ(totals));
    }
    const match_id = randomUUID();
    const members = [...lines, ...journals].map(({ member, day }) => ({ member, day, account, currency, match_id }));
    const written = await tx.execute<{ member: string }>(sql`
      ${insertRows(statementMatches, merchant.id, members)}
      on conflict on constraint statement_matches_once do update set match_id = excluded.match_id where statement_matches.match_id is null
      returning member`);
    const isWritten = new Set(written.map(({ member }) => member));
    const held = members.find(({ member }) => !isWritten.has(member))?.member;
    if (!held) return {};
    const line = lines.find(({ member }) => member === held);
    throw new Refusal(
      409,
      "matched_already",
      line ? say.row_matched_by_hand({ row: line.row }) : say.journal_matched_by_hand({ number: held }),
    );
  });
  return rematch(db, caller.merchant, id);
}

/** Undoes a line's match, all of it where a person made it. The line then matches nothing by itself. */
export async function unmatch(
  db: Db,
  caller: Caller,
  id: number,
  { row }: z.infer<typeof unmatchInput>,
): Promise<StatementSummary> {
  await writeOnce(
    db,
    caller,
    { action: "statement.unmatch", subject: String(id), detail: `row ${row}` },
    async (books) => {
      const { tx, merchant } = books;
      const statement = await readStatementRow(tx, merchant, id);
      const [{ key, day, kind }] = (await linesIn(books, statement, [row])) as [Item];
      if (kind === "only_in_statement") throw new Refusal(409, "not_matched", say.row_not_matched({ row }));
      const { account, currency } = statement;
      await tx.execute(sql`
      delete from statement_matches where match_id = (select match_id from statement_matches where ${isDecidedFor(merchant, statement)} and member = ${key})`);
      await tx
        .insert(statementMatches)
        .values({ merchant: merchant.id, account, currency, member: key ?? "", day })
        .onConflictDoNothing();
      return {};
    },
  );
  return rematch(db, caller.merchant, id);
}
