import { and, eq, inArray, sql } from "drizzle-orm";
import { orderOfPayment, refundsUnderWay } from "../ledger/allocation/orders.ts";
import { otherAccountOf } from "../ledger/allocation/rules.ts";
import type { ExpectedPayment } from "../ledger/allocation/schema.ts";
import { isSharedOut, merged, negated, netOf, sharesBetween } from "../ledger/allocation/shares.ts";
import { sharesWithTaxes } from "../ledger/allocation/taxes.ts";
import { unreleasedOf } from "../ledger/allocation/unreleased.ts";
import { effectOf, hasPayoutFloor } from "../ledger/floors.ts";
import { type Posting, postingsOf, type Share } from "../ledger/movements.ts";
import { addingToBalances, NO_CHANGE } from "../ledger/pending.ts";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { writeTogether } from "../platform/db/rows.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { sumOf } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { fact } from "../providers/fields.ts";
import { kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { isCommand, lockCommands } from "./rows.ts";
import { type Command, commands } from "./schema.ts";

type Draft = Pick<
  Command,
  | "id"
  | "source"
  | "provider"
  | "kind"
  | "reference"
  | "body"
  | "amount"
  | "currency"
  | "account"
  | "refund_of"
  | "taxes"
>;

/**
 * What a refund takes from each share of its order, after the earlier refunds that are still on their way. A share on hold
 * cannot be withdrawn anyway, and would be taken from what is available twice.
 */
async function refundShares({ tx, merchant }: Books, { id, refund_of, amount }: Draft): Promise<Share[] | undefined> {
  const order = await orderOfPayment(tx, merchant, refund_of ?? "");
  if (!order || !isSharedOut(order)) return undefined;
  const all = await refundsUnderWay(tx, merchant, [order]);
  const place = all.findIndex((each) => each.id === id);
  const before = netOf(order, order) - sumOf(place < 0 ? all : all.slice(0, place));
  const after = before - (amount ?? 0n);
  const onHoldAt = (net: bigint) =>
    Object.entries(unreleasedOf(order, net)).map(([account, share]) => ({ account, amount: BigInt(share) }));
  return merged([...sharesBetween(order, before, after - before), ...onHoldAt(before), ...negated(onHoldAt(after))]);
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
  const shares =
    (command.refund_of && (await refundShares(books, command))) ||
    sharesWithTaxes(movement, account, command.taxes, [], { source });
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
    ...NO_CHANGE,
    account,
    currency,
    held: sign * BigInt(amount),
  }));
  return writeTogether(books.tx, addingToBalances(books, changes));
}

/** Works a live payout's holds out afresh. */
async function holdAgain(books: Books, command: Command): Promise<void> {
  const holds = storedHolds(await holdsFor(books, command));
  await books.tx
    .update(commands)
    .set({ holds, is_holding: holds.length > 0 })
    .where(isCommand(command));
  await changeHeld(books, command.is_holding ? command.holds : [], -1n);
  await changeHeld(books, holds, 1n);
}

/** Once an order's shares have changed or been released. */
export async function holdRefundsAgain(books: Books, order: ExpectedPayment): Promise<void> {
  const ids = (await refundsUnderWay(books.tx, books.merchant, [order])).map(({ id }) => id);
  for (const command of await lockCommands(books, "id", ids)) await holdAgain(books, command);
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
    for (const command of await books.tx.select().from(commands).where(isUnheld).for("update"))
      await holdAgain(books, command);
  });
}

const adopted = new WeakSet<Merchant>();

/** Runs once in each server, before its first check of a payout's funds. */
export async function adoptHolds(db: Db, merchant: Merchant): Promise<void> {
  if (adopted.has(merchant)) return;
  await holdUnheld(db, merchant);
  adopted.add(merchant);
}
