import { z } from "zod";
import { deliveryView, type EventKey, findEvent, listDeliveries } from "../inbox/deliveries.ts";
import { eventView } from "../inbox/events.ts";
import { journalsOfResources, journalView } from "../ledger/journals.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";

export const eventDetailView = eventView.extend({ deliveries: z.array(deliveryView), journals: z.array(journalView) });
export type EventDetail = z.infer<typeof eventDetailView>;

export async function getEvent(db: Db, merchant: Merchant, key: EventKey): Promise<EventDetail> {
  const event = await findEvent(db, merchant, key);
  const journals = event.resource ? await journalsOfResources(db, merchant, [event.resource]) : [];
  return {
    ...event.view,
    deliveries: await listDeliveries(db, merchant, event),
    journals: journals.filter(({ source, event_id }) => source === key.source && event_id === key.event_id),
  };
}
