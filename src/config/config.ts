import type { Merchant } from "../merchants/merchant.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { ProxySettings } from "../platform/calls/call.ts";
import type { Storage } from "../platform/db/database.ts";

export interface Config {
  host: string;
  port: number;
  /** Where people reach Asiento, if not at its own address. The path is empty, or ends in no slash. */
  public_url: { origin: string; path: string } | undefined;
  log_level: string;
  is_production: boolean;
  storage: Storage;
  proxy: ProxySettings | undefined;
  merchants: Merchant[];
  tokens: Token[];
  /** Where the secrets that were generated are kept, when some were. */
  generated_secrets: string | undefined;
}
