import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import type { Message } from "../../platform/values/message.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { say } from "../messages.ts";

const MAX_TWINS = 20;

/** Names the standing manual journals that move money between the same two accounts, and so may be the same correction. */
export async function findManualTwins(
  db: Db,
  merchant: Merchant,
  moves: readonly { from: string; to: string; currency: string }[],
): Promise<Message[]> {
  if (!moves.length) return [];
  const column = (name: "from" | "to" | "currency") =>
    arrayOf(
      moves.map((move) => move[name]),
      "text",
    );
  const keyOf = (account: SQL) =>
    sql`(select account_key from balances b where (b.merchant, b.account, b.currency) = (${merchant.id}, ${account}, moved.currency))`;
  const rows = await db.execute<Record<"number" | "first" | "second" | "amount" | "currency", string>>(sql`
    select distinct j.number, moved.first, moved.second, arrived.amount, moved.currency
    from unnest(${column("from")}, ${column("to")}, ${column("currency")}) as moved (first, second, currency),
      lateral (select * from posting_rows where account_key = ${keyOf(sql`moved.second`)} offset 0) arrived,
      lateral (select * from journal_rows where (merchant, number) = (arrived.merchant, arrived.journal_number) limit 1) j
    where j.own_key like 'manual/%' and j.reverses is null
      and exists (
        select from posting_rows p where (p.merchant, p.journal_number) = (j.merchant, j.number)
          and p.account_key = ${keyOf(sql`moved.first`)} and p.is_debit <> arrived.is_debit)
      and not exists (select from journal_rows r where (r.merchant, r.reverses) = (j.merchant, j.number))
    order by 1 desc limit ${MAX_TWINS}`);
  return rows.map(({ number, first, second, amount, currency }) =>
    say.manual_twin({ number, first, second, amount: moneyOf(amount, currency) }),
  );
}
