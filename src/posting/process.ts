import { isAttempt } from "../commands/checkouts/attempts.ts";
import type { AttemptChange } from "../commands/checkouts/watch.ts";
import { followAttempts } from "../commands/checkouts/watch.ts";
import { type CommandEvent, followEvents } from "../commands/follow.ts";
import { followPayments, paymentsWithCommands } from "../commands/follow-payments.ts";
import { factsWithCommand, findCommands } from "../commands/link.ts";
import { reportLostCommands } from "../commands/restore/lost.ts";
import { clearExceptions, type ExceptionKey, type NewException, openExceptions } from "../exceptions/record.ts";
import { type Reading, readEvent } from "../inbox/read.ts";
import { LANES } from "../inbox/schema.ts";
import { familyKey, type Located, resourceKey } from "../ledger/resources/load.ts";
import { decide } from "../lifecycle/decide.ts";
import { type Fact, familyOf, isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { sourceOf } from "../merchants/merchant.ts";
import { learnSources } from "../merchants/stored-sources.ts";
import { isCommandId } from "../providers/command-ids.ts";
import { applyDecisions } from "./apply.ts";
import { deliveryConflict, eventSubject } from "./conflicts.ts";
import type { Decided } from "./decided.ts";
import { followUp } from "./follow-ups.ts";
import { leaveOut } from "./leave-out.ts";
import { say } from "./messages.ts";
import { type EventOutcome, isFinal, isTaken, releaseOutcomes, savingOutcomes } from "./outcomes.ts";
import type { Claimed } from "./queue.ts";
import { findRepeats } from "./repeats.ts";
import { aheadOf, objectionToFacts } from "./screen.ts";
import { type Wanted, WorkingSet } from "./working-set.ts";

type EventResult = Pick<EventOutcome, "status" | "reason"> & { fact?: Fact; resource?: number };

export function toOutcome(
  event: Claimed,
  { status, reason, fact, resource }: EventResult,
  reading?: Reading,
): EventOutcome {
  return {
    event_seq: event.seq,
    received_at: event.received_at,
    status,
    reason,
    resource: resource ?? null,
    apparent_id: reading?.apparent_id ?? null,
    state: fact?.state ?? reading?.batch?.state ?? null,
    occurred_at: fact?.occurred_at ?? null,
  };
}

const RAISED_BY = { invalid: "event_invalid", conflict: "movement_conflict", dead: "event_dead" } as const;

function raisedBy(status: string | null): ExceptionKey["kind"] | undefined {
  return status === "invalid" || status === "conflict" || status === "dead" ? RAISED_BY[status] : undefined;
}

/** Decides a batch of claimed events and writes all that follows, in the transaction that claimed them. Counts the events that they led to. */
export async function processEvents(books: Books, claimed: readonly Claimed[]): Promise<number> {
  const { merchant } = books;
  if (claimed.some(({ source }) => !merchant.sources.has(source))) await learnSources(books.tx, merchant);
  const opened: NewException[] = [];
  for (const event of claimed.filter(({ lane }) => lane === LANES.conflict))
    opened.push(await deliveryConflict(books, sourceOf(merchant, event.source), event));
  // An event may be in the queue twice, as when a replay is asked for before it was first processed.
  const distinct = new Map(
    claimed
      .filter(({ lane, status }) => lane !== LANES.conflict && status !== "voided")
      .map((event) => [event.seq, event]),
  );
  const events = [...distinct.values()].map((event) => ({
    event,
    reading: readEvent(sourceOf(merchant, event.source), event.body),
  }));
  const wanted: (Wanted & { resource: Fact; received_at: string })[] = [];
  for (const { event, reading } of events)
    if (reading.outcome === "facts")
      wanted.push({
        source: event.source,
        resource: reading.facts[0],
        is_new: !isTaken(event.status),
        received_at: event.received_at,
      });
  const known = await WorkingSet.load(books, wanted);
  const commandOf = await findCommands(books.tx, merchant, wanted, (located) => known.get(located));

  const isFirstToSettle = (each: (typeof wanted)[number]) =>
    each.is_new &&
    isSettled(each.resource) &&
    !known.get(each)?.settled_terms &&
    !objectionToFacts([each.resource], each.received_at, () => undefined);
  const repeats = await findRepeats(books, wanted.filter(isFirstToSettle), commandOf);
  const postedRepeats = [...repeats.values()].filter(({ is_stored }) => is_stored);
  const decisions: Decided[] = [];
  const withoutCommand: Located<Fact>[] = [];
  const commandEvents: CommandEvent[] = [];
  const attempts = new Map<string, AttemptChange>();
  /** Undefined where the event's outcome stands as it is. */
  function decideEvent({ seq, source, status, received_at }: Claimed, reading: Reading): EventResult | undefined {
    if (reading.outcome !== "facts") return { status: reading.outcome, reason: reading.reason };
    const [fact] = reading.facts;
    const located = { source, resource: fact };
    const objection =
      !isTaken(status) && objectionToFacts(reading.facts, received_at, (resource) => known.get({ source, resource }));
    if (objection) return { status: "invalid", reason: objection };

    const held = known.get(located);
    const command = commandOf(located);
    const facts = factsWithCommand(reading.facts, command, held);
    const before = known.familyFor(located);
    const original =
      repeats.size && !held?.settled_terms ? repeats.get(resourceKey(source, fact))?.original : undefined;
    const { outcome, reason, family, effects } = decide(
      before,
      { seq, facts, repeats: original && resourceKey(original.source, original.resource) },
      known.calendar,
    );
    // A person may have mended the conflict by hand, so no replay moves money for it.
    if (status === "conflict" && effects.some(({ type }) => type === "post")) return undefined;
    known.update(source, family);
    const head = before.get(familyOf(fact));
    const attempt = family.get(familyOf(fact));
    if (attempt && attempt !== head && isAttempt(attempt)) {
      const key = familyKey(located);
      const first = attempts.has(key) ? attempts.get(key)?.before : head;
      attempts.set(key, { source, resource: attempt, number: known.numberOf(key), before: first });
    }
    decisions.push({ source, before, family, effects, event_seq: seq, subject: fact, command });
    if (command && outcome !== "conflict")
      commandEvents.push({ id: command.id, fact: facts[0], batch_id: reading.batch?.id ?? null });

    if (!command && isCommandId(fact.external_id))
      withoutCommand.push({ source, resource: known.get(located) ?? fact });
    const ahead = outcome === "stale" && !isTaken(status) && held && aheadOf(held.occurred_at, received_at);
    if (ahead) {
      const message = say.hidden_by_future_time({
        kind: fact.kind,
        id: fact.id,
        held: held.state,
        ahead,
        state: fact.state,
      });
      opened.push({
        kind: "dated_ahead",
        subject: resourceKey(source, fact),
        facts: fact.state,
        message,
        source,
        event_seq: seq,
        about: held,
      });
    }
    return { status: outcome, reason, fact, resource: known.numberOf(resourceKey(source, fact)) };
  }

  const outcomes: EventOutcome[] = [];
  const cleared: ExceptionKey[] = [];
  const believed: typeof events = [];
  for (const { event, reading } of events) {
    const result = decideEvent(event, reading);
    if (result?.status !== "invalid") believed.push({ event, reading });
    if (event.lane === LANES.replay) cleared.push({ kind: "event_dead", subject: eventSubject(event) });
    if (!result || isFinal(event.status)) continue;
    outcomes.push(toOutcome(event, result, reading));
    const kind = raisedBy(result.status);
    const earlier = raisedBy(event.status);
    if (earlier && earlier !== kind) cleared.push({ kind: earlier, subject: eventSubject(event) });
    if (kind) {
      const message =
        result.fact && result.reason
          ? result.reason
          : say.event_unreadable({ event_id: event.event_id, reason: result.reason });
      opened.push({
        kind,
        subject: eventSubject(event),
        message,
        source: event.source,
        event_seq: event.seq,
        about: result.fact,
      });
    }
  }

  const isReplay = events.some(({ event }) => event.status !== null);
  await applyDecisions(
    books,
    known.numberOf,
    decisions,
    outcomes.length ? [savingOutcomes(books, outcomes, isReplay)] : [],
  );
  await releaseOutcomes(
    books,
    decisions.flatMap(({ effects }) => effects),
  );
  await leaveOut(books, postedRepeats);
  await reportLostCommands(books, withoutCommand);
  await openExceptions(books, opened);
  await clearExceptions(books, cleared);
  await followEvents(
    books,
    commandEvents,
    events.flatMap(({ reading }) => (reading.batch?.state && reading.batch.id) ?? []),
  );
  await followPayments(books, paymentsWithCommands(merchant, wanted));
  await followAttempts(books, [...attempts.values()]);
  return followUp(books, believed);
}
