// What Asiento is asked to do may not overdraw an account that has a floor. What has happened always posts.

import { sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { lesserOf } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { futureOf } from "./as-of.ts";
import { isUnder, normalBalance } from "./chart.ts";
import { say } from "./messages.ts";
import type { Posting } from "./movements.ts";

type Named = Pick<Posting, "account" | "currency">;
type HasFloor = (merchant: Merchant, account: string) => boolean;

const nameOf = ({ account, currency }: Named): string => `${account} ${currency}`;

/** No request of any kind may overdraw it. */
export const hasFloor: HasFloor = ({ no_overdraft }, account) =>
  no_overdraft.some((prefix) => isUnder(account, prefix));

/** No payout may overdraw it: money leaves only against what is owed. */
export const hasPayoutFloor: HasFloor = (merchant, account) =>
  hasFloor(merchant, account) ||
  (isUnder(account, "liabilities") && !merchant.may_overdraw.some((prefix) => isUnder(account, prefix)));

/** What a posting adds to its account's balance. */
export const effectOf = ({ account, direction, amount }: Posting): bigint =>
  normalBalance(account, direction === "debit" ? amount : 0n, direction === "credit" ? amount : 0n);

/** Journals with a later date can lower what is available today, and never raise it. */
export const availableOf = (balance: bigint, eventualBalance: bigint, held: bigint): bigint =>
  lesserOf(balance, eventualBalance) - held;

/** Leaves out an account that the books do not have. */
export async function readFunds(
  { tx, merchant }: Books,
  accounts: readonly Named[],
): Promise<(Named & { balance: bigint; available: bigint })[]> {
  if (!accounts.length) return [];
  const distinct = [...new Map(accounts.map((each) => [nameOf(each), each])).values()];
  const column = (name: keyof Named) =>
    arrayOf(
      distinct.map((each) => each[name]),
      "text",
    );
  const rows = await tx.execute<Named & Record<"net_debits" | "later_debits" | "held", string>>(sql`
    select b.* from unnest(${column("account")}, ${column("currency")}) as w (account, currency), lateral (
      select account, currency, debits - credits as net_debits, held + unreleased as held, (
        select coalesce(sum(case when is_debit then amount else -amount end), 0) from posting_rows p
        where p.account_key = balances.account_key and effective_at >= (select ${futureOf(merchant)})) as later_debits
      from balances where (merchant, account, currency) = (${parameter(merchant.id)}, w.account, w.currency) limit 1
    ) b`);
  return rows.map(({ account, currency, net_debits, later_debits, held }) => {
    const balance = normalBalance(account, BigInt(net_debits), BigInt(later_debits));
    const eventualBalance = normalBalance(account, BigInt(net_debits), 0n);
    return { account, currency, balance, available: availableOf(balance, eventualBalance, BigInt(held)) };
  });
}

/** What accounts with a floor have available. It is right for as long as the merchant's lock is held. */
export class Funds {
  private constructor(
    private readonly isGuarded: (account: string) => boolean,
    private readonly available: Map<string, bigint>,
  ) {}

  static async load(books: Books, postings: readonly Named[], floor: HasFloor = hasFloor): Promise<Funds> {
    const isGuarded = (account: string) => floor(books.merchant, account);
    const funds = await readFunds(
      books,
      postings.filter(({ account }) => isGuarded(account)),
    );
    return new Funds(isGuarded, new Map(funds.map((each) => [nameOf(each), each.available])));
  }

  take(postings: readonly Posting[], field: string): Refusal | undefined {
    const why = this.lacks(postings);
    return why && Refusal.field(422, "insufficient_funds", field, why);
  }

  /** Counts the postings against what is left, or says what is lacking and counts nothing. */
  lacks(postings: readonly Posting[]): Message | undefined {
    const effects = new Map<string, Named & { effect: bigint }>();
    for (const posting of postings.filter(({ account }) => this.isGuarded(account)))
      effects.set(nameOf(posting), {
        ...posting,
        effect: (effects.get(nameOf(posting))?.effect ?? 0n) + effectOf(posting),
      });
    for (const [name, { account, currency, effect }] of effects) {
      const available = this.available.get(name);
      if (effect >= 0n || (available ?? 0n) + effect >= 0n) continue;
      const needed = moneyOf(-effect, currency);
      return available === undefined
        ? say.account_has_nothing({ account, needed })
        : say.insufficient_funds({ account, available: moneyOf(available, currency), needed });
    }
    this.count(postings);
    return undefined;
  }

  /** Counts the postings, whatever that leaves. */
  count(postings: readonly Posting[]): void {
    for (const posting of postings)
      this.available.set(nameOf(posting), (this.available.get(nameOf(posting)) ?? 0n) + effectOf(posting));
  }
}
