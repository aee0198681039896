// A payment whose reference is nearly an order's, for the order's very amount, was probably meant for it.

import { sql } from "drizzle-orm";
import { openExceptions } from "../../exceptions/record.ts";
import { type Fact, flowOf } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import { arrayOf, parameter } from "../../platform/db/rows.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { loadOrders } from "../allocation/orders.ts";
import { say } from "../messages.ts";
import { type Located, loadNumbered, resourceKey } from "../resources/load.ts";

/** What an app adds to tell attempts apart, as in `o7-2`. JavaScript and PostgreSQL read it alike. */
const SUFFIX = "[-_./#: ]+[^-_./#: ]+$";
const LAST_PART = new RegExp(SUFFIX);
/** Where the order comes second, it comes within moments. */
const RECENT_JOURNALS = 1000;

/** The references that a payment's may stand for: without its last part, its outer spaces or its case. */
function referencesNear(reference: string): string[] {
  const stems = [reference.trim(), reference.trim().replace(LAST_PART, "")];
  const spellings = new Set(stems.flatMap((stem) => [stem, stem.toLowerCase(), stem.toUpperCase()]));
  return [...spellings].filter((text) => text && text !== reference);
}

/** Money in that counts towards no order. */
export type Unmatched = Located<Fact> & { references: readonly string[] };

async function hasOrders({ tx, merchant }: Books): Promise<boolean> {
  const found = await tx.execute(sql`select from expected_payments where merchant = ${parameter(merchant.id)} limit 1`);
  return found.length > 0;
}

export async function reportNearReferences(books: Books, payments: readonly Unmatched[]): Promise<void> {
  if (!payments.length || !(await hasOrders(books))) return;
  const named = payments.map((payment) => ({ ...payment, near: payment.references.flatMap(referencesNear) }));
  const found = await loadOrders(
    books.tx,
    books.merchant,
    named.flatMap(({ near }) => near),
  );
  const orders = new Map(found.map((order) => [order.reference, order]));
  const exceptions = named.flatMap(({ source, resource, references: [reference], near }) => {
    const order = near
      .map((text) => orders.get(text))
      .find((each) => each?.amount === resource.amount && each.currency === resource.currency);
    if (!order) return [];
    const message = say.reference_near({
      id: resource.id,
      reference,
      order: order.reference,
      amount: moneyOf(order.amount, order.currency),
    });
    return {
      kind: "reference_near" as const,
      subject: resourceKey(source, resource),
      message,
      source,
      about: resource,
    };
  });
  await openExceptions(books, exceptions);
}

/** The same for the payments that came just before these orders did. */
export async function reportEarlierNearReferences(books: Books, orders: readonly string[]): Promise<void> {
  const { tx, merchant } = books;
  const id = parameter(merchant.id);
  const wanted = arrayOf(
    orders.map((reference) => reference.toLowerCase()),
    "text",
  );
  const rows = await tx.execute<{ resource: number; reference: string }>(sql`
    select resource::float8, reference from (
      select resource, ordinal, reference, lower(trim(reference)) as plain from journal_rows
      where merchant = ${id} and number > (select max(number) from journal_rows where merchant = ${id}) - ${parameter(RECENT_JOURNALS, "int")} offset 0
    ) recent
    where ordinal = 1 and (plain = any(${wanted}) or regexp_replace(plain, ${parameter(SUFFIX)}, '') = any(${wanted}))
      and not exists (select from allocations a where a.resource = recent.resource and expected_payment is not null offset 0)`);
  const references = new Map(rows.map(({ resource, reference }) => [resource, [reference]]));
  const found = await loadNumbered(tx, [...references.keys()]);
  await reportNearReferences(
    books,
    found.flatMap(({ source, resource }) =>
      resource.is_posted && flowOf(resource) === "in"
        ? { source, resource, references: references.get(resource.number) ?? [] }
        : [],
    ),
  );
}
