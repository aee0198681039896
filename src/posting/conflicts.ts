import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { NewException } from "../exceptions/record.ts";
import { identify } from "../inbox/read.ts";
import { redeliveries } from "../inbox/schema.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Source } from "../merchants/merchant.ts";
import { say } from "./messages.ts";
import type { Claimed } from "./queue.ts";

export const eventSubject = ({ seq }: Pick<Claimed, "seq">): string => `event/${seq}`;

/** The exception for an event that arrived again with other content. Each new content is a new fact. */
export async function deliveryConflict({ tx, merchant }: Books, source: Source, event: Claimed): Promise<NewException> {
  const [latest] = await tx
    .select({ body: redeliveries.body })
    .from(redeliveries)
    .where(
      and(eq(redeliveries.merchant, merchant.id), eq(redeliveries.event_seq, event.seq), isNotNull(redeliveries.body)),
    )
    .orderBy(desc(redeliveries.id))
    .limit(1);
  const identity = identify(source, latest?.body ?? new Uint8Array());
  return {
    kind: "delivery_conflict",
    subject: eventSubject(event),
    facts: identity.content_hash ?? identity.event_id,
    message: say.delivery_conflict({ event_id: event.event_id }),
    source: event.source,
    event_seq: event.seq,
  };
}
