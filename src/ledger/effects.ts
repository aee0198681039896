// A correction can be tried first: it is carried out, what it posted is read, and the transaction is rolled back.

import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { AuditAction, Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import type { Message } from "../platform/values/message.ts";
import { moneyOf } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { noteInput } from "../platform/values/text.ts";
import { normalBalance } from "./chart.ts";
import { hasPayoutFloor, readFunds } from "./floors.ts";
import { say } from "./messages.ts";
import { withAccounts } from "./schema.ts";

const MAX_EFFECTS = 1000;

export const effectsView = z
  .array(
    z.object({
      account: z.string(),
      currency: z.string(),
      change: amountOutput.describe("What is added to its balance."),
      available: amountOutput.describe("What it has afterwards."),
      is_overdrawn: z.boolean().describe("It has a floor, and loses money that was already withdrawn or is held."),
    }),
  )
  .describe(`The first ${MAX_EFFECTS} accounts whose balance changes.`);
export type Effects = z.infer<typeof effectsView>;

export const correctionInput = z.strictObject({
  note: noteInput,
  dry_run: z.boolean().default(false),
  allow_overdraft: z
    .boolean()
    .default(false)
    .describe("Does it even if it takes money that a seller has already withdrawn."),
});
export const correctionView = z.object({ dry_run: z.boolean(), effects: effectsView });
export type CorrectionView = z.infer<typeof correctionView>;

/** Runs `work`, and says what its journals did to each account. */
export async function effectsOf(books: Books, work: () => Promise<unknown>): Promise<Effects> {
  const { tx, merchant } = books;
  const [before] = await tx.execute(
    sql`select coalesce(max(number), 0) as last from journal_rows where merchant = ${merchant.id}`,
  );
  await work();
  const rows = await tx.execute<Record<"account" | "currency" | "net_debits", string>>(sql`
    select account, currency, sum(case when is_debit then amount else -amount end) as net_debits
    from ${withAccounts} where p.merchant = ${merchant.id} and journal_number > ${before?.last}
    group by 1, 2 having sum(case when is_debit then amount else -amount end) <> 0 order by 1, 2 limit ${MAX_EFFECTS}`);
  const funds = new Map(
    (await readFunds(books, rows)).map((each) => [`${each.account} ${each.currency}`, each.available]),
  );
  return rows.map(({ account, currency, net_debits }) => {
    const change = normalBalance(account, BigInt(net_debits), 0n);
    const available = funds.get(`${account} ${currency}`) ?? 0n;
    const is_overdrawn = hasPayoutFloor(merchant, account) && change < 0n && available < 0n;
    return { account, currency, change: `${change}`, available: `${available}`, is_overdrawn };
  });
}

class RollBack<T> extends Error {
  constructor(readonly result: T) {
    super("a dry run");
  }
}

/** Gives what `work` gives, and keeps nothing of what it wrote. */
export function rolledBack<T>(db: Db, merchant: Merchant, work: (books: Books) => Promise<T>): Promise<T> {
  return writeBooks<T>(db, merchant, async (books) => Promise.reject(new RollBack(await work(books)))).catch(
    (error: unknown) => (error instanceof RollBack ? (error.result as T) : Promise.reject(error)),
  );
}

export function describeEffect({ account, currency, change, available, is_overdrawn }: Effects[number]): Message {
  const amount = moneyOf(change.replace("-", ""), currency);
  if (is_overdrawn) return say.account_overdrawn_by({ account, amount, available: moneyOf(available, currency) });
  return change.startsWith("-") ? say.account_falls({ account, amount }) : say.account_rises({ account, amount });
}

/** Carries out a person's correction, or tries it. One that would overdraw an account is refused unless they allow that. */
export function correct<T extends object>(
  db: Db,
  caller: Caller,
  audited: AuditAction,
  { dry_run, allow_overdraft }: Omit<z.infer<typeof correctionInput>, "note">,
  work: (books: Books) => Promise<T>,
): Promise<T & CorrectionView> {
  async function run(books: Books): Promise<T & CorrectionView> {
    let answer: T | undefined;
    const effects = await effectsOf(books, async () => {
      answer = await work(books);
    });
    const overdrawn = effects.find(({ is_overdrawn }) => is_overdrawn);
    if (overdrawn && !dry_run && !allow_overdraft)
      throw Refusal.field(
        422,
        "insufficient_funds",
        "allow_overdraft",
        say.needs_overdraft({ effect: describeEffect(overdrawn) }),
      );
    return { ...(answer as T), dry_run, effects };
  }
  return dry_run ? rolledBack(db, caller.merchant, run) : writeOnce(db, caller, audited, run);
}
