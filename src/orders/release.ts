import { and, eq, lte } from "drizzle-orm";
import { z } from "zod";
import { holdRefundsAgain } from "../commands/holds.ts";
import { progressOf, saveProgress } from "../ledger/allocation/progress.ts";
import type { ExpectedPayment } from "../ledger/allocation/schema.ts";
import { expectedPayments } from "../ledger/allocation/schema.ts";
import type { Release } from "../ledger/allocation/unreleased.ts";
import { accountsOnHold, releaseDates } from "../ledger/allocation/unreleased.ts";
import { MAX_SPLITS } from "../ledger/expected/register.ts";
import type { ExpectedPaymentDetail } from "../ledger/expected/view.ts";
import { findOrder, readExpectedPayment } from "../ledger/expected/view.ts";
import { say } from "../ledger/messages.ts";
import type { Books } from "../merchants/books/write.ts";
import { writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import type { Db } from "../platform/db/database.ts";
import { loggable } from "../platform/db/errors.ts";
import { accountInput } from "../platform/values/account.ts";
import { instantAt } from "../platform/values/clock.ts";
import { listInput } from "../platform/values/list.ts";
import type { Loop } from "../platform/values/loop.ts";
import { startLoop } from "../platform/values/loop.ts";
import { Refusal } from "../platform/values/refusal.ts";

const ORDERS_IN_A_COMMIT = 200;
const LOOK_EVERY_MS = 1000;

export const releaseInput = z.strictObject({
  accounts: listInput(z.array(accountInput).min(1), MAX_SPLITS)
    .optional()
    .describe("By default, all that have a hold."),
  undo: z.boolean().default(false).describe("Puts them on hold again."),
});

/** Releases accounts' shares of an order, or holds them again. One that is so already is left as it is. */
async function decide(
  books: Books,
  order: ExpectedPayment,
  accounts: readonly string[],
  decision: Omit<Release, "account">,
): Promise<void> {
  const onHold = accountsOnHold(order);
  const changing = [...new Set(accounts)].filter((account) => onHold.includes(account) !== decision.is_undo);
  const after = { ...order, releases: [...order.releases, ...changing.map((account) => ({ account, ...decision }))] };
  await books.tx
    .update(expectedPayments)
    .set({ releases: after.releases, release_due_at: releaseDates(after, books.merchant.time_zone)[0]?.at ?? null })
    .where(eq(expectedPayments.id, order.id));
  await saveProgress(books, [progressOf(after)]);
  await holdRefundsAgain(books, order);
}

export function releaseOrder(
  { db, clock }: Services,
  caller: Caller,
  reference: string,
  { accounts, undo }: z.infer<typeof releaseInput>,
): Promise<ExpectedPaymentDetail> {
  const audited = {
    action: `expected_payment.${undo ? "hold" : "release"}`,
    subject: reference,
    detail: accounts?.join(),
  };
  return writeOnce(db, caller, audited, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    const known = order.splits.flatMap(({ account, hold }) => (hold || !undo ? account : []));
    const stray = accounts?.findIndex((account) => !known.includes(account)) ?? -1;
    if (stray >= 0)
      throw Refusal.field(
        422,
        "invalid_field",
        `accounts.${stray}`,
        say.no_such_hold({ account: accounts?.[stray], reference }),
      );
    await decide(books, order, accounts ?? known, { at: instantAt(clock()), by: caller.token, is_undo: undo });
    return readExpectedPayment(tx, merchant, reference);
  });
}

/** Releases every share whose date has come. */
export async function releaseDue({ db, clock }: Services, merchant: Merchant): Promise<void> {
  const now = instantAt(clock());
  const isDue = and(eq(expectedPayments.merchant, merchant.id), lte(expectedPayments.release_due_at, now));
  const due = (from: Db, limit: number) => from.select().from(expectedPayments).where(isDue).limit(limit);
  while ((await due(db, 1)).length)
    await writeBooks(db, merchant, async (books) => {
      for (const order of await due(books.tx, ORDERS_IN_A_COMMIT)) {
        const accounts = releaseDates(order, merchant.time_zone).flatMap(({ account, at }) =>
          at <= now ? account : [],
        );
        await decide(books, order, accounts, { at: now, by: null, is_undo: false });
      }
    });
}

export function startReleasing(services: Services, merchants: readonly Merchant[]): Loop {
  const { db, log, clock } = services;
  return startLoop(async () => {
    try {
      const due = await db
        .selectDistinct({ id: expectedPayments.merchant })
        .from(expectedPayments)
        .where(lte(expectedPayments.release_due_at, instantAt(clock())));
      for (const merchant of merchants)
        if (due.some(({ id }) => id === merchant.id)) await releaseDue(services, merchant);
    } catch (error) {
      log.warn(loggable(error), "releasing shares is paused, and will try again");
    }
    return LOOK_EVERY_MS;
  });
}
