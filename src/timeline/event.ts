import { z } from "zod";
import type { Merchant } from "../config/config.ts";
import { deliveryView, type EventKey, findEvent, listDeliveries } from "../inbox/deliveries.ts";
import { eventView } from "../inbox/events.ts";
import { journalsOfResources, journalView } from "../ledger/journals.ts";
import { resourceKey } from "../ledger/resources/load.ts";
import type { Db } from "../platform/db/database.ts";
import { KINDS } from "../providers/registry.ts";

export const eventDetailView = eventView.extend({ deliveries: z.array(deliveryView), journals: z.array(journalView) });
export type EventDetail = z.infer<typeof eventDetailView>;

export async function getEvent(db: Db, merchant: Merchant, key: EventKey): Promise<EventDetail> {
  const event = await findEvent(db, merchant, key);
  const { resource_kind, resource_id: id, payment_id: parent_id } = event.view;
  const kind = KINDS.find((each) => each === resource_kind);
  const journals =
    kind && id ? await journalsOfResources(db, merchant, [resourceKey(key.source, { kind, id, parent_id })]) : [];
  return {
    ...event.view,
    deliveries: await listDeliveries(db, merchant, event),
    journals: journals.filter(({ source, event_id }) => source === key.source && event_id === key.event_id),
  };
}
