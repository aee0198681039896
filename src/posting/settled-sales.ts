import { sql } from "drizzle-orm";
import type { NewException } from "../exceptions/record.ts";
import { clearExceptions, openExceptions } from "../exceptions/record.ts";
import { storeOwnEvents } from "../inbox/heal.ts";
import { FEES } from "../ledger/movements.ts";
import { loadSettlements } from "../ledger/resources/load.ts";
import { withAccounts } from "../ledger/schema.ts";
import type { Resource } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Source } from "../merchants/merchant.ts";
import { sourceOf } from "../merchants/merchant.ts";
import { saleEvent } from "../merchants/settling.ts";
import { hasText } from "../platform/db/columns.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import { moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import { say } from "./messages.ts";

type Pair = Record<"source" | "id" | "currency" | "gross" | "captured" | "credited", string> & {
  is_fee_twice: boolean;
  is_untold: boolean;
};

/**
 * Holds each sale's row in a settlement report against its captures, whichever came last. Such a row has its payment's
 * id. A person is told where the amounts differ, where both brought a fee, or where no webhook has told of the sale.
 */
export async function checkSettledSales(books: Books, ids: readonly string[]): Promise<void> {
  if (!ids.length) return;
  const rows = await books.tx.execute<Pair>(sql`
    select s.source, s.id, s.currency, s.amount as gross, c.captured, s.state = 'credited' and s.parent_id = s.id and c.captured is null and not exists (
        select from resources other where (other.merchant, other.id, other.source) = (s.merchant, s.id, s.source) and kind not in ('settlement', 'payment') offset 0
      ) as is_untold, c.fee > 0 and exists (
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
      ) c`);
  const untold = rows
    .filter(({ source }) => PROVIDERS[sourceOf(books.merchant, source).provider].webhooks)
    .map(({ source, id, currency, gross, is_untold }) => ({
      kind: "sale_untold" as const,
      subject: `${source}/payment/${id}`,
      message: say.sale_untold({ id, amount: moneyOf(gross, currency) }),
      source,
      about: { kind: "payment", id, amount: BigInt(gross), currency },
      is_sound: !is_untold,
    }));
  const pairs = rows.filter(({ captured }) => captured !== null);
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
  await openOrClear(books, [...exceptions, ...untold]);
}

async function openOrClear(books: Books, all: readonly (NewException & { is_sound: boolean })[]): Promise<void> {
  await openExceptions(
    books,
    all.filter(({ is_sound }) => !is_sound),
  );
  await clearExceptions(
    books,
    all.filter(({ is_sound }) => is_sound),
  );
}

/** A void may come before its sale. Until that has come too, it may as well be of a sale that the books have under another id. */
export function checkVoids(books: Books, changed: readonly { source: string; after: Resource }[]): Promise<void> {
  const voids = changed.filter(
    ({ source, after }) =>
      after.state === "voided" &&
      after.kind === "payment" &&
      PROVIDERS[sourceOf(books.merchant, source).provider].gateway?.voidsOnlySales,
  );
  return openOrClear(
    books,
    voids.map(({ source, after }) => ({
      kind: "needs_review",
      subject: `${source}/void/${after.id}`,
      message: say.void_without_sale({ id: after.id }),
      source,
      about: after,
      is_sound: after.seen_states.includes("captured"),
    })),
  );
}

/** Stores the sale that a report's row tells of as an event, which can be voided like any other. */
export async function postUntoldSale(books: Books, source: Source, id: string): Promise<void> {
  const row = (await loadSettlements(books.tx, books.merchant, [id])).find(
    (each) => each.source === source.name && each.resource.id === id,
  );
  if (!row) throw new Refusal(404, "not_found", say.sale_row_gone({ id }));
  const { amount, currency, occurred_at } = row.resource;
  await storeOwnEvents(books.tx, books.merchant, [
    { source, body: saleEvent(source, { id, amount, currency, occurred_at, reference: id }) },
  ]);
}
