import type { Merchant } from "../config/config.ts";
import type { Call } from "../platform/calls/call.ts";
import { Pace } from "../platform/calls/pace.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { MonoClient, type Product } from "./mono/client.ts";

const VARIABLES = {
  banking: "MONO_API_URL and MONO_API_KEY",
  breb: "MONO_BREB_URL, MONO_BREB_CLIENT_ID and MONO_BREB_CLIENT_SECRET",
};

/** The client of a merchant's source. Refuses, saying what to set, when that source cannot reach the product. */
export type ClientOf = (merchant: Merchant, source: string, product?: Product) => MonoClient;

export function startClients(db: Db, options: { clock: Clock; timeout_ms: number; call: Call }): ClientOf {
  const paces = new Map<string, Pace>();
  function paceOf(fingerprint: string, gap_s: number): Pace {
    const pace = paces.get(fingerprint) ?? new Pace(db, fingerprint, gap_s);
    paces.set(fingerprint, pace);
    return pace;
  }
  const clients = new Map<string, MonoClient>();
  return (merchant, name, product) => {
    const source = merchant.sources.get(name);
    if (source?.provider !== "mono")
      throw Refusal.field(422, "source_unknown", "source", `this merchant has no source of Mono's named ${name}`);
    if (!source.api || (product && !source.api[product])) {
      const advice = `set ${VARIABLES[product ?? "banking"]}, or give the source its own in the config file`;
      throw Refusal.field(
        422,
        "api_not_configured",
        "source",
        `nothing is sent to Mono for ${name} until you ${advice}`,
      );
    }
    const client = clients.get(name) ?? new MonoClient(source.api, { ...options, paceOf });
    clients.set(name, client);
    return client;
  };
}
