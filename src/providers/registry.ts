import { type Kinds, type Lifecycle, PAYMENT_KINDS, SETTLEMENT_KINDS } from "../lifecycle/tables.ts";
import type { Operation } from "./api.ts";
import { mercadopago } from "./mercadopago/provider.ts";
import { mono } from "./mono/provider.ts";
import { standard } from "./standard/provider.ts";
import { stripe } from "./stripe/provider.ts";
import { wompi } from "./wompi/provider.ts";

export const PROVIDERS = { mono, standard, stripe, wompi, mercadopago };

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
const operations = merged(providers.map(({ api }) => api?.operations ?? {}));

export const KINDS = [...lifecycles.keys()];
export const lifecycleOf = (kind: string): Lifecycle => named(lifecycles, kind);
export const kindsWhere = (test: (lifecycle: Lifecycle) => unknown): string[] =>
  KINDS.filter((kind) => test(lifecycleOf(kind)));

export const COMMAND_KINDS = [...operations.keys()];
export const operationOf = ({ kind }: { kind: string }): Operation => named(operations, kind);

/** The providers' kinds and states, as people read them. */
export const PROVIDERS_WORDS: Kinds["words"] = {
  en: Object.assign({}, ...kinds.map(({ words }) => words.en)),
  es: Object.assign(
    {},
    ...[...operations].map(([kind, { spanish }]) => ({ [kind]: spanish })),
    ...kinds.map(({ words }) => words.es),
  ),
};
