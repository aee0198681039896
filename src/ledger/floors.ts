import { sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import { clearExceptions, openExceptions } from "../exceptions/record.ts";
import type { Books } from "../platform/books/write.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { sha256 } from "../platform/values/json.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { isUnder, normalBalance } from "./chart.ts";
// What Asiento is asked to do may not overdraw an account under `no_overdraft`. What has happened always posts.
import { say } from "./messages.ts";
import type { Posting } from "./movements.ts";

type Named = Pick<Posting, "account" | "currency">;

const nameOf = ({ account, currency }: Named): string => `${account} ${currency}`;

export const hasFloor = ({ no_overdraft }: Merchant, account: string): boolean =>
  no_overdraft.some((prefix) => isUnder(account, prefix));

/** What a posting adds to its account's balance. */
export const effectOf = ({ account, direction, amount }: Posting): bigint =>
  normalBalance(account, direction === "debit" ? amount : 0n, direction === "credit" ? amount : 0n);

async function readFunds(
  { tx, merchant }: Books,
  accounts: readonly Named[],
): Promise<(Named & { balance: bigint; held: bigint })[]> {
  if (!accounts.length) return [];
  const distinct = [...new Map(accounts.map((each) => [nameOf(each), each])).values()];
  const rows = await tx.execute<Named & Record<"debits" | "credits" | "held", string>>(sql`
    select b.* from unnest(${arrayOf(
      distinct.map(({ account }) => account),
      "text",
    )}, ${arrayOf(
      distinct.map(({ currency }) => currency),
      "text",
    )}) as w (account, currency),
      lateral (
        select account, currency, debits, credits, held from balances
        where (merchant, account, currency) = (${parameter(merchant.id)}, w.account, w.currency) limit 1
      ) b`);
  return rows.map(({ account, currency, debits, credits, held }) => ({
    account,
    currency,
    balance: normalBalance(account, BigInt(debits), BigInt(credits)),
    held: BigInt(held),
  }));
}

/** What accounts with a floor have available. It is right for as long as the merchant's lock is held. */
export class Funds {
  private constructor(
    private readonly merchant: Merchant,
    private readonly available: Map<string, bigint>,
  ) {}

  static async load(books: Books, postings: readonly Named[]): Promise<Funds> {
    const funds = await readFunds(
      books,
      postings.filter(({ account }) => hasFloor(books.merchant, account)),
    );
    return new Funds(books.merchant, new Map(funds.map((each) => [nameOf(each), each.balance - each.held])));
  }

  take(postings: readonly Posting[], field: string): Refusal | undefined {
    const why = this.lacks(postings);
    return why && Refusal.field(422, "insufficient_funds", field, why);
  }

  /** Counts the postings against what is left, or says what is lacking and counts nothing. */
  lacks(postings: readonly Posting[]): Message | undefined {
    const effects = new Map<string, Named & { effect: bigint }>();
    for (const posting of postings.filter(({ account }) => hasFloor(this.merchant, account)))
      effects.set(nameOf(posting), {
        ...posting,
        effect: (effects.get(nameOf(posting))?.effect ?? 0n) + effectOf(posting),
      });
    for (const [name, { account, currency, effect }] of effects) {
      const available = this.available.get(name) ?? 0n;
      if (effect >= 0n || available + effect >= 0n) continue;
      return say.insufficient_funds({
        account,
        available: moneyOf(available, currency),
        needed: moneyOf(-effect, currency),
      });
    }
    for (const [name, { effect }] of effects) this.available.set(name, (this.available.get(name) ?? 0n) + effect);
    return undefined;
  }
}

/** An account has an exception for as long as it is below zero. */
async function reportOverdrafts(books: Books, accounts: readonly Named[]): Promise<void> {
  const funds = (await readFunds(books, accounts)).map(({ account, currency, balance }) => ({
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

const touched = new WeakMap<Books, Named[]>();

/** Has these postings' accounts looked at once the transaction has posted all that it will. */
export function watchFloors(books: Books, postings: readonly Named[]): void {
  for (const posting of books.merchant.no_overdraft.length ? postings : []) {
    if (!hasFloor(books.merchant, posting.account)) continue;
    if (!touched.has(books)) {
      touched.set(books, []);
      books.beforeCommit.push(() => reportOverdrafts(books, touched.get(books) ?? []));
    }
    touched.get(books)?.push(posting);
  }
}
