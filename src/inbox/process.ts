import type { Books } from "../books/write.ts";
import { followEvents, type Heard } from "../commands/follow.ts";
import { findCommands, underReference } from "../commands/link.ts";
import type { Merchant, Source } from "../config/config.ts";
import { clearExceptions, type Matter, type NewException, openExceptions } from "../exceptions/record.ts";
import { decide } from "../lifecycle/decide.ts";
import { type Fact, scopeOf } from "../lifecycle/resource.ts";
import { carryOut, type Decided } from "../resources/carry-out.ts";
import { familyKey, loadFamilies, NO_FAMILY } from "../resources/families.ts";
import { isFinal, type Outcome, releaseOutcomes, savingOutcomes } from "./outcomes.ts";
import type { Claimed } from "./queue.ts";
import { type Reading, readEvent } from "./read.ts";
import { LANES } from "./schema.ts";

type Verdict = Pick<Outcome, "status" | "reason"> & { fact?: Fact };

export const eventSubject = ({ seq }: Pick<Claimed, "seq">): string => `event/${seq}`;

export function sourceOf(merchant: Merchant, name: string): Source {
  const source = merchant.sources.get(name);
  if (!source) throw new Error(`this server has no source named ${name}; restart it with the current configuration`);
  return source;
}

export function toOutcome(event: Claimed, { status, reason, fact }: Verdict, reading?: Reading): Outcome {
  return {
    event_seq: event.seq,
    received_at: event.received_at,
    status,
    reason,
    resource_kind: fact?.kind ?? null,
    resource_id: fact?.id ?? reading?.apparent_id ?? null,
    payment_id: (fact && scopeOf(fact)) || null,
    state: fact?.state ?? reading?.batch?.end ?? null,
    occurred_at: fact?.occurred_at ?? null,
  };
}

const RAISED_BY = { invalid: "event_invalid", conflict: "movement_conflict", dead: "event_dead" } as const;

function raisedBy(status: string | null): Matter["kind"] | undefined {
  return status === "invalid" || status === "conflict" || status === "dead" ? RAISED_BY[status] : undefined;
}

function deliveryConflict(event: Claimed): NewException {
  const message = `event ${event.event_id} arrived again with other content, which was kept and not applied`;
  return {
    kind: "delivery_conflict",
    subject: eventSubject(event),
    message,
    source: event.source,
    event_seq: event.seq,
  };
}

/** Decides a batch of claimed events and writes all that follows, in the transaction that claimed them. */
export async function processEvents(books: Books, claimed: readonly Claimed[]): Promise<void> {
  const { merchant } = books;
  const opened = claimed.filter(({ lane }) => lane === LANES.conflict).map(deliveryConflict);
  // An event may be in the queue twice, as when a replay is asked for before it was first processed.
  const distinct = new Map(claimed.filter(({ lane }) => lane !== LANES.conflict).map((event) => [event.seq, event]));
  const events = [...distinct.values()].map((event) => ({
    event,
    reading: "reading" in event ? event.reading : readEvent(sourceOf(merchant, event.source), event.body),
  }));
  const facts = events.flatMap(({ event: { source }, reading }) =>
    reading.outcome === "facts" ? [{ source, fact: reading.facts[0] }] : [],
  );
  const families = await loadFamilies(
    books.tx,
    merchant,
    facts.map(({ source, fact }) => ({ source, resource: fact })),
  );
  const commandOf = await findCommands(books, facts);

  const decisions: Decided[] = [];
  const heard: Heard[] = [];
  function judge({ seq, source, status }: Claimed, reading: Reading): Verdict {
    if (reading.outcome !== "facts") return { status: reading.outcome, reason: reading.reason };
    const [fact] = reading.facts;
    const [key, command] = [familyKey({ source, resource: fact }), commandOf({ source, fact })];
    const before = families.get(key) ?? NO_FAMILY;
    const event = { seq, facts: command ? ([underReference(fact, command)] as const) : reading.facts };
    const { outcome, reason, family, effects } = decide(before, event, merchant.books_start);
    families.set(key, family);
    decisions.push({ source, before, family, effects, event_seq: seq, account: command?.account });
    if (command && outcome === "applied" && !isFinal(status))
      heard.push({ id: command.id, fact, batch_id: reading.batch?.id ?? null });
    return { status: outcome, reason, fact };
  }

  const outcomes: Outcome[] = [];
  const cleared: Matter[] = [];
  for (const { event, reading } of events) {
    const verdict = judge(event, reading);
    if (event.lane === LANES.replay) cleared.push({ kind: "event_dead", subject: eventSubject(event) });
    if (isFinal(event.status)) continue;
    outcomes.push(toOutcome(event, verdict, reading));
    const [kind, earlier] = [raisedBy(verdict.status), raisedBy(event.status)];
    if (earlier && earlier !== kind) cleared.push({ kind: earlier, subject: eventSubject(event) });
    if (kind) {
      const message = verdict.fact ? `${verdict.reason}` : `event ${event.event_id} cannot be read: ${verdict.reason}`;
      opened.push({
        kind,
        subject: eventSubject(event),
        message,
        source: event.source,
        event_seq: event.seq,
        about: verdict.fact,
      });
    }
  }

  const isReplay = events.some(({ event }) => event.status !== null);
  await carryOut(books, decisions, outcomes.length ? [savingOutcomes(books, outcomes, isReplay)] : []);
  await releaseOutcomes(
    books,
    decisions.flatMap(({ effects }) => effects),
  );
  await openExceptions(books, opened);
  await clearExceptions(books, cleared);
  await followEvents(
    books,
    heard,
    events.flatMap(({ reading }) => (reading.batch?.end && reading.batch.id) ?? []),
  );
}
