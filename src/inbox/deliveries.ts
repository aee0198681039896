import { and, asc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { type FoundEvent, matching, readEvents } from "./events.ts";
import { say } from "./messages.ts";
import { inboxEvents, redeliveries } from "./schema.ts";

const MAX_LISTED = 1000;

export const deliveryView = z.object({
  number: z.int(),
  received_at: z.string(),
  status: z.enum(["accepted", "duplicate", "conflict"]),
});

export interface EventKey {
  source: string;
  event_id: string;
}

export async function findEvent(db: Db, merchant: Merchant, key: EventKey): Promise<FoundEvent> {
  const [event] = await readEvents(db, matching(merchant, key).where, [], 1);
  if (!event) throw new Refusal(404, "not_found", say.event_not_found({ source: key.source, event_id: key.event_id }));
  return event;
}

const ofEvent = (merchant: Merchant, seq: number) =>
  and(eq(redeliveries.merchant, merchant.id), eq(redeliveries.event_seq, seq));

export async function listDeliveries(
  db: Db,
  merchant: Merchant,
  event: FoundEvent,
): Promise<z.infer<typeof deliveryView>[]> {
  const later = await db
    .select({ received_at: redeliveries.received_at, differs: sql<boolean>`${redeliveries.body} is not null` })
    .from(redeliveries)
    .where(ofEvent(merchant, event.seq))
    .orderBy(asc(redeliveries.id))
    .limit(MAX_LISTED - 1);
  return [
    { number: 1, received_at: event.view.received_at, status: "accepted" },
    ...later.map(({ received_at, differs }, index) => ({
      number: index + 2,
      received_at,
      status: differs ? ("conflict" as const) : ("duplicate" as const),
    })),
  ];
}

/** The bytes of a delivery as they arrived. A duplicate's are not kept, since its content is the first's. */
export async function readRaw(db: Db, merchant: Merchant, key: EventKey, delivery = 1): Promise<Buffer> {
  const { seq } = await findEvent(db, merchant, key);
  const [row] =
    delivery === 1
      ? await db
          .select({ body: inboxEvents.body })
          .from(inboxEvents)
          .where(and(eq(inboxEvents.merchant, merchant.id), eq(inboxEvents.seq, seq)))
      : await db
          .select({ body: redeliveries.body })
          .from(redeliveries)
          .where(ofEvent(merchant, seq))
          .orderBy(asc(redeliveries.id))
          .offset(delivery - 2)
          .limit(1);
  if (!row?.body) throw new Refusal(404, "not_found", say.delivery_without_body({ delivery }));
  return row.body;
}
