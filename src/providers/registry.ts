import { type Kinds, type Lifecycle, PAYMENT_KINDS, SETTLEMENT_KINDS } from "../lifecycle/tables.ts";
import { PROVIDERS } from "./all.ts";
import type { CommandKind } from "./api.ts";
import type { Webhooks } from "./provider.ts";

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as [ProviderName, ...ProviderName[]];

export function isProviderName(name: string): name is ProviderName {
  return Object.hasOwn(PROVIDERS, name);
}

/** Names are stored, and shown without their provider, so no two providers may share one. */
function merged<T>(tables: readonly Record<string, T>[]): Map<string, T> {
  const entries = tables.flatMap((table) => Object.entries(table));
  const byName = new Map(entries);
  if (byName.size < entries.length) throw new Error("two providers have a kind of the same name");
  return byName;
}

function named<T>(table: Map<string, T>, name: string): T {
  const found = table.get(name);
  if (!found) throw new Error(`no provider has the kind ${name}`);
  return found;
}

const providers = Object.values(PROVIDERS);
const kinds = [PAYMENT_KINDS, SETTLEMENT_KINDS, ...providers.flatMap((provider) => provider.kinds ?? [])];
const lifecycles = merged<Lifecycle>(kinds.map((each) => each.lifecycles));
const commands = providers.flatMap((provider) => Object.entries(provider.commands ?? {}));

export const KINDS = [...lifecycles.keys()];
export const lifecycleOf = (kind: string): Lifecycle => named(lifecycles, kind);
export const kindsWhere = (test: (lifecycle: Lifecycle) => unknown): string[] =>
  KINDS.filter((kind) => test(lifecycleOf(kind)));

export const COMMAND_KINDS = [...new Set(commands.map(([kind, { shownAs }]) => shownAs ?? kind))];

/** A kind of command at one provider. */
export interface KindAt {
  provider: ProviderName;
  kind: string;
}

export const commandsOf = (provider: ProviderName): [kind: string, CommandKind][] =>
  Object.entries(PROVIDERS[provider].commands ?? {});

export function kindOf({ provider, kind }: KindAt): CommandKind {
  const found = PROVIDERS[provider].commands?.[kind];
  if (!found) throw new Error(`${provider} takes no command of the kind ${kind}`);
  return found;
}

export function webhooksOf(provider: ProviderName): Webhooks {
  const { webhooks } = PROVIDERS[provider];
  if (!webhooks) throw new Error(`${provider} has no webhooks`);
  return webhooks;
}

/** The providers' kinds and states, as people read them. */
export const PROVIDERS_WORDS: Kinds["words"] = {
  en: Object.assign({}, ...kinds.map(({ words }) => words.en)),
  es: Object.assign(
    {},
    ...commands.map(([kind, { spanish }]) => ({ [kind]: spanish })),
    ...kinds.map(({ words }) => words.es),
  ),
};
