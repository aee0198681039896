import { and, eq, or, sql } from "drizzle-orm";
import { type Located, loadWithParts, type Saved } from "../ledger/resources/load.ts";
import type { Fact, Resource } from "../lifecycle/resource.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { commandsOf, type KindAt, kindOf } from "../providers/registry.ts";
import { type Command, commands } from "./schema.ts";

export const COMMAND_PREFIX = "cmd_";

const COMMAND_ID = new RegExp(`^${COMMAND_PREFIX}[0-9a-f]{24}$`);

/** It is spelt as Asiento spells its commands' ids. */
export const isCommandId = (text: string | null): text is string => text !== null && COMMAND_ID.test(text);

export type CommandOf = (located: Located<Fact>) => Command | undefined;

/** The kind of command that can bring about such a fact at its source, and the id that the provider gave that command. */
export function causeOf(
  { sources }: Merchant,
  { source, resource: fact }: Located<Fact>,
): (KindAt & { provider_id: string | null }) | undefined {
  const provider = sources.get(source)?.provider;
  if (!provider) return undefined;
  for (const [kind, { linkOf }] of commandsOf(provider)) {
    const field = linkOf(fact);
    if (field) return { provider, kind, provider_id: fact[field] };
  }
  return undefined;
}

/**
 * Finds the commands that these facts are about: by our external id, which a webhook knows before we know the provider's, or by
 * the provider's. A row of the provider's may lack the link's id, which `heldOf` may have from an earlier webhook.
 */
export async function findCommands(
  db: Db,
  merchant: Merchant,
  facts: readonly Located<Fact>[],
  heldOf: (located: Located) => Fact | undefined = () => undefined,
): Promise<CommandOf> {
  function idsOf(located: Located<Fact>): string[] {
    const { source, resource: fact } = located;

    const ours = fact.external_id?.startsWith(COMMAND_PREFIX) ? [fact.external_id] : [];
    const cause = (ours.length || merchant.sources.get(source)?.api) && causeOf(merchant, located);
    if (!cause) return [];
    const held = heldOf(located);
    const theirs = cause.provider_id ?? (held && causeOf(merchant, { source, resource: held })?.provider_id);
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
      .map((id) => byId.get(`${located.source} ${causeOf(merchant, located)?.kind} ${id}`))
      .find(Boolean);
}

/** The account that a command named, where its movements can be told to be of that account. */
export function accountAskedBy(command: Command): string | null {
  const { isLooselyLinked, askedBy } = kindOf(command);
  return isLooselyLinked ? null : askedBy(command).account_id;
}

/** A fact with what its command knows: the business's own reference, where the provider has the command's id, and the account. */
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

export type ResourcesOf = (command: Command, provider_id: string) => Saved[];

/** Finds the resources that belong to each of these commands' records. */
export async function loadRecorded(db: Db, merchant: Merchant, all: readonly Command[]): Promise<ResourcesOf> {
  const byRecord = new Map<string, Saved[]>();
  for (const { source, resource } of await loadWithParts(
    db,
    merchant,
    all.flatMap(({ records }) => records.map(({ id }) => id)),
  )) {
    const cause = causeOf(merchant, { source, resource });
    const key = `${source} ${cause?.kind} ${cause?.provider_id}`;
    byRecord.get(key)?.push(resource) ?? byRecord.set(key, [resource]);
  }
  return ({ source, kind }, provider_id) => byRecord.get(`${source} ${kind} ${provider_id}`) ?? [];
}
