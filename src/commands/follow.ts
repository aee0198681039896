import { and, eq, or, sql } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { arrayOf } from "../db/rows.ts";
import { openExceptions } from "../exceptions/record.ts";
import { type Fact, isOpen, isSettled } from "../lifecycle/resource.ts";
import type { Kind } from "../lifecycle/tables.ts";
import type { CommandKind } from "../providers/mono/commands.ts";
import { resources } from "../resources/schema.ts";
import { EPOCH } from "../values/instant.ts";
import { changeCommand, exceptionAbout, hasEnded, lockCommand } from "./change.ts";
import { type Command, commands, SENDS_MONEY } from "./schema.ts";

export const COMMAND_PREFIX = "cmd_";

/** The command that can bring about each kind of resource, and which of the resource's ids Mono gave that command. */
const CAUSES: Partial<Record<Kind, [CommandKind, "id" | "parent_id"]>> = {
  bank_transfer: ["bank_transfer", "id"],
  outgoing_transfer: ["breb_transfer", "id"],
  // Assumed: a payout's ledger transaction names it in id_in_origin.
  ledger_transaction: ["disbursement", "parent_id"],
  collection_intent: ["collection_link", "parent_id"],
  collection: ["breb_collection", "id"],
  collection_attempt: ["breb_collection", "parent_id"],
};

type Sourced = { source: string; fact: Fact };
export type CommandOf = (sourced: Sourced) => Command | undefined;

const providerIdOf = (fact: Pick<Fact, "kind" | "id" | "parent_id">): string | null => {
  const cause = CAUSES[fact.kind];
  return cause ? fact[cause[1]] : null;
};

/** Finds the commands that these facts are about: by our external id, which a webhook knows before we know Mono's. */
export async function findCommands({ tx, merchant }: Books, facts: readonly Sourced[]): Promise<CommandOf> {
  const isOurs = ({ fact }: Sourced) => fact.external_id?.startsWith(COMMAND_PREFIX);
  const wanted = facts.filter(
    (each) => CAUSES[each.fact.kind] && (isOurs(each) || merchant.sources.get(each.source)?.api),
  );
  if (!wanted.length) return () => undefined;
  const ids = arrayOf(
    wanted.filter(isOurs).map(({ fact }) => fact.external_id),
    "text",
  );
  const providerIds = arrayOf(
    wanted.map(({ fact }) => providerIdOf(fact)),
    "text",
  );
  const found = await tx
    .select()
    .from(commands)
    .where(and(eq(commands.merchant, merchant.id), or(sql`id = any(${ids})`, sql`provider_id = any(${providerIds})`)));
  const byId = new Map(
    found.flatMap((command) =>
      [command.id, command.provider_id].map((id) => [`${command.source} ${command.kind} ${id}`, command]),
    ),
  );
  return ({ source, fact }) =>
    [fact.external_id, providerIdOf(fact)]
      .map((id) => (id ? byId.get(`${source} ${CAUSES[fact.kind]?.[0]} ${id}`) : undefined))
      .find(Boolean);
}

/** The books show the business's own reference, where Mono knows only the command's id. */
export function underReference(fact: Fact, { id, reference }: Command): Fact {
  return { ...fact, external_id: reference, reference: fact.reference ?? id };
}

export async function resourcesOf(
  db: Db,
  { merchant, source, kind, provider_id }: Command,
): Promise<(typeof resources.$inferSelect)[]> {
  if (!provider_id) return [];
  const rows = await db
    .select()
    .from(resources)
    .where(
      and(eq(resources.merchant, merchant), or(eq(resources.id, provider_id), eq(resources.parent_id, provider_id))),
    )
    .limit(1000);
  return rows.filter(
    (row) => row.source === source && CAUSES[row.kind]?.[0] === kind && providerIdOf(row) === provider_id,
  );
}

async function isBatchCanceled(db: Db, { merchant, batch_id }: Command): Promise<boolean> {
  if (!batch_id) return false;
  return (
    (
      await db.execute(
        sql`select from event_outcomes where merchant = ${merchant} and resource_id = ${batch_id} and state = 'canceled'`,
      )
    ).length > 0
  );
}

type Finding = Pick<Command, "state" | "reason">;
const SETTLED: Finding = { state: "settled", reason: null };
const failed = (why: string): Finding => ({ state: "failed", reason: why });

/** From the stored resources and not from the last event, so that the order of events does not matter. */
async function findingOn(db: Db, command: Command): Promise<Finding> {
  const known = await resourcesOf(db, command);
  const count = (state: string) => known.filter((resource) => resource.state === state).length;
  if (count("credit") && count("credit") >= count("debit")) return failed("Mono returned the money");
  if (known.some(isSettled)) return SETTLED;
  if (count("duplicated")) return { state: "unknown", reason: "Mono calls it a duplicate of an earlier request" };
  const ended = SENDS_MONEY.includes(command.kind)
    ? known.find((resource) => resource.kind !== "ledger_transaction" && !isOpen(resource))
    : known.find(({ kind, state }) => kind === "collection" && state === "failed");
  if (ended) return failed(`Mono reports it ${ended.state}`);
  return (await isBatchCanceled(db, command))
    ? failed("its batch was canceled at Mono")
    : { state: "accepted", reason: null };
}

/** Brings a command that Mono is known to have up to what the books know of it. `learnt` is what has just been heard. */
export async function followCommand(books: Books, before: Command, learnt: Partial<Command> = {}): Promise<void> {
  const finding = await findingOn(books.tx, { ...before, ...learnt });
  const isUndecided = finding.state === "accepted" || finding.state === "unknown";
  if (isUndecided && (hasEnded(before) || before.state === "settled")) {
    if (hasEnded(before) && !before.provider_id && finding.state === "accepted") {
      await openExceptions(books, [
        exceptionAbout(before, "command_revived", `it was ${before.state}, and Mono has it in progress`),
      ]);
    }
    return void (await changeCommand(books, before, learnt));
  }
  if (hasEnded(before) && finding.state === "failed") return void (await changeCommand(books, before, learnt));
  if (hasEnded(before) && SENDS_MONEY.includes(before.kind)) {
    await openExceptions(books, [
      exceptionAbout(before, "paid_after_failure", `it was ${before.state}, and Mono has now paid it`),
    ]);
  }
  const again = finding.state === "unknown" && { provider_id: null, batch_id: null, due_at: EPOCH };
  await changeCommand(books, before, { ...learnt, ...finding, ...again });
}

/** After a batch of events is written: moves on each command that it was about. */
export async function followEvents(
  books: Books,
  heard: readonly { command: Command; fact: Fact }[],
  canceledBatches: readonly string[],
): Promise<void> {
  for (const {
    command: { id },
    fact,
  } of heard) {
    const [command, provider_id] = [await lockCommand(books, id), providerIdOf(fact)];
    if (provider_id === command.provider_id) await followCommand(books, command);
    else if (command.provider_id && command.state === "settled") {
      const what = `Mono paid it as ${command.provider_id} and again as ${provider_id}`;
      if (isSettled(fact) && SENDS_MONEY.includes(command.kind))
        await openExceptions(books, [exceptionAbout(command, "paid_twice", what)]);
    } else if (provider_id && fact.state !== "duplicated" && (!command.provider_id || isSettled(fact))) {
      await followCommand(books, command, { provider_id });
    }
  }
  for (const batch of canceledBatches) {
    const isInBatch = and(eq(commands.merchant, books.merchant.id), eq(commands.batch_id, batch));
    for (const command of await books.tx.select().from(commands).where(isInBatch).for("update"))
      await followCommand(books, command);
  }
}
