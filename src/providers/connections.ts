import { randomUUID } from "node:crypto";
import type { Merchant, SourceApi } from "../config/config.ts";
import { openExceptions } from "../exceptions/record.ts";
import { writeBooks } from "../platform/books/write.ts";
import { Pace } from "../platform/calls/pace.ts";
import { LONG_WAIT_MS } from "../platform/calls/retry.ts";
import type { Db } from "../platform/db/database.ts";
import { instantAt } from "../platform/values/clock.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { Connection } from "./api.ts";
import type { ClientOptions, Pacing } from "./client.ts";
import { say } from "./messages.ts";
import { PROVIDERS } from "./registry.ts";
/** The connection of a merchant's source. Refuses, saying what to set, when that source cannot reach the channel. */
export type ConnectionOf = (merchant: Merchant, source: string, channel?: string) => Connection;

export function startConnections(db: Db, options: Omit<ClientOptions, "paceOf">): ConnectionOf {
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
          if (until_ms - options.clock() <= LONG_WAIT_MS) return;
          const message = say.asked_to_wait({ provider: source, until: instantAt(until_ms) });
          // Each wait is news, though the last one was dismissed.
          const alarm = {
            kind: "long_wait",
            subject: `credential/${fingerprint}`,
            facts: randomUUID(),
            message,
            source,
          } as const;
          // The answer that asked for the wait must not be lost.
          await writeBooks(db, merchant, (books) => openExceptions(books, [alarm])).catch(() => undefined);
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
    if (connection && (!channel || connection.channels.includes(channel))) return connection;
    const about = { provider: provider.title, source: name, variables: provider.api.variablesFor(channel) };
    throw Refusal.field(422, "api_not_configured", "source", say.api_not_configured(about));
  };
}
