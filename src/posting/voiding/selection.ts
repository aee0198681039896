import { and, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { among, matching } from "../../inbox/events.ts";
import { eventOutcomes, inboxEvents } from "../../inbox/schema.ts";
import { END_OF_TIME } from "../../ledger/as-of.ts";
import { loadWhole } from "../../ledger/resources/load.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { sourceOf } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { dayOrInstantInput, startOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { listInput } from "../../platform/values/list.ts";
import { idInput } from "../../platform/values/text.ts";
import { PROVIDERS } from "../../providers/all.ts";

/** Which events of a source a voiding is about. */
export const selectionInput = z.strictObject({
  source: idInput,
  event_ids: listInput(z.array(idInput).min(1), 1000).optional(),
  resource_id: idInput.optional().describe("A payment, with the events of its captures, refunds and settlement rows."),
  from: dayOrInstantInput.optional().describe("Received at or after."),
  to: dayOrInstantInput.optional().describe("Received before."),
  rows_from: dayOrInstantInput.optional().describe("The rows of settlement reports that are dated at or after."),
  rows_to: dayOrInstantInput.optional().describe("And before."),
  undo: z.boolean().default(false).describe("Takes the voiding of these events back."),
});
export type Selection = z.infer<typeof selectionInput>;

export const hasOneSelector = ({ event_ids, resource_id, from, to, rows_from, rows_to }: Selection): boolean =>
  [event_ids, resource_id, from ?? to, rows_from ?? rows_to].filter(Boolean).length === 1;

async function eventsOfResource(db: Db, merchant: Merchant, source: string, id: string): Promise<SQL> {
  const numbers = (await loadWhole(db, merchant, source, id)).map(({ number }) => number);
  return among(sql`
    select event_seq from event_outcomes where resource = any(${arrayOf(numbers, "bigint")})
    union all select event_seq from event_outcomes where merchant = ${merchant.id} and apparent_id = ${id}`);
}

/** A condition on events joined with their outcomes, whether or not they are voided. */
export async function selecting(db: Db, merchant: Merchant, selection: Selection): Promise<SQL | undefined> {
  const { source, event_ids, resource_id, from, to, rows_from, rows_to } = selection;
  const [first, last] = [rows_from ?? EPOCH, rows_to ?? END_OF_TIME].map((each) => startOf(each, merchant.time_zone));
  // Its sales are its report's rows too.
  const hasOnlyReport = !PROVIDERS[sourceOf(merchant, source).provider].webhooks;
  return and(
    matching(merchant, { source, from, to }).where,
    event_ids && sql`${inboxEvents.event_key} = any(array(select event_key_of(unnest(${arrayOf(event_ids, "text")}))))`,
    resource_id ? await eventsOfResource(db, merchant, source, resource_id) : undefined,
    (rows_from ?? rows_to)
      ? sql`${inboxEvents.type} in ('settlement.credited', 'settlement.debited', ${hasOnlyReport ? "capture.succeeded" : null}::text) and ${inboxEvents.is_from_reconciliation}
          and ${eventOutcomes.occurred_at} >= ${first} and ${eventOutcomes.occurred_at} < ${last}`
      : undefined,
  );
}

/** The events that a voiding, or its undoing, would change. */
export const isToChange = ({ undo }: Selection): SQL =>
  undo ? sql`${eventOutcomes.status} = 'voided'` : sql`${eventOutcomes.status} is distinct from 'voided'`;
