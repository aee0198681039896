import { and, eq, or, sql } from "drizzle-orm";
import { isReportRow } from "../ledger/allocation/members.ts";
import { type Located, loadWithParts, type Saved } from "../ledger/resources/load.ts";
import type { Fact, Resource } from "../lifecycle/resource.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { groupBy } from "../platform/values/list.ts";
import { COMMAND_PREFIX } from "../providers/command-ids.ts";
import type { Facts } from "../providers/provider.ts";
import { commandsOf, type KindAt, kindOf } from "../providers/registry.ts";
import type { ProviderRecord } from "./schema.ts";
import { type Command, commands } from "./schema.ts";

export type CommandOf = (located: Located<Fact>) => Command | undefined;

/** The kind of command that can bring about such a fact at its source, and the id that the provider gave that command. */
export function causeOf(
  { sources }: Merchant,
  { source, resource: fact }: Located<Fact>,
): (KindAt & { provider_id: string | null }) | undefined {
  const provider = sources.get(source)?.provider;
  if (!provider) return undefined;
  for (const [kind, { linkOf, actsOn }] of commandsOf(provider)) {
    const field = !actsOn && linkOf(fact);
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
  const named = found.flatMap((command) => [command.id, command.provider_id].map((id) => ({ id, command })));
  const byId = groupBy(named, ({ id, command }) => `${command.source} ${id}`);
  return (located) =>
    idsOf(located)
      .flatMap((id) => byId.get(`${located.source} ${id}`) ?? [])
      .find(({ command }) => !kindOf(command).actsOn && kindOf(command).linkOf(located.resource))?.command;
}

/** The account that a command named, where its movements can be told to be of that account. */
export function accountAskedBy(command: Command): string | null {
  const { isLooselyLinked, askedBy } = kindOf(command);
  return isLooselyLinked ? null : askedBy(command).account_id;
}

/** A fact with what its command knows: the business's own reference, where the provider has the command's id, and the account. */
function withCommand(fact: Fact, command: Command, held: Resource | undefined): Fact {
  return {
    ...fact,
    external_id: command.reference,
    reference: fact.reference ?? held?.reference ?? command.id,
    parent_id: fact.parent_id ?? held?.parent_id ?? null,
    // Once it has settled, its account is in its terms.
    account_id: fact.account_id ?? (held?.settled_terms ? null : accountAskedBy(command)),
  };
}

/** An event's facts with what its command knows. A sale's payment has the same labels as its capture. */
export function factsWithCommand(facts: Facts, command: Command | undefined, held: Resource | undefined): Facts {
  if (!command) return facts;
  const [first, ...implied] = facts;
  const own = withCommand(first, command, held);
  const { external_id, reference } = own;
  return [own, ...implied.map((each) => (first.kind === "capture" ? { ...each, external_id, reference } : each))];
}

export type ResourcesOf = (command: Command, record: ProviderRecord) => Saved[];

/** Finds the resources that belong to each of these commands' records. */
export async function loadRecorded(db: Db, merchant: Merchant, all: readonly Command[]): Promise<ResourcesOf> {
  const ids = all.flatMap(({ records }) => records.map(({ id }) => id));
  const named = (await loadWithParts(db, merchant, ids)).flatMap((each) =>
    (["id", "parent_id"] as const).map((field) => ({ ...each, field })),
  );
  const byId = groupBy(named, ({ source, resource, field }) => `${source} ${resource[field]}`);
  return (command, { id, is_row }) =>
    (byId.get(`${command.source} ${id}`) ?? [])
      .filter(
        ({ resource, field }) => field === (is_row ? isReportRow(resource) && "id" : kindOf(command).linkOf(resource)),
      )
      .map(({ resource }) => resource);
}

/** All the resources of a command's records. */
export const recordedBy = (resourcesOf: ResourcesOf, command: Command): Saved[] =>
  command.records.flatMap((record) => resourcesOf(command, record));
