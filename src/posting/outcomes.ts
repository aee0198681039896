import { type SQL, sql } from "drizzle-orm";
import { eventOutcomes, type Status } from "../inbox/schema.ts";
import type { Effect } from "../lifecycle/decide.ts";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, insertRows, overwrite } from "../platform/db/rows.ts";
import { toStored } from "../platform/values/message.ts";
import { say } from "./messages.ts";

export type EventOutcome = Required<Omit<typeof eventOutcomes.$inferInsert, "merchant">>;

/** An event that moved its resource keeps its status through any replay. A waiting one changes only when it is released. */
export const isFinal = (status: Status | null): boolean => status === "applied" || status === "waiting";

/** Its resource has counted its facts. */
export const isTaken = (status: Status | null): boolean => isFinal(status) || status === "stale";

export function savingOutcomes({ merchant }: Books, outcomes: readonly EventOutcome[], mayExist = true): SQL {
  const replace = sql`on conflict (merchant, event_seq) do update
    set ${overwrite(["status", "reason", "resource", "apparent_id", "state", "occurred_at"])}`;
  return sql`${insertRows(eventOutcomes, merchant.id, outcomes)} ${mayExist ? replace : sql``}`;
}

/** Gives the events whose refunds wait no longer their new status. */
export async function releaseOutcomes({ tx, merchant }: Books, effects: readonly Effect[]): Promise<void> {
  const released = effects.filter((effect) => effect.type === "release");
  if (!released.length) return;
  const seqs = arrayOf(
    released.map(({ event_seq }) => event_seq),
    "bigint",
  );
  const reasons = released.map(({ resource: { id, state, is_rejected } }) => {
    if (is_rejected) return say.refund_rejected({ id });
    return state === "succeeded" ? null : say.refund_overtaken({ id, state });
  });
  await tx.execute(sql`
    update event_outcomes o set status = case when r.reason is null then 'applied' else 'stale' end, reason = r.reason
    from unnest(${seqs}, ${arrayOf(
      reasons.map((reason) => reason && toStored(reason)),
      "text",
    )}) as r (seq, reason)
    where o.merchant = ${merchant.id} and o.event_seq = any(${seqs}) and o.event_seq = r.seq`);
}
