import { mono } from "./mono/provider.ts";
import { standard } from "./standard/provider.ts";

export const PROVIDERS = { mono, standard };

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as [ProviderName, ...ProviderName[]];

export function isProviderName(name: string): name is ProviderName {
  return Object.hasOwn(PROVIDERS, name);
}
