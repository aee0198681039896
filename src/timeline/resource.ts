import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { among, eventView, isOfSource, readEvents } from "../inbox/events.ts";
import { inboxEvents } from "../inbox/schema.ts";
import { addReportedRefunds } from "../ledger/allocation/report-rows.ts";
import { journalsOfResources, journalView } from "../ledger/journals.ts";
import { decisionsAbout, decisionView } from "../ledger/resources/decisions.ts";
import { type ResourceView, resourceView, toResourceView } from "../ledger/resources/find.ts";
import { completeTotals, loadParts, loadSettlements, toLocated } from "../ledger/resources/load.ts";
import { resources } from "../ledger/resources/schema.ts";
import { isPartOfPayment } from "../lifecycle/tables.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

const MAX_HISTORY = 1000;

export const resourceDetailView = resourceView.extend({
  parts: z.array(resourceView).describe(`A payment's first ${MAX_HISTORY} captures, refunds and disputes.`),
  history: z.array(eventView).describe(`Its last ${MAX_HISTORY} events in order of arrival, refused ones too.`),
  journals: z.array(journalView),
  decisions: z.array(decisionView).describe("The voidings, moves, applications and amendments that bore on it."),
});
export type ResourceDetail = z.infer<typeof resourceDetailView>;

export interface ResourceAddress {
  source: string;
  kind: string;
  id: string;
  /** Needed only when captures or refunds of several payments share the id. */
  payment_id?: string | undefined;
}

/** Where a resource's story is told: a capture's or a refund's is its payment's. */
export function addressOf({
  source,
  kind,
  id,
  parent_id,
}: Pick<ResourceView, "source" | "kind" | "id" | "parent_id">): ResourceAddress {
  return parent_id && isPartOfPayment(kind) ? { source, kind: "payment", id: parent_id } : { source, kind, id };
}

export async function getResource(db: Db, merchant: Merchant, address: ResourceAddress): Promise<ResourceDetail> {
  const { source, kind, id, payment_id } = address;
  const [row, namesake] = await db
    .select()
    .from(resources)
    .where(
      and(
        eq(resources.merchant, merchant.id),
        eq(resources.id, id),
        eq(resources.source, source),
        eq(resources.kind, kind),
        payment_id ? eq(resources.scope, payment_id) : undefined,
      ),
    )
    .limit(2);
  if (!row) throw new Refusal(404, "not_found", say.resource_not_found({ source, kind, id }));
  if (namesake) throw new Refusal(409, "ambiguous_id", say.id_ambiguous({ kind, id }), "#/payment_id");

  const { resource } = toLocated(row);
  await completeTotals(db, merchant, [{ source, resource }]);
  await addReportedRefunds(db, merchant, [{ source, resource }]);
  const parts = (await loadParts(db, merchant, kind === "payment" ? [id] : []))
    .flatMap((part) => (part.source === source ? part.resource : []))
    .sort((a, b) => a.first_seq - b.first_seq);
  const settlements = await loadSettlements(db, merchant, [id, ...parts.map((part) => part.id)]);
  const numbers = [
    resource,
    ...parts,
    ...settlements.flatMap((each) => (each.source === source ? each.resource : [])),
  ].map(({ number }) => number);
  const where = and(
    eq(inboxEvents.merchant, merchant.id),
    isOfSource(source),
    among(sql`select event_seq from event_outcomes where resource = any(${arrayOf(numbers, "bigint")})
      union all select event_seq from event_outcomes where merchant = ${merchant.id} and apparent_id = ${id} and status = 'invalid'`),
  );
  const history = await readEvents(db, where, [desc(inboxEvents.seq)], MAX_HISTORY);
  return {
    ...toResourceView(source, resource),
    parts: parts.slice(0, MAX_HISTORY).map((part) => toResourceView(source, part)),
    history: history.map(({ view }) => view).reverse(),
    journals: await journalsOfResources(db, merchant, numbers),
    decisions: await decisionsAbout(db, numbers),
  };
}
