// One commit's worth of a voiding, or of taking one back.

import { sql } from "drizzle-orm";
import { updateCommands } from "../../commands/change.ts";
import { paymentsWithCommands } from "../../commands/follow-payments.ts";
import { findCommands } from "../../commands/link.ts";
import { lockCommands } from "../../commands/rows.ts";
import { clearExceptions } from "../../exceptions/record.ts";
import { LANES } from "../../inbox/schema.ts";
import { type PersonsDecision, recordDecision } from "../../ledger/resources/decisions.ts";
import { loadNumbered, resourceKey } from "../../ledger/resources/load.ts";
import type { Books } from "../../merchants/books/write.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { eventSubject } from "../conflicts.ts";
import { setRepeats } from "../leave-out.ts";
import { say } from "../messages.ts";
import { type Derived, deriveAgain } from "./derive-again.ts";
import { loadPartsOf, type StoredEvent } from "./stored.ts";

const seqsOf = (events: readonly StoredEvent[]) =>
  arrayOf(
    events.map(({ seq }) => seq),
    "bigint",
  );
const resourcesOf = (events: readonly StoredEvent[]) => [...new Set(events.flatMap(({ resource }) => resource ?? []))];

/** Closes the exceptions that rested on the voided events. A lost command's stays, since payouts wait for it. */
async function clearTheirExceptions(
  { tx, merchant }: Books,
  events: readonly StoredEvent[],
  { stored, gone, effects }: Derived,
): Promise<void> {
  const texts = (values: Iterable<string>) => arrayOf([...values], "text");
  const keys = stored.map(({ source, resource }) => resourceKey(source, resource));
  const goneIds = stored.flatMap(({ source, resource }, index) =>
    gone.has(keys[index] ?? "") ? `${source} ${resource.id}` : [],
  );
  const holding = effects.map(
    ({ type, source, resource }) => `${type === "wait" ? "refund_waiting" : type} ${resourceKey(source, resource)}`,
  );
  await tx.execute(sql`
    update exceptions set resolved_at = now(), action = 'cleared'
    where merchant = ${merchant.id} and resolved_at is null and kind <> 'command_lost' and kind || ' ' || subject <> all(${texts(holding)})
      and (event_seq = any(${seqsOf(events)}) or source || ' ' || resource_id = any(${texts(goneIds)})
        or subject = any(${texts(keys)}) and kind in ('refund_waiting', 'contradiction', 'same_money', 'opening_undone', 'dated_ahead'))`);
  // If what a person had posted by their own decision is brought back, they are asked again.
  await tx.execute(sql`
    update exceptions set action = 'cleared', decided_facts = '{}'
    where merchant = ${merchant.id} and subject = any(${texts(gone)}) and kind in ('refund_waiting', 'same_money') and action = 'post'`);
}

/** Posts the movements that were left out as the same money as one that is gone. */
async function postEchoes(books: Books, gone: ReadonlySet<string>): Promise<void> {
  const rows = await books.tx.execute<{ number: number }>(sql`
    select number::float8 from resources where merchant = ${books.merchant.id} and repeats = any(${arrayOf([...gone], "text")})`);
  for (const echo of await loadNumbered(
    books.tx,
    rows.map(({ number }) => number),
  )) {
    await setRepeats(books, echo, null);
    await clearExceptions(books, [{ kind: "same_money", subject: resourceKey(echo.source, echo.resource) }]);
  }
}

async function followCommands(books: Books, { stored }: Derived): Promise<void> {
  const commandOf = await findCommands(books.tx, books.merchant, stored);
  const named = await lockCommands(
    books,
    "id",
    stored.flatMap((each) => commandOf(each)?.id ?? []),
  );
  const ofPayments = await lockCommands(books, "payment_id", paymentsWithCommands(books.merchant, stored));
  named.push(...ofPayments.filter(({ id, records }) => records.length && !named.some((each) => each.id === id)));
  // An earlier "not paid", which the payment overruled, must not count again.
  await updateCommands(books, named, ({ state, decision }) =>
    state === "settled" && decision === "not_paid" ? { decision: null, decision_note: null } : {},
  );
}

/** A refund of a payment that is gone is not sent by itself. One that still waits for approval is canceled. */
async function stopRefunds(books: Books, { stored, gone }: Derived): Promise<void> {
  const ids = stored.flatMap(({ source, resource }) => (gone.has(resourceKey(source, resource)) ? resource.id : []));
  const why = say.refunded_payment_voided();
  await updateCommands(books, await lockCommands(books, "refund_of", ids), ({ state }) => {
    if (state === "awaiting_approval") return { decision: "cancel", decision_note: why };
    return state === "queued" ? { stop: "held", last_result: why } : undefined;
  });
}

/** Makes events pending again, and gives them as a claim would. */
async function forget({ tx, merchant }: Books, events: readonly StoredEvent[]): Promise<StoredEvent[]> {
  await tx.execute(
    sql`delete from event_outcomes where merchant = ${merchant.id} and event_seq = any(${seqsOf(events)})`,
  );
  return events.map((event) => ({ ...event, status: null }));
}

/** Voids events. Gives those that must be processed again: the ones that were in conflict with what is gone. */
export async function voidEvents(
  books: Books,
  all: readonly StoredEvent[],
  decision: PersonsDecision,
): Promise<StoredEvent[]> {
  const { tx, merchant } = books;
  const events = all.filter(({ status }) => status !== "voided");
  if (!events.length) return [];
  await tx.execute(sql`
    with unqueued as (delete from inbox_queue where merchant = ${merchant.id} and lane <> ${LANES.conflict} and event_seq = any(${seqsOf(events)}))
    insert into event_outcomes (merchant, event_seq, received_at, status)
    select merchant, seq, received_at, 'voided' from inbox_events where merchant = ${merchant.id} and seq = any(${seqsOf(events)})
    on conflict (merchant, event_seq) do update set status = 'voided', reason = null`);
  const derived = await deriveAgain(books, resourcesOf(events));
  await clearTheirExceptions(books, events, derived);
  await postEchoes(books, derived.gone);
  await followCommands(books, derived);
  await stopRefunds(books, derived);
  await recordDecision(books, resourcesOf(events), decision);

  const stillReported = new Set((await loadPartsOf(books, derived.remaining)).map(({ seq }) => seq));
  const parts = (await loadPartsOf(books, events)).filter(({ seq }) => !stillReported.has(seq));
  const partSeqs = new Set(parts.map(({ seq }) => seq));
  const conflicts = derived.remaining.filter(({ status, seq }) => status === "conflict" && !partSeqs.has(seq));
  await clearExceptions(
    books,
    conflicts.map((event) => ({ kind: "movement_conflict", subject: eventSubject(event) })),
  );
  return [...(await forget(books, conflicts)), ...(await voidEvents(books, parts, decision))];
}

/** Takes a voiding back. Gives the events, which must then be processed as new ones are. */
export async function unvoidEvents(
  books: Books,
  all: readonly StoredEvent[],
  decision: PersonsDecision,
): Promise<StoredEvent[]> {
  const named = all.filter(({ status }) => status === "voided");
  const parts = (await loadPartsOf(books, named)).filter(({ status }) => status === "voided");
  const events = [...new Map([...named, ...parts].map((event) => [event.seq, event])).values()];
  await recordDecision(books, resourcesOf(events), decision);
  return forget(books, events);
}

/** Queues events behind all live ones. */
export async function queueAgain({ tx, merchant }: Books, events: readonly StoredEvent[]): Promise<void> {
  await tx.execute(sql`
    insert into inbox_queue (merchant, lane, event_seq, size_bytes)
    select merchant, ${LANES.replay}, seq, octet_length(body) from inbox_events
    where merchant = ${merchant.id} and seq = any(${seqsOf(events)}) order by seq`);
}
