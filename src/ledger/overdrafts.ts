import { sql } from "drizzle-orm";
import { clearExceptions, openExceptions } from "../exceptions/record.ts";
import type { Books } from "../merchants/books/write.ts";
import { parameter } from "../platform/db/rows.ts";
import { sha256 } from "../platform/values/json.ts";
import { moneyOf } from "../platform/values/message.ts";
import { effectOf, hasFloor, hasPayoutFloor, readFunds } from "./floors.ts";
import { say } from "./messages.ts";
import { type Posting, UNAPPLIED } from "./movements.ts";

async function isAnyOverdrawn({ tx, merchant }: Books): Promise<boolean> {
  const open = await tx.execute(
    sql`select from exceptions where merchant = ${parameter(merchant.id)} and resolved_at is null and kind = 'overdrawn' limit 1`,
  );
  return open.length > 0;
}

/** An account has an exception for as long as it is below zero. */
async function reportOverdrafts(books: Books, postings: readonly Posting[]): Promise<void> {
  // Nearly every batch only adds to accounts that were not overdrawn.
  const wanted = (await isAnyOverdrawn(books)) ? postings : postings.filter((posting) => effectOf(posting) < 0n);
  const funds = (await readFunds(books, wanted)).map(({ account, currency, balance }) => ({
    kind: "overdrawn" as const,
    subject: `account/${sha256(account).slice(0, 32)}/${currency}`,
    message: say.overdrawn({ account, balance: moneyOf(balance, currency) }),
    about: { amount: -balance, currency },
  }));
  await openExceptions(
    books,
    funds.filter(({ about }) => about.amount > 0n),
  );
  await clearExceptions(
    books,
    funds.filter(({ about }) => about.amount <= 0n),
  );
}

const touched = new WeakMap<Books, Posting[]>();

/** Has these postings' accounts looked at once the transaction has posted all that it will. */
export function watchFloors(books: Books, postings: readonly Posting[]): void {
  for (const posting of postings) {
    // Unapplied money of either sign is put to a person by its age.
    const floor = posting.account === UNAPPLIED ? hasFloor : hasPayoutFloor;
    if (!floor(books.merchant, posting.account)) continue;
    if (!touched.has(books)) {
      touched.set(books, []);
      books.beforeCommit.push(() => reportOverdrafts(books, touched.get(books) ?? []));
    }
    touched.get(books)?.push(posting);
  }
}
