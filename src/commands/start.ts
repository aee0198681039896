import type { Logger } from "pino";
import type { Merchant, Source } from "../config/config.ts";
import type { Call } from "../platform/calls/call.ts";
import { startDispatcher } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import { PRIORITIES } from "../providers/client.ts";
import { startConnections } from "../providers/connections.ts";
import { cacheBanks } from "./banks.ts";
import type { Outbox } from "./outbox.ts";
import { attemptCommand } from "./send.ts";
import { adoptCommands, type Lane, takeCommand } from "./take.ts";

const CALLS_PER_LANE = 8;

/** Starts a dispatcher for each lane of commands. */
export async function startOutbox(options: {
  call: Call;
  db: Db;
  log: Logger;
  clock: Clock;
  timeout_ms: number;
  merchants: readonly Merchant[];
}): Promise<Outbox> {
  const { db, log, clock, merchants } = options;
  const connectionOf = startConnections(db, options);
  function lanesOf(merchant: Merchant, source: Source): Lane[] {
    const connection = source.api && connectionOf(merchant, source.name);
    const { sender } = connection ?? {};
    if (!connection || !sender) return [];
    return connection.channels.flatMap((channel) =>
      PRIORITIES.map((priority) => ({ db, clock, connection, sender, merchant, source, channel, priority })),
    );
  }
  const lanes = merchants.flatMap((merchant) =>
    [...merchant.sources.values()].flatMap((source) => lanesOf(merchant, source)),
  );
  for (const lane of lanes) await adoptCommands(lane);
  const dispatchers = lanes.map((lane) =>
    startDispatcher({
      log,
      width: CALLS_PER_LANE,
      take: (_room, stopping) => takeCommand(lane, stopping),
      attempt: (task, signal) => attemptCommand(lane, task, signal),
    }),
  );
  return {
    db,
    clock,
    connectionOf,
    call: options.call,
    listBanks: cacheBanks(connectionOf, clock),
    wake() {
      for (const dispatcher of dispatchers) dispatcher.wake();
    },
    stop: async () => void (await Promise.all(dispatchers.map(({ stop }) => stop()))),
  };
}
