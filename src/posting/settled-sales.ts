import { sql } from "drizzle-orm";
import { clearExceptions, openExceptions } from "../exceptions/record.ts";
import { FEES } from "../ledger/movements.ts";
import { withAccounts } from "../ledger/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import { hasText } from "../platform/db/columns.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { moneyOf } from "../platform/values/message.ts";
import { say } from "./messages.ts";

type Pair = Record<"source" | "id" | "currency" | "gross" | "captured" | "credited", string> & {
  is_fee_twice: boolean;
};

/**
 * Holds each sale's row in a settlement report against its captures, whichever came last. Such a row has its payment's
 * id. A person is told where the amounts differ, or where both brought a fee.
 */
export async function checkSettledSales(books: Books, ids: readonly string[]): Promise<void> {
  if (!ids.length) return;
  const pairs = await books.tx.execute<Pair>(sql`
    select s.source, s.id, s.currency, s.amount as gross, c.captured, c.fee > 0 and exists (
        select from journal_rows j, ${withAccounts}
        where j.resource = s.number and (p.merchant, p.journal_number) = (j.merchant, j.number) and a.account = ${FEES} offset 0
      ) as is_fee_twice, (
      select sum(amount) from (select * from resources where ${hasText(sql`parent_id`, sql`s.id`)} offset 0) rows
      where (merchant, source, kind, state) = (s.merchant, s.source, 'settlement', 'credited') and not is_voided
    ) as credited
    from unnest(${arrayOf(ids, "text")}) as wanted (id),
      lateral (select * from resources where merchant = ${parameter(books.merchant.id)} and id = wanted.id and kind = 'settlement' and not is_voided offset 0) s,
      lateral (
        select sum(amount) as captured, sum(fee) as fee from (select * from resources where ${hasText(sql`parent_id`, sql`s.id`)} offset 0) parts
        where (merchant, source, kind, currency) = (s.merchant, s.source, 'capture', s.currency) and not is_voided
      ) c
    where c.captured is not null`);
  const exceptions = pairs.map(({ source, id, currency, gross, captured, credited, is_fee_twice }) => ({
    kind: "needs_review" as const,
    subject: `${source}/settled_sale/${id}`,
    message: is_fee_twice
      ? say.fee_posted_twice({ id })
      : say.settled_for_other_amount({
          id,
          captured: moneyOf(BigInt(captured), currency),
          gross: moneyOf(BigInt(gross), currency),
        }),
    source,
    about: { kind: "payment", id, amount: BigInt(gross), currency },
    // A sale's shipping may have a row of its own.
    is_sound: !is_fee_twice && (gross === captured || credited === captured),
  }));
  await openExceptions(
    books,
    exceptions.filter(({ is_sound }) => !is_sound),
  );
  await clearExceptions(
    books,
    exceptions.filter(({ is_sound }) => is_sound),
  );
}
