import { and, eq, ne, sql } from "drizzle-orm";
import { clearExceptions, type NewException, openExceptions } from "../exceptions/record.ts";
import type { Books } from "../platform/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { type Message, toStored } from "../platform/values/message.ts";
import type { Outcome } from "../providers/api.ts";
import { operationOf } from "../providers/registry.ts";
import { changeHeld } from "./holds.ts";
import { resourcesOf } from "./link.ts";
import { say } from "./messages.ts";
import { attemptsOf, holderOf, isCommand, isInDoubt } from "./rows.ts";
import { type Command, commands, type MonoRecord } from "./schema.ts";
import { decisiveOutcome, STATES, stateOf } from "./state.ts";

/** What can be learnt of a command. Its state is not among it. */
export type CommandUpdate = Partial<
  Omit<Command, "state" | "reason" | "holds_reference" | "is_holding" | "provider_id" | "batch_id">
>;

type RecordOutcome = Outcome & { record: MonoRecord };

export function exceptionAbout(command: Command, kind: NewException["kind"], what: Message): NewException {
  const { id, source, amount, currency, reference } = command;
  return {
    kind,
    subject: `command/${id}`,
    message: say.about_command({ kind: command.kind, id, reference, what }),
    source,
    about: { id, amount, currency },
  };
}

/** The command's records with one more, or with what is new about a known one. */
export function withRecord(records: readonly MonoRecord[], record: MonoRecord): MonoRecord[] {
  if (!records.some(({ id }) => id === record.id)) return [...records, record];
  return records.map((old) =>
    old.id === record.id ? { ...old, ...record, batch_id: record.batch_id ?? old.batch_id } : old,
  );
}

async function endOfBatch(
  db: Db,
  merchant: string,
  { batch_id, batch_state = null }: MonoRecord,
): Promise<string | null> {
  if (!batch_id) return batch_state;
  const [ended] = await db.execute<{ state: string }>(sql`
    select state from event_outcomes
    where merchant = ${merchant} and apparent_id = ${batch_id} and state in ('canceled', 'duplicated') order by state desc`);
  return ended?.state ?? batch_state;
}

async function outcomesOf(db: Db, command: Command): Promise<RecordOutcome[]> {
  const outcomes: RecordOutcome[] = [];
  for (const record of command.records) {
    const resources = await resourcesOf(db, command, record.id);
    const batchEnd = await endOfBatch(db, command.merchant, record);
    outcomes.push({ ...operationOf(command).outcomeOf(resources, command, batchEnd), record });
  }
  return outcomes;
}

/** Tells the app, and where need be a person, of what a change means. */
async function report(
  books: Books,
  before: Command,
  after: Command,
  outcomes: readonly RecordOutcome[],
): Promise<void> {
  const { state, reason } = after;
  const doubt = exceptionAbout(after, "command_unknown", say.command_in_doubt({ reason }));
  if (state !== before.state) {
    books.changes.push(["command", after.id, state, before.state, reason && toStored(reason)]);
    if (state === "failed" || state === "rejected" || state === "unknown")
      books.trouble.push({ kind: `command_${state}`, label: after.reference });
    if (state === "unknown") await openExceptions(books, [doubt]);
    if (before.state === "unknown") await clearExceptions(books, [doubt]);
  }
  if (outcomes.length < 2 || !operationOf(after).sendsMoney) return;
  const paid = outcomes.flatMap(({ fate, record }) => (fate === "paid" ? record.id : []));
  const twice = exceptionAbout(
    after,
    "paid_twice",
    say.paid_twice({ first: paid[0], others: paid.slice(1).join(", ") }),
  );
  await (paid.length > 1 ? openExceptions : clearExceptions)(books, [twice]);
}

/** A command that had ended is paid or in progress after all. A successor that is still to be sent waits for a person. */
async function reportRevival(
  books: Books,
  before: Command,
  outcome: RecordOutcome,
  holder: Command | undefined,
): Promise<void> {
  const what = (outcome.fate === "paid" ? say.paid_after_ending : say.open_after_ending)({ state: before.state });
  const kind = outcome.fate === "paid" ? "paid_after_failure" : "command_revived";
  await openExceptions(books, [exceptionAbout(before, kind, what)]);
  if (holder?.state !== "queued") return;
  const last_result = say.predecessor_revived({ id: before.id });
  await updateCommand(books, holder, { stop: "held", last_result });
}

/** A reference that is given up goes back to an earlier command that Mono turned out to have. */
async function passReferenceOn(books: Books, { id, reference }: Command): Promise<void> {
  const isEarlier = and(
    eq(commands.merchant, books.merchant.id),
    eq(commands.reference, reference),
    ne(commands.id, id),
  );
  const hasRecords = sql`jsonb_array_length(records) > 0`;
  for (const earlier of await books.tx.select().from(commands).where(and(isEarlier, hasRecords)).for("update"))
    await updateCommand(books, earlier);
}

/** The one way in which a command changes: it learns something, and its state, reference and schedule follow. */
export async function updateCommand(books: Books, before: Command, update: CommandUpdate = {}): Promise<Command> {
  const { tx } = books;
  const command = { ...before, ...update };
  const { sendsMoney, isLooselyLinked } = operationOf(command);
  const outcomes = await outcomesOf(tx, command);
  const holder = sendsMoney && !before.holds_reference ? await holderOf(books, command.reference) : undefined;
  const { state, reason } = stateOf({
    ...command,
    outcomes,
    needs_answer: !sendsMoney && command.answer === null,
    is_in_doubt: command.stop !== null && isInDoubt(await attemptsOf(tx, command, "send")),
    is_displaced: holder !== undefined,
  });

  const outcome = decisiveOutcome(outcomes);
  // A duplicate's id is not the command's: the original is still to be found. One that is loosely linked has only the one.
  const record = outcome?.fate === "unclear" && !isLooselyLinked ? undefined : outcome?.record;
  const isLookupDue = state === "unknown" && before.state !== "unknown";
  const follows = {
    state,
    reason,
    provider_id: record?.id ?? null,
    batch_id: record?.batch_id ?? null,
    holds_reference: sendsMoney && STATES[state].is_live && !holder,
    is_holding: command.holds.length > 0 && STATES[state].is_live && outcome?.fate !== "paid",
    due_at: isLookupDue ? EPOCH : state === "queued" || state === "unknown" ? command.due_at : null,
  };
  const changed_at = state === before.state ? undefined : sql`now()`;
  await tx
    .update(commands)
    .set({ ...update, ...follows, changed_at })
    .where(isCommand(before));

  const after = { ...command, ...follows };
  if (after.is_holding !== before.is_holding) await changeHeld(books, after.holds, after.is_holding ? 1n : -1n);
  await report(books, before, after, outcomes);
  const isAlive = outcome?.fate === "paid" || outcome?.fate === "open";
  const isNews = state !== before.state || reason?.code !== before.reason?.code;
  if (sendsMoney && !STATES[before.state].is_live && isAlive && isNews)
    await reportRevival(books, before, outcome, holder);
  if (before.holds_reference && !after.holds_reference) await passReferenceOn(books, after);
  return after;
}
