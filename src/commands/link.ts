import { and, eq, or, sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Located } from "../ledger/resources/load.ts";
import { resources } from "../ledger/resources/schema.ts";
import type { Fact, Resource } from "../lifecycle/resource.ts";
import type { Kind } from "../lifecycle/tables.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { askedBy, type CommandKind } from "../providers/mono/commands.ts";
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

export type CommandOf = (located: Located<Fact>) => Command | undefined;

export function providerIdOf(fact: Fact): string | null {
  const cause = CAUSES[fact.kind];
  // A fee may name the payout too, and says nothing of its fate.
  return cause && (fact.kind !== "ledger_transaction" || fact.purpose === "payout") ? fact[cause[1]] : null;
}

/**
 * Finds the commands that these facts are about: by our external id, which a webhook knows before we know Mono's, or by
 * Mono's. A row of Mono's may lack the link's id, which `heldOf` may have from an earlier webhook.
 */
export async function findCommands(
  db: Db,
  merchant: Merchant,
  facts: readonly Located<Fact>[],
  heldOf: (located: Located) => Fact | undefined = () => undefined,
): Promise<CommandOf> {
  function idsOf(located: Located<Fact>): string[] {
    const { source, resource: fact } = located;
    if (!CAUSES[fact.kind] || (fact.kind === "ledger_transaction" && !providerIdOf(fact))) return [];
    const ours = fact.external_id?.startsWith(COMMAND_PREFIX) ? [fact.external_id] : [];
    if (!ours.length && !merchant.sources.get(source)?.api) return [];
    const held = heldOf(located);
    const theirs = providerIdOf(fact) ?? (held && providerIdOf(held));
    return theirs ? [...ours, theirs] : ours;
  }
  const wanted = facts.flatMap(idsOf);
  if (!wanted.length) return () => undefined;
  const ids = arrayOf(wanted, "text");
  const found = await db
    .select()
    .from(commands)
    .where(and(eq(commands.merchant, merchant.id), or(sql`id = any(${ids})`, sql`provider_id = any(${ids})`)));
  const byId = new Map(
    found.flatMap((command) =>
      [command.id, command.provider_id].map((id) => [`${command.source} ${command.kind} ${id}`, command]),
    ),
  );
  return (located) =>
    idsOf(located)
      .map((id) => byId.get(`${located.source} ${CAUSES[located.resource.kind]?.[0]} ${id}`))
      .find(Boolean);
}

/** The account that a command named. Core's movements name none, and all of them go to one account. */
export const accountAskedBy = (command: Command): string | null =>
  command.kind === "disbursement" ? null : askedBy(command).account_id;

/** A fact with what its command knows: the business's own reference, where Mono has the command's id, and the account. */
export function withCommand(fact: Fact, command: Command, held: Resource | undefined): Fact {
  return {
    ...fact,
    external_id: command.reference,
    reference: fact.reference ?? held?.reference ?? command.id,
    parent_id: fact.parent_id ?? held?.parent_id ?? null,
    // Once it has settled, its account is in its terms.
    account_id: fact.account_id ?? (held?.settled_terms ? null : accountAskedBy(command)),
  };
}

/** The resources that belong to one of a command's records. */
export async function resourcesOf(
  db: Db,
  { merchant, source, kind }: Command,
  provider_id: string,
): Promise<(typeof resources.$inferSelect)[]> {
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
