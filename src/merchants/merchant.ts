import type { Instant } from "../platform/values/instant.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { Access, CommandKind } from "../providers/api.ts";
import { SIGNED } from "../providers/api.ts";
import type { Mode } from "../providers/provider.ts";
import type { ProviderName } from "../providers/registry.ts";
import { commandsOf } from "../providers/registry.ts";
import type { AlegraSettings, Login, SiigoSettings, VoucherTarget } from "./voucher-settings.ts";

export interface SourceApi extends Access {
  requests_per_second: number;
  reconcile_days: number;
  reconcile_daily: boolean;
}

export interface Source {
  name: string;
  provider: ProviderName;
  /** None for a source without webhooks, or that has left the configuration. */
  secrets: string[];
  /** Types that are stored and never posted. */
  ignore: string[];
  /** Events of the other mode are ignored. Without one, none is. */
  mode?: Mode | undefined;
  /** Its fields in the config file. */
  settings?: Record<string, unknown> | undefined;
  /** After how many days money that has not moved on needs a person. */
  limits?: { clearing_days: number; in_transit_days: number } | undefined;
  api?: SourceApi | undefined;
  /** The ids "." and "..", if stored events already have them. New events with such an id get their hash in its place. */
  dot_ids?: string[];
}

export interface Merchant {
  id: string;
  time_zone: string;
  /** Movements from before this moment are in the opening balance. */
  books_start: Instant | null;
  sources: Map<string, Source>;
  /** The config file's, and then the defaults. */
  posting_rules: PostingRule[];
  /** The version of the posting rules, once they are stored. */
  rules_version: number | null;
  /** No request may take an account under one of these below zero. */
  no_overdraft: string[];
  /** A payout may take an account under one of these below zero, and no other under `liabilities`. */
  may_overdraw: string[];
  /** In minor units, by currency. Undefined where no payout needs a second person. */
  second_approver_over: Partial<Record<string, bigint>> | undefined;
  /** The company's own code for an account and those below it. */
  account_codes: Record<string, string>;
  siigo: SiigoSettings;
  alegra: AlegraSettings;
  /** For each accounting program whose credentials are set. */
  voucher_logins: Partial<Record<VoucherTarget, Login>>;
  /** Where changes are pushed. */
  notify: { url: string; secrets: string[] } | undefined;
  /** Where people are told of trouble. It holds a secret. */
  alert_url: string | undefined;
  /** After how long personal data is erased by itself. */
  retention: { days: number; keep_identity: boolean } | undefined;
}

/** Its provider can be asked what it has. */
export const canRead = ({ api }: Source): boolean => Boolean(api?.channels.some((channel) => channel !== SIGNED));

/** The kinds of command that a source's settings let it send. */
export const commandsAt = ({ provider, api }: Source): [kind: string, CommandKind][] =>
  commandsOf(provider).filter(([, { channel }]) => api?.channels.includes(channel));

export const providerTitle = (merchant: Merchant, source: string): string =>
  PROVIDERS[sourceOf(merchant, source).provider].title;

export function sourceOf(merchant: Merchant, name: string): Source {
  const source = merchant.sources.get(name);
  if (!source) throw new Error(`this server has no source named ${name}; restart it with the current configuration`);
  return source;
}

/** Chooses the other account for the movements that meet all of its conditions. */
export interface PostingRule {
  kind?: string | undefined;
  source?: string | undefined;
  provider_account?: string | undefined;
  reference_prefix?: string | undefined;
  /** Words in the other party's name, or their whole document. */
  counterparty?: string | undefined;
  /** Words in a deposit's description. */
  description?: string | undefined;
  /** The deposit has the amount of a gateway's payout that was in transit. */
  brings_payout?: boolean;
  account: string;
  /** The percent of IVA that a sale's amount includes. Such a rule is only for sales and their refunds. */
  iva?: number | undefined;
  /** It is one of Asiento's own, and not from the config file. */
  is_default?: boolean;
}
