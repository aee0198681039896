import type { PostingRule } from "../ledger/allocation/rules.ts";
import type { SiigoSettings } from "../ledger/exports/siigo/settings.ts";
import type { Storage } from "../platform/db/database.ts";
import type { Instant } from "../platform/values/instant.ts";
import type { Connect } from "../providers/api.ts";
import type { Mode } from "../providers/provider.ts";
import type { ProviderName } from "../providers/registry.ts";

export const SCOPES = ["read", "operate", "pay", "post", "approve", "admin"] as const;
export type Scope = (typeof SCOPES)[number];

/** A scope, or any one of several. */
export type Needed = Scope | readonly Scope[];

export interface SourceApi {
  connect: Connect;
  requests_per_second: number;
  reconcile_days: number;
  reconcile_daily: boolean;
}

export interface Source {
  name: string;
  provider: ProviderName;
  /** None for a source that has left the configuration. */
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
  /** Which of "." and ".." a stored event has as its id, and so keeps. Any other such event is known by its hash. */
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
  /** Their version, once they are stored. */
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
  /** Where changes are pushed. */
  notify: { url: string; secrets: string[] } | undefined;
  /** Where people are told of trouble. It holds a secret. */
  alert_url: string | undefined;
  /** After how long personal data is erased by itself. */
  retention: { days: number; keep_identity: boolean } | undefined;
}

export interface Token {
  name: string;
  /** Of its secret. */
  hash: string;
  merchant: Merchant;
  /** Its own name, and those of the tokens that made it and could pay or approve. */
  stands_for: readonly string[];
  scopes: readonly Scope[];
  /** Whether it sees names, documents, typed texts and raw bodies. */
  personal_data: boolean;
}

export interface Config {
  host: string;
  port: number;
  /** Where people reach Asiento, if not at its own address. The path is empty, or ends in no slash. */
  public_url: { origin: string; path: string } | undefined;
  log_level: string;
  is_production: boolean;
  storage: Storage;
  /** The proxy for calls out, and the hosts that are called without it. */
  proxy: { url: string; except: string } | undefined;
  merchants: Merchant[];
  tokens: Token[];
  /** Where the secrets that were generated are kept, when some were. */
  generated_secrets: string | undefined;
}

/** `operate` allows all that `post` does. No other scope implies another. */
export const hasScope = ({ scopes }: Token, needed: Needed): boolean =>
  [needed].flat().some((scope) => scopes.includes(scope) || (scope === "post" && scopes.includes("operate")));

export function sourceOf(merchant: Merchant, name: string): Source {
  const source = merchant.sources.get(name);
  if (!source) throw new Error(`this server has no source named ${name}; restart it with the current configuration`);
  return source;
}
