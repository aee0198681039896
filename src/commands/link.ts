import { and, eq, or, sql } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { arrayOf } from "../db/rows.ts";
import type { Fact } from "../lifecycle/resource.ts";
import type { Kind } from "../lifecycle/tables.ts";
import type { CommandKind } from "../providers/mono/commands.ts";
import { resources } from "../resources/schema.ts";
import { type Command, commands } from "./schema.ts";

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

export function providerIdOf(fact: Fact): string | null {
  const cause = CAUSES[fact.kind];
  // A fee may name the payout too, and says nothing of its fate.
  return cause && (fact.kind !== "ledger_transaction" || fact.purpose === "payout") ? fact[cause[1]] : null;
}

/** Finds the commands that these facts are about: by our external id, which a webhook knows before we know Mono's. */
export async function findCommands({ tx, merchant }: Books, facts: readonly Sourced[]): Promise<CommandOf> {
  const isOurs = ({ fact }: Sourced) => fact.external_id?.startsWith(COMMAND_PREFIX);
  const wanted = facts.filter(
    (each) =>
      (providerIdOf(each.fact) || each.fact.kind.startsWith("collection")) &&
      (isOurs(each) || merchant.sources.get(each.source)?.api),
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
