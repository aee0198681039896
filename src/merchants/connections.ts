import { Pace } from "../platform/calls/pace.ts";
import { LONG_WAIT_MS } from "../platform/calls/retry.ts";
import type { Db } from "../platform/db/database.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Instant } from "../platform/values/instant.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { Connection } from "../providers/api.ts";
import type { ClientOptions, Pacing } from "../providers/client.ts";
import type { Merchant, SourceApi } from "./merchant.ts";
import { canRead } from "./merchant.ts";
import { say } from "./messages.ts";
/** The connection of a merchant's source. Refuses, saying what to set, unless it reaches the channel, or without one can read. */
export type ConnectionOf = (merchant: Merchant, source: string, channel?: string) => Connection;

/** Called when a source's provider has asked for a wait of over an hour. It must not throw. */
export type OnLongWait = (
  merchant: Merchant,
  wait: { source: string; fingerprint: string; until: Instant },
) => Promise<void>;

export function startConnections(db: Db, options: Omit<ClientOptions, "paceOf">, onLongWait: OnLongWait): ConnectionOf {
  const paces = new Map<string, Pace>();
  const connections = new Map<string, Connection>();

  function open(merchant: Merchant, source: string, { connect, requests_per_second }: SourceApi): Connection {
    function paceOf(fingerprint: string): Pacing {
      const pace = paces.get(fingerprint) ?? new Pace(db, fingerprint, 1 / requests_per_second);
      paces.set(fingerprint, pace);
      return {
        fingerprint,
        takeTurn: (signal) => pace.takeTurn(signal),
        heldUntil: (tx) => pace.heldUntil(tx),
        async hold(until_ms) {
          await pace.hold(until_ms);
          if (until_ms - options.clock() > LONG_WAIT_MS)
            await onLongWait(merchant, { source, fingerprint, until: instantAt(until_ms) });
        },
      };
    }
    return connect({ ...options, paceOf });
  }

  return (merchant, name, channel) => {
    const source = merchant.sources.get(name);
    const provider = source && PROVIDERS[source.provider];
    if (!source || !provider?.api)
      throw Refusal.field(422, "source_unknown", "source", say.source_without_api({ source: name }));
    const connection = source.api && (connections.get(name) ?? open(merchant, name, source.api));
    if (connection) connections.set(name, connection);
    if (connection && (channel ? source.api?.channels.includes(channel) : canRead(source))) return connection;
    const about = { provider: provider.title, source: name, variables: provider.api.variablesFor(channel) };
    throw Refusal.field(422, "api_not_configured", "source", say.api_not_configured(about));
  };
}
