import { and, eq, inArray, sql } from "drizzle-orm";
import { loadOrders } from "../ledger/allocation/orders.ts";
import { otherAccountOf } from "../ledger/allocation/rules.ts";
import { isSharedOut, sharesBetween } from "../ledger/allocation/shares.ts";
import { effectOf, hasPayoutFloor } from "../ledger/floors.ts";
import { type Posting, postingsOf, type Share, signedAmountOf } from "../ledger/movements.ts";
import { addingToBalances } from "../ledger/pending.ts";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { writeTogether } from "../platform/db/rows.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { fact } from "../providers/fields.ts";
import { kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { isCommand } from "./rows.ts";
import { type Command, commands } from "./schema.ts";

type Draft = Pick<
  Command,
  "id" | "source" | "provider" | "kind" | "reference" | "body" | "amount" | "currency" | "account" | "refund_of"
>;

/** What a refund takes from each share of its order, after the order's other refunds that are still on their way. */
async function refundShares({ tx, merchant }: Books, { id, refund_of, amount }: Draft): Promise<Share[] | undefined> {
  const [found] = await tx.execute<{ id: string; underway: string }>(sql`
    select a.expected_payment as id, (
      select coalesce(sum(amount), 0) from commands
      where merchant = r.merchant and refund_of = any(array(
          select paid.id from allocations sibling join resources paid on paid.number = sibling.resource where sibling.expected_payment = a.expected_payment))
        and id <> ${id} and state in ('awaiting_approval', 'queued', 'unknown', 'accepted')) as underway
    from resources r join allocations a on a.resource = r.number
    where r.merchant = ${merchant.id} and r.id = ${refund_of} and a.expected_payment is not null`);
  const [order] = found ? await loadOrders(tx, merchant, [], [Number(found.id)]) : [];
  return found && order && isSharedOut(order)
    ? sharesBetween(order, order.paid - order.refunded - BigInt(found.underway), -(amount ?? 0n))
    : undefined;
}

/** The postings by which a payout will lower accounts that have a floor. */
export async function holdsFor(books: Books, command: Draft): Promise<Posting[]> {
  const { merchant } = books;
  const { id, source, reference, amount, currency } = command;
  const { movementOf, askedBy } = kindOf(command);
  if (!movementOf) return [];
  const known = {
    id,
    external_id: reference,
    occurred_at: EPOCH,
    amount: amount ?? 1n,
    currency: currency ?? "COP",
    account_id: askedBy(command).account_id,
  };
  const movement = fact({ ...movementOf(JSON.parse(command.body)), ...known });
  const account = command.account ?? otherAccountOf(movement, merchant.posting_rules, { source });
  const shares = (command.refund_of && (await refundShares(books, command))) || [
    { account, amount: signedAmountOf(movement) },
  ];
  const holds = postingsOf(source, movement, shares).filter(
    (posting) => hasPayoutFloor(merchant, posting.account) && effectOf(posting) < 0n,
  );
  if (holds[0] && amount === null)
    throw Refusal.field(
      422,
      "insufficient_funds",
      "params.amount",
      say.needed_for_floor({ account: holds[0].account }),
    );
  return holds;
}

export const storedHolds = (holds: readonly Posting[]): Command["holds"] =>
  holds.map((hold) => ({ ...hold, amount: `${hold.amount}` }));

/** Holds the amounts, or with a sign of −1 frees them. */
export function changeHeld(books: Books, holds: Command["holds"], sign: bigint): Promise<void> {
  const changes = holds.map(({ account, currency, amount }) => ({
    account,
    currency,
    pending_in: 0n,
    pending_out: 0n,
    held: sign * BigInt(amount),
  }));
  return writeTogether(books.tx, addingToBalances(books, changes));
}

/** Gives holds to the payouts that were on their way before their accounts had a floor. */
async function holdUnheld(db: Db, merchant: Merchant): Promise<void> {
  const isUnheld = and(
    eq(commands.merchant, merchant.id),
    inArray(commands.state, ["awaiting_approval", "queued", "unknown", "accepted"]),
    sql`holds_reference and amount is not null and holds = '[]'`,
  );
  if (!(await db.$count(commands, isUnheld))) return;
  await writeBooks(db, merchant, async (books) => {
    for (const command of await books.tx.select().from(commands).where(isUnheld).for("update")) {
      const holds = storedHolds(await holdsFor(books, command));
      if (!holds.length) continue;
      await books.tx.update(commands).set({ holds, is_holding: true }).where(isCommand(command));
      await changeHeld(books, holds, 1n);
    }
  });
}

const adopted = new WeakSet<Merchant>();

/** Runs once in each server, before its first check of a payout's funds. */
export async function adoptHolds(db: Db, merchant: Merchant): Promise<void> {
  if (adopted.has(merchant)) return;
  await holdUnheld(db, merchant);
  adopted.add(merchant);
}
