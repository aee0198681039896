// A transfer that bears the id of a command which the database lacks shows that history was lost, as in a restore.

import { sql } from "drizzle-orm";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import type { Located } from "../../ledger/resources/load.ts";
import { type Fact, isOpen, isSettled } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, parameter } from "../../platform/db/rows.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { isCommandId } from "../../providers/command-ids.ts";
import { kindOf } from "../../providers/registry.ts";
import { causeOf } from "../link.ts";
import { say } from "../messages.ts";

/** Those of the payouts whose commands no merchant of this database has. One from before the books' start is no loss. */
export async function withLostCommands<T extends Located<Fact>>(
  db: Db,
  merchant: Merchant,
  payouts: readonly T[],
): Promise<T[]> {
  const ours = payouts.filter((payout) => {
    const { external_id, occurred_at } = payout.resource;
    const cause = isCommandId(external_id) && causeOf(merchant, payout);
    return cause && kindOf(cause).sendsMoney && occurred_at >= (merchant.books_start ?? EPOCH);
  });
  if (!ours.length) return [];
  const found = await db.execute<{ id: string }>(sql`
    select known.id from merchants m, lateral (
      select id from commands where merchant = m.merchant and id = any(${arrayOf(
        ours.map(({ resource }) => resource.external_id),
        "text",
      )}) offset 0) known`);
  const known = new Set<string | null>(found.map(({ id }) => id));
  return ours.filter(({ resource }) => !known.has(resource.external_id));
}

/** Opens an exception for each such payout that is paid or may yet be, and closes that of one which has failed. */
export async function reportLostCommands(books: Books, payouts: readonly Located<Fact>[]): Promise<void> {
  const alarms = (await withLostCommands(books.tx, books.merchant, payouts)).map(({ source, resource }) => ({
    kind: "command_lost" as const,
    subject: `${source}/${resource.id}/${resource.external_id}`,
    message: say.command_lost({
      kind: resource.kind,
      id: resource.id,
      command: resource.external_id,
      amount: moneyOf(resource.amount ?? 0n, resource.currency ?? ""),
    }),
    source,
    about: resource,
  }));
  const hasEnded = ({ about }: (typeof alarms)[number]) => !isSettled(about) && !isOpen(about);
  await openExceptions(
    books,
    alarms.filter((alarm) => !hasEnded(alarm)),
  );
  await clearExceptions(books, alarms.filter(hasEnded));
}

export async function hasLostCommands(db: Db, merchant: Merchant): Promise<boolean> {
  const open = await db.execute(
    sql`select from exceptions where merchant = ${parameter(merchant.id)} and resolved_at is null and kind = 'command_lost' limit 1`,
  );
  return open.length > 0;
}
