import { clearExceptions, type NewException, openExceptions } from "../exceptions/record.ts";
import { loadOrders, orderIdsOf } from "../ledger/allocation/orders.ts";
import { progressOf, reportExcess } from "../ledger/allocation/progress.ts";
import { excessOf } from "../ledger/allocation/shares.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Instant } from "../platform/values/instant.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { type Message, toStored } from "../platform/values/message.ts";
import { kindOf } from "../providers/registry.ts";
import { changeHeld } from "./holds.ts";
import { say } from "./messages.ts";
import { loadOutcomes, type RecordOutcome } from "./outcomes.ts";
import {
  attemptedAs,
  attemptsOf,
  type Changing,
  holderOf,
  isInDoubt,
  lockCommand,
  lockCommands,
  saveCommands,
} from "./rows.ts";
import type { Command, ProviderRecord } from "./schema.ts";
import type { CommandState } from "./state.ts";
import { decisiveOutcome, STATES, stateOf } from "./state.ts";

/** The facts about a command that can be updated. Its state is derived from them. */
export type CommandUpdate = Partial<
  Omit<Changing, "state" | "reason" | "holds_reference" | "is_holding" | "provider_id" | "batch_id">
>;

interface Changed {
  before: Command;
  after: Command;
  outcomes: RecordOutcome[];
  /** Another command that has its reference. */
  holder: Command | undefined;
}

export const subjectOf = ({ id }: Command): string => `command/${id}`;

export function exceptionAbout(command: Command, kind: NewException["kind"], what: Message): NewException {
  const { id, source, amount, currency, reference } = command;
  return {
    kind,
    subject: subjectOf(command),
    message: say.about_command({ kind: command.kind, id, reference, what }),
    source,
    about: { id, amount, currency },
  };
}

/** The command's records with one more, or with what is new about a known one. */
export function withRecord(records: readonly ProviderRecord[], record: ProviderRecord): ProviderRecord[] {
  if (!records.some(({ id }) => id === record.id)) return [...records, record];
  return records.map((old) =>
    old.id === record.id ? { ...old, ...record, batch_id: record.batch_id ?? old.batch_id } : old,
  );
}

/** Tells the app of a checkout that gave no link, or whose link expired. It knows of one that it replaced. */
function reportFailedCheckout({ changes }: Books, { id, source, state, link_state, answer }: Command): void {
  if (state !== "rejected" && state !== "failed") return;
  if (link_state === "expired" || !answer)
    changes.push(["attempt", source, link_state === "expired" ? "expired" : "failed", id, null, null]);
}

/** Tells the app, and where need be a person, of what the changes mean. */
async function report(books: Books, changes: readonly Changed[]): Promise<void> {
  const opened: NewException[] = [];
  const cleared: NewException[] = [];
  for (const { before, after, outcomes } of changes) {
    const { state, reason } = after;
    if (state !== before.state) {
      books.changes.push(["command", after.id, state, before.state, reason && toStored(reason)]);
      // A link that nobody used, or nobody saw, has no money at stake.
      const isLink = after.link_state !== null;
      if (state === "rejected" || (!isLink && (state === "failed" || state === "unknown")))
        books.trouble.push({ kind: `command_${state}`, label: after.reference });
      if (isLink) reportFailedCheckout(books, after);
      else if (state === "unknown" || before.state === "unknown")
        (state === "unknown" ? opened : cleared).push(
          exceptionAbout(after, "command_unknown", say.command_in_doubt({ reason })),
        );
    }
    if (after.journal_number && before.reason && decisiveOutcome(outcomes)?.fate === "paid")
      opened.push(exceptionAbout(after, "lookalike", say.posted_by_both({ number: after.journal_number })));
    if (outcomes.length < 2 || !kindOf(after).sendsMoney) continue;
    const [first, ...others] = outcomes.flatMap(({ fate, record }) =>
      fate === "paid" && !record.is_row ? record.id : [],
    );
    (others.length ? opened : cleared).push(
      exceptionAbout(after, "paid_twice", say.paid_twice({ first, others: others.join(", ") })),
    );
  }
  await openExceptions(books, opened);
  await clearExceptions(books, cleared);
}

/** An order that counted on a refund which has now ended may still hold its buyer's money. */
async function reviewRefundedOrders(books: Books, changes: readonly Changed[]): Promise<void> {
  const { tx, merchant } = books;
  const hasEnded = ({ before, after }: Changed) =>
    before.state !== after.state && (after.state === "settled" || !STATES[after.state].is_live);
  const ids = await orderIdsOf(
    tx,
    merchant,
    changes.flatMap((each) => (hasEnded(each) && each.after.refund_of) || []),
  );
  const orders = await loadOrders(tx, merchant, [], [...ids.values()]);
  await reportExcess(books, orders.filter((order) => excessOf(order, order) > 0n).map(progressOf));
}

/** A command that had ended is paid or in progress after all. A successor that is still to be sent waits for a person. */
async function reportRevival(books: Books, { before, after, outcomes, holder }: Changed): Promise<void> {
  const outcome = decisiveOutcome(outcomes);
  const isNews = after.state !== before.state || after.reason?.code !== before.reason?.code;
  if (!kindOf(after).sendsMoney || STATES[before.state].is_live || !isNews) return;
  if (outcome?.fate !== "paid" && outcome?.fate !== "open") return;
  const what = (outcome.fate === "paid" ? say.paid_after_ending : say.open_after_ending)({ state: before.state });
  const kind = outcome.fate === "paid" ? "paid_after_failure" : "command_revived";
  await openExceptions(books, [exceptionAbout(before, kind, what)]);
  if (holder?.state !== "queued") return;
  const last_result = say.predecessor_revived({ id: before.id });
  await updateCommand(books, holder, { stop: "held", last_result });
}

/** A reference that is given up goes back to an earlier command that the provider turned out to have. */
async function passReferencesOn(books: Books, freed: readonly Command[]): Promise<void> {
  const ids = new Set(freed.map(({ id }) => id));
  for (const { id, records } of await lockCommands(
    books,
    "reference",
    freed.map(({ reference }) => reference),
  ))
    if (!ids.has(id) && records.length) await updateCommand(books, await lockCommand(books, id));
}

/** A link needs no ending if it was never made, or has taken its one payment. */
function linkStateOf(command: Command, state: CommandState): Command["link_state"] {
  if (command.link_state !== "live") return command.link_state;
  if (!STATES[state].is_live) return "ended";
  return state === "settled" && kindOf(command).link?.isSingleUse ? "used" : "live";
}

/** When it is next sent, looked up or ended. */
function dueAt(before: Command, after: Command): Instant | null {
  const { state, link_state, due_at } = after;
  if (link_state === "ending") return before.link_state === "ending" ? due_at : EPOCH;
  if (state === "unknown" && before.state !== "unknown") return EPOCH;
  if (state === "queued" || state === "unknown") return due_at;
  if (link_state === "live") return after.expires_at;
  return state === "accepted" && kindOf(after).isFollowedUp ? due_at : null;
}

/** The command with its state, reference and hold worked out from everything known about it. */
function concluded(
  before: Command,
  command: Command,
  outcomes: RecordOutcome[],
  is_in_doubt: boolean,
  is_displaced: boolean,
): Command {
  const { sendsMoney, isLooselyLinked } = kindOf(command);
  const needs_answer = !sendsMoney && command.answer === null;
  const { state, reason } = stateOf({ ...command, outcomes, needs_answer, is_in_doubt, is_displaced });
  const outcome = decisiveOutcome(outcomes);
  // An unclear record may be a duplicate, so its id is not taken as the command's. A loosely linked command has no other.
  const record = outcome?.fate === "unclear" && !isLooselyLinked ? undefined : outcome?.record;
  const link_state = linkStateOf(command, state);
  return {
    ...command,
    state,
    reason,
    provider_id: record?.id ?? null,
    batch_id: record?.batch_id ?? null,
    holds_reference: sendsMoney && STATES[state].is_live && !is_displaced,
    is_holding:
      command.holds.length > 0 && STATES[state].is_live && outcome?.fate !== "paid" && !command.journal_number,
    link_state,
    due_at: dueAt(before, { ...command, state, link_state }),
  };
}

/** Every change to a command goes through here: the update is applied, and its state, reference and schedule are worked out again. */
async function applyUpdates(books: Books, updates: readonly [Command, CommandUpdate][]): Promise<Command[]> {
  if (!updates.length) return [];
  const known = updates.map(([before, update]) => ({ before, command: { ...before, ...update } }));
  const outcomesOf = await loadOutcomes(
    books,
    known.map(({ command }) => command),
  );
  const doubts = new Map<string, boolean>();
  const changes: Changed[] = [];
  for (const { before, command } of known) {
    const call = attemptedAs(command, "send");
    if (command.stop && !doubts.has(call)) doubts.set(call, isInDoubt(await attemptsOf(books.tx, command, "send")));
    const holder = mayLackReference(before) ? await holderOf(books, command.reference) : undefined;
    const outcomes = outcomesOf(command);
    changes.push({
      before,
      outcomes,
      holder,
      after: concluded(before, command, outcomes, doubts.get(call) ?? false, holder !== undefined),
    });
  }

  await saveCommands(
    books,
    changes.map(({ after }) => after),
  );
  const flipped = changes.flatMap(({ before, after }) => (before.is_holding === after.is_holding ? [] : after));
  await changeHeld(
    books,
    flipped.flatMap(({ is_holding, holds }) => (is_holding ? holds : [])),
    1n,
  );
  await changeHeld(
    books,
    flipped.flatMap(({ is_holding, holds }) => (is_holding ? [] : holds)),
    -1n,
  );
  await report(books, changes);
  await reviewRefundedOrders(books, changes);
  for (const change of changes) await reportRevival(books, change);
  await passReferencesOn(
    books,
    changes.flatMap(({ before, after }) => (before.holds_reference && !after.holds_reference ? after : [])),
  );
  return changes.map(({ after }) => after);
}

const mayLackReference = (command: Command): boolean => kindOf(command).sendsMoney && !command.holds_reference;

export async function updateCommand(books: Books, before: Command, update: CommandUpdate = {}): Promise<Command> {
  return (await applyUpdates(books, [[before, update]]))[0] as Command;
}

/** The same for many locked commands. `updateOf` gives undefined to leave one alone. */
export async function updateCommands(
  books: Books,
  all: readonly Command[],
  updateOf: (command: Command) => CommandUpdate | undefined,
): Promise<void> {
  const updatesOf = (some: readonly Command[]) =>
    some.flatMap((command): [Command, CommandUpdate][] => {
      const update = updateOf(command);
      return update ? [[command, update]] : [];
    });
  await applyUpdates(books, updatesOf(all.filter((command) => !mayLackReference(command))));
  // One that has given up its reference depends on the others, so it is read again and goes by itself.
  for (const [{ id }] of updatesOf(all.filter(mayLackReference)))
    await applyUpdates(books, updatesOf([await lockCommand(books, id)]));
}
