import { sql } from "drizzle-orm";
import type { NewException } from "../exceptions/record.ts";
import { clearExceptions, openExceptions } from "../exceptions/record.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import { instantAt } from "../platform/values/clock.ts";
import { sha256 } from "../platform/values/json.ts";
import { moneyOf } from "../platform/values/message.ts";
import { END_OF_TIME, NOTHING, rowsOf, sumsOf } from "./as-of.ts";
import { isWithin } from "./chart.ts";
import { effectOf, hasFloor, hasPayoutFloor, readFunds } from "./floors.ts";
import { say } from "./messages.ts";
import type { Posting } from "./movements.ts";
import { UNAPPLIED } from "./movements.ts";

/** A seller's debt is put to a person once her sales have not paid it for this long. */
const DEBT_DAYS = 30;

type Named = Pick<Posting, "account" | "currency">;

const alarmOf = ({ account, currency }: Named) => ({
  kind: "overdrawn" as const,
  subject: `account/${sha256(account).slice(0, 32)}/${currency}`,
});

async function openSubjects({ tx, merchant }: Books): Promise<Set<string>> {
  const open = await tx.execute<{ subject: string }>(
    sql`select subject from exceptions where merchant = ${parameter(merchant.id)} and resolved_at is null and kind = 'overdrawn'`,
  );
  return new Set(open.map(({ subject }) => subject));
}

/** Those of the accounts that take shares of orders, and may be in debt until the next ones come. `no_overdraft` allows no debt. */
async function sellersAmong(db: Db, merchant: Merchant, accounts: readonly Named[]): Promise<Set<string>> {
  const names = accounts.flatMap(({ account }) => (hasFloor(merchant, account) ? [] : account));
  if (!names.length) return new Set();
  const rows = await db.execute<{ account: string }>(sql`
    select wanted.account from unnest(${arrayOf(names, "text")}) as wanted (account),
      lateral (select from order_accounts where merchant = ${parameter(merchant.id)} and account = wanted.account limit 1) found`);
  return new Set(rows.map(({ account }) => account));
}

/** An account has an exception for as long as it is below zero; a seller's, only once her debt is old. */
async function reportOverdrafts(books: Books, postings: readonly Posting[]): Promise<void> {
  const open = await openSubjects(books);
  // Nearly every batch only adds to accounts that were not overdrawn.
  const wanted = postings.filter(
    (posting) => effectOf(posting) < 0n || (open.size && open.has(alarmOf(posting).subject)),
  );
  const funds = await readFunds(books, wanted);
  const below = funds.filter(({ balance }) => balance < 0n);
  const sellers = await sellersAmong(books.tx, books.merchant, below);
  await openExceptions(
    books,
    below.flatMap(({ account, currency, balance }) =>
      sellers.has(account)
        ? []
        : {
            ...alarmOf({ account, currency }),
            message: say.overdrawn({ account, balance: moneyOf(balance, currency) }),
            about: { amount: -balance, currency },
          },
    ),
  );
  await clearExceptions(books, funds.filter(({ balance }) => balance >= 0n).map(alarmOf));
}

/** An exception for each seller who owed something 30 days ago that all she has earned since has not paid. */
export async function findOldDebts(db: Db, merchant: Merchant, now_ms: number): Promise<NewException[]> {
  const own = rowsOf("balances", merchant, sql`${isWithin(sql`account`, "liabilities")} and debits > credits`);
  const moments = [instantAt(now_ms - DEBT_DAYS * 86_400_000), END_OF_TIME];
  const debtors = await inSnapshot(db, (tx) => sumsOf(tx, { own }, moments));
  const sellers = await sellersAmong(db, merchant, debtors);
  return debtors.flatMap(({ account, currency, before: [then = NOTHING, now = NOTHING] }) => {
    if (then.debits <= now.credits || !sellers.has(account) || !hasPayoutFloor(merchant, account)) return [];
    const amount = now.debits - now.credits;
    const message = say.debt_is_old({ account, amount: moneyOf(amount, currency), days: DEBT_DAYS });
    return { ...alarmOf({ account, currency }), message, about: { amount, currency } };
  });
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
