import { and, desc, eq, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { z } from "zod";
import { isOrIsPartOf } from "../../inbox/events.ts";
import { shownState, summaryOf } from "../../lifecycle/payment.ts";
import { isInOpeningBalance, isWaiting, type Resource } from "../../lifecycle/resource.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { merchantHasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { coded } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { searchInput } from "../../platform/values/text.ts";
import { KINDS } from "../../providers/registry.ts";
import { addReportedRefunds } from "../allocation/report-rows.ts";
import { cashAccount } from "../chart.ts";
import { say } from "../messages.ts";
import { completeTotals, toLocated } from "./load.ts";
import { resources } from "./schema.ts";

const text = z.string().nullable();

export const resourceView = z
  .object({
    source: z.string(),
    kind: z.enum(KINDS),
    id: z.string(),
    parent_id: text,
    state: z.string(),
    occurred_at: z.string().describe("The provider's time for the state."),
    amount: amountOutput.nullable(),
    fee: amountOutput,
    currency: text,
    account: z.string(),
    external_id: text,
    reference: text,
    counterparty_name: text,
    counterparty_document: text,
    posting: z
      .enum(["posted", "waiting", "opening_balance", "rejected", "repeated", "voided", "none"])
      .describe(
        "Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.",
      ),
    captured: amountOutput.optional().describe("Payments only."),
    refunded: amountOutput.optional().describe("Payments only."),
  })
  .meta({ id: "Resource" });
export type ResourceView = z.infer<typeof resourceView>;

function postingOf(resource: Resource): ResourceView["posting"] {
  if (resource.is_posted) return "posted";
  if (resource.is_voided) return "voided";
  if (resource.is_rejected) return "rejected";
  if (resource.repeats) return "repeated";
  if (isInOpeningBalance(resource)) return "opening_balance";
  return isWaiting(resource) ? "waiting" : "none";
}

export function toResourceView(source: string, resource: Resource): ResourceView {
  const {
    kind,
    id,
    parent_id,
    occurred_at,
    currency,
    external_id,
    reference,
    counterparty_name,
    counterparty_document,
  } = resource;
  const view = {
    source,
    kind,
    id,
    parent_id,
    state: shownState(resource),
    occurred_at,
    amount: resource.amount?.toString() ?? null,
    fee: String(resource.fee),
    currency,
    account: cashAccount(source, resource.account_id),
    external_id,
    reference,
    counterparty_name,
    counterparty_document,
    posting: postingOf(resource),
  };
  if (kind !== "payment") return view;
  const totals = summaryOf(resource);
  const captured = String(totals.captured);
  const refunded = String(totals.refunded);
  return {
    ...view,

    currency: totals.currency,
    amount: totals.captured ? captured : view.amount,
    captured,
    refunded,
  };
}

export const resourcesInput = pageInput
  .extend({
    reference: searchInput.optional().describe("Your own external_id, entity_id or reference."),
    search: searchInput.optional().describe("The same, or the provider's id of a resource or its parent."),
  })
  .refine(
    ({ reference, search }) => (reference === undefined) !== (search === undefined),
    coded(say.reference_or_search()),
  );

/** Newest first. */
export async function findResources(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof resourcesInput>,
): Promise<Page<ResourceView>> {
  const text = input.reference ?? input.search ?? "";
  const has = (column: SQLWrapper) => merchantHasText(merchant.id, column, text);
  const hasId = and(eq(resources.merchant, merchant.id), eq(resources.id, text));
  const conditions = [
    has(resources.external_id),
    has(resources.reference),
    ...(input.search ? [hasId, has(resources.parent_id)] : []),
  ];
  const last = readCursor(input.cursor, z.tuple([z.int(), z.enum(KINDS)]));
  const beyond: SQL | undefined = last && sql`(${resources.first_seq}, ${resources.kind}) < (${last[0]}, ${last[1]})`;
  // A query for each index, since a reference may be shared by very many resources.
  const matches = await Promise.all(
    conditions.map((condition) =>
      db
        .select()
        .from(resources)
        .where(and(condition, beyond))
        .orderBy(desc(resources.first_seq), desc(resources.kind))
        .limit(input.limit + 1),
    ),
  );
  const rows = [...new Map(matches.flat().map((row) => [row.number, row])).values()];
  rows.sort((a, b) => b.first_seq - a.first_seq || (a.kind < b.kind ? 1 : -1));
  const page = toPage(rows, input.limit, ({ first_seq, kind }) => [first_seq, kind]);
  return { ...page, data: await toResourceViews(db, merchant, page.data) };
}

export async function toResourceViews(
  db: Db,
  merchant: Merchant,
  rows: readonly (typeof resources.$inferSelect)[],
): Promise<ResourceView[]> {
  const located = rows.map(toLocated);
  await completeTotals(db, merchant, located);
  await addReportedRefunds(db, merchant, located);
  return located.map(({ source, resource }) => toResourceView(source, resource));
}

/** The numbers of every resource with this id, and of the captures and refunds of a payment with it. */
export async function resourceNumbersOf(db: Db, merchant: Merchant, id: string): Promise<number[]> {
  const rows = await db
    .select({ number: resources.number })
    .from(resources)
    .where(and(isOrIsPartOf(merchant, id), or(eq(resources.id, id), eq(resources.scope, id))));
  return rows.map(({ number }) => number);
}
