import { and, eq, sql } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { openExceptions } from "../exceptions/record.ts";
import { type Fact, isOpen, isSettled } from "../lifecycle/resource.ts";
import { EPOCH } from "../values/instant.ts";
import { changeCommand, exceptionAbout, hasEnded, lockCommand } from "./change.ts";
import { providerIdOf, resourcesOf } from "./link.ts";
import { type Command, commands, SENDS_MONEY } from "./schema.ts";

async function endOfBatch(db: Db, { merchant, batch_id }: Command): Promise<unknown> {
  if (!batch_id) return undefined;
  const [ended] = await db.execute(sql`
    select state from event_outcomes
    where merchant = ${merchant} and resource_id = ${batch_id} and state in ('canceled', 'duplicated') order by state desc`);
  return ended?.state;
}

type Finding = Pick<Command, "state" | "reason"> & Partial<Command>;
const failed = (reason: string): Finding => ({ state: "failed", reason });
/** The id that we hold is the duplicate's, so the original is still to be found. */
const DUPLICATE: Finding = {
  state: "unknown",
  reason: "Mono calls it a duplicate of an earlier request",
  provider_id: null,
  batch_id: null,
};

/** From the stored resources and not from the last event, so that the order of events does not matter. */
async function findingOn(db: Db, command: Command, batchState: string | null): Promise<Finding> {
  const known = await resourcesOf(db, command);
  const total = (state: string) =>
    known.reduce((sum, each) => sum + (each.state === state ? (each.amount ?? 0n) : 0n), 0n);
  if (total("credit") && total("credit") >= (total("debit") || (command.amount ?? 0n)))
    return failed("Mono returned the money");
  if (known.some((each) => isSettled(each) && each.state !== "credit")) return { state: "settled", reason: null };
  if (total("release")) return { state: "unknown", reason: "Mono released its hold, and no debit has arrived" };
  if (total("duplicated")) return DUPLICATE;
  const ended = SENDS_MONEY.includes(command.kind)
    ? known.find((resource) => resource.kind !== "ledger_transaction" && !isOpen(resource))
    : known.find(({ kind, state }) => kind === "collection" && state === "failed");
  if (ended) return failed(`Mono reports it ${ended.state}`);
  const end = (await endOfBatch(db, command)) ?? batchState;
  if (end === "canceled" || end === "cancelled") return failed("its batch was canceled at Mono");
  return end === "duplicated" ? DUPLICATE : { state: "accepted", reason: null };
}

/** Brings a command that Mono is known to have up to what the books know of it. `learnt` is what has just been heard. */
export async function followCommand(
  books: Books,
  before: Command,
  learnt: Partial<Command> = {},
  batchState: string | null = null,
): Promise<Command> {
  const finding = await findingOn(books.tx, { ...before, ...learnt }, batchState);
  const raise = (kind: "command_revived" | "paid_after_failure", what: string) =>
    openExceptions(books, [exceptionAbout(before, kind, `it was ${before.state}, and Mono ${what}`)]);
  if (hasEnded(before) && !before.provider_id && finding.state === "accepted")
    await raise("command_revived", "has it in progress");
  if (hasEnded(before) && finding.state === "settled" && SENDS_MONEY.includes(before.kind))
    await raise("paid_after_failure", "has now paid it");

  const stands = hasEnded(before)
    ? finding.state !== "settled"
    : before.state === "settled" && finding.state !== "failed";
  return changeCommand(books, before, stands ? learnt : { ...learnt, ...finding, due_at: EPOCH });
}

export interface Heard {
  id: string;
  fact: Fact;
  batch_id: string | null;
}

/** After a batch of events is written: moves on each command that it was about. */
export async function followEvents(
  books: Books,
  heard: readonly Heard[],
  endedBatches: readonly string[],
): Promise<void> {
  for (const { id, fact, batch_id } of heard) {
    const [command, provider_id] = [await lockCommand(books, id), providerIdOf(fact)];
    // What a checkout needs is in Mono's answer, so that is still fetched.
    if (command.state === "queued" && !SENDS_MONEY.includes(command.kind)) continue;
    if (provider_id === command.provider_id) await followCommand(books, command);
    else if (command.provider_id && command.state === "settled") {
      const what = `Mono paid it as ${command.provider_id} and again as ${provider_id}`;
      if (isSettled(fact) && SENDS_MONEY.includes(command.kind))
        await openExceptions(books, [exceptionAbout(command, "paid_twice", what)]);
    } else if (provider_id && fact.state !== "duplicated" && (!command.provider_id || isSettled(fact))) {
      await followCommand(books, command, { provider_id, batch_id });
    }
  }
  for (const batch of endedBatches) {
    const isInBatch = and(eq(commands.merchant, books.merchant.id), eq(commands.batch_id, batch));
    for (const command of await books.tx.select().from(commands).where(isInBatch).for("update"))
      await followCommand(books, command);
  }
}
