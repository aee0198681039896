import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { isUnder } from "../../ledger/chart.ts";
import { getJournal, type JournalView } from "../../ledger/journals.ts";
import { type reversalInput, reverseJournal } from "../../ledger/manual.ts";
import { type Draft, postJournals } from "../../ledger/post.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import { startOf } from "../../platform/values/calendar.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { noteInput } from "../../platform/values/text.ts";
import { bookingKey, isBooking, lineKeyOf } from "./booking-key.ts";
import { duplicateFinder } from "./duplicates.ts";
import { gatewayDepositFinder } from "./gateway-deposits.ts";
import { isOf, readItems } from "./items.ts";
import { say } from "./messages.ts";
import { type Item, type Statement, statementItems, statements } from "./schema.ts";
import { isStatement, readStatementRow } from "./view.ts";

export const forceInput = z
  .boolean()
  .default(false)
  .describe(
    "Book even what looks like a journal that was posted by hand or from another file, or like a gateway's deposit.",
  );

export const bookingInput = z.strictObject({
  row: z.int32().describe("The line's row in the file."),
  account: accountInput.describe("The other account, such as expenses:taxes:gmf."),
  description: noteInput.optional(),
  force: forceInput,
});

export interface Booking {
  line: Item;
  account: string;
  description?: string | undefined;
}

/** A booking with its journal's key, or with why it must not be made. */
export type CheckedBooking = Booking & ({ key: string; refusal?: undefined } | { refusal: Refusal });

export const isBookable = eq(statementItems.kind, "only_in_statement");

/** How often each line was booked, and how often that was reversed. */
async function earlierBookings({ tx, merchant }: Books, bookings: readonly Booking[]) {
  const rows = await tx.execute<{ key: string; booked: number; reversed: number }>(sql`
    select key, count(*) filter (where reverses is null)::int as booked, count(reverses)::int as reversed
    from unnest(${arrayOf(
      bookings.map(({ line }) => line.key),
      "text",
    )}) as key, lateral (
      select reverses from journal_rows where merchant = ${merchant.id} and own_key in (key, key || '/reversal')
      union all select reverses from journal_rows where merchant = ${merchant.id} and own_key > key || '~' and own_key < key || '~~'
    ) earlier group by key`);
  return new Map(rows.map((row) => [row.key, row]));
}

export async function checkBookings(
  books: Books,
  statement: Statement,
  bookings: readonly Booking[],
  force: boolean,
): Promise<CheckedBooking[]> {
  const earlier = await earlierBookings(books, bookings);
  const findDuplicate = await duplicateFinder(books, statement);
  const gatewayAccountOf = await gatewayDepositFinder(books, statement);
  /** The sales behind a gateway's deposit are in the books already. */
  function refuseAsNewMoney({ line, account }: Booking): Refusal | undefined {
    const own = gatewayAccountOf(line);
    return own && !force && !isUnder(account, "assets")
      ? new Refusal(409, "may_be_posted", say.line_is_gateways({ row: line.row, account: own }))
      : undefined;
  }
  return bookings.map((booking) => {
    const { line, account } = booking;
    const { booked = 0, reversed = 0 } = earlier.get(line.key ?? "") ?? {};
    const refusal = isUnder(account, statement.account)
      ? Refusal.field(422, "invalid_field", "account", say.account_is_statements())
      : booked > reversed
        ? Refusal.field(409, "not_bookable", "row", say.row_not_bookable({ row: line.row }))
        : (findDuplicate(line, account, force) ?? refuseAsNewMoney(booking));
    return refusal ? { ...booking, refusal } : { ...booking, key: bookingKey(line.key ?? "", booked) };
  });
}

function toDraft(
  { merchant }: Books,
  statement: Statement,
  { line, account, description, key }: Booking & { key: string },
): Draft {
  const signed = line.amount ?? 0n;
  const money = { amount: signed < 0n ? -signed : signed, currency: statement.currency };
  const [debited, credited] = signed < 0n ? [account, statement.account] : [statement.account, account];
  return {
    key,
    effective_at: startOf(line.day, merchant.time_zone),
    reference: JSON.parse(line.refs)[0] ?? null,
    description: description ?? line.description ?? `Statement ${statement.id}, row ${line.row}`,
    postings: [
      { account: debited, direction: "debit", ...money },
      { account: credited, direction: "credit", ...money },
    ],
  };
}

/** Posts the lines under consecutive numbers, and gives the first. Each journal's unique key makes that once. */
export async function postBookings(
  books: Books,
  statement: Statement,
  bookings: readonly (Booking & { key: string })[],
): Promise<number> {
  const { tx, merchant } = books;
  const { first } = await postJournals(
    books,
    bookings.map((booking) => toDraft(books, statement, booking)),
  );
  await tx.execute(sql`
    update statement_items set kind = 'matched', how = 'booking', books_amount = amount, journal_ids = jsonb_build_array((${first} + place - 1)::text)
    from unnest(${arrayOf(
      bookings.map(({ line }) => line.position),
      "int",
    )}) with ordinality as booked (own_position, place)
    where ${isOf(statement)} and position = own_position`);
  await tx
    .update(statements)
    .set({
      matched: statement.matched + bookings.length,
      difference_count: statement.difference_count - bookings.length,
    })
    .where(isStatement(merchant, statement.id));
  return first;
}

/** Posts a line that is only in the statement, once, whichever file holds it. */
export function bookLine(
  db: Db,
  caller: Caller,
  id: number,
  input: z.infer<typeof bookingInput>,
): Promise<JournalView> {
  const { row, account, description, force } = input;
  return writeOnce(
    db,
    caller,
    { action: "statement.book", subject: String(id), detail: `row ${row} to ${account}` },
    async (books) => {
      const { tx, merchant } = books;
      const statement = await readStatementRow(tx, merchant, id);
      const [line] = await readItems(tx, statement, and(isBookable, eq(statementItems.row, row)), 0, 1);
      if (!line) throw Refusal.field(409, "not_bookable", "row", say.row_not_bookable({ row }));
      const [booking] = (await checkBookings(books, statement, [{ line, account, description }], force)) as [
        CheckedBooking,
      ];
      if (booking.refusal) throw booking.refusal;
      return getJournal(tx, merchant, await postBookings(books, statement, [booking]));
    },
  );
}

/** Reverses a manual journal. Where it booked a line, that line is only in its statements again, and can be booked anew. */
export function reverseAndReopen(
  db: Db,
  caller: Caller,
  number: number,
  input: z.infer<typeof reversalInput>,
): Promise<JournalView> {
  return reverseJournal(db, caller, number, input, async ({ tx, merchant }, original) => {
    if (!isBooking(original)) return;
    await tx.execute(sql`
      with reopened as (
        update statement_items set kind = 'only_in_statement', how = null, journal_ids = '[]', books_amount = null
        where merchant = ${merchant.id} and how = 'booking' and key = ${lineKeyOf(original)} returning version
      )
      update statements set matched = matched - 1, difference_count = difference_count + 1
      where merchant = ${merchant.id} and version in (table reopened)`);
  });
}
