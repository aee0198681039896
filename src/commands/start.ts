import type { Logger } from "pino";
import type { Merchant } from "../config/config.ts";

import type { Call } from "../platform/calls/call.ts";
import { startDispatcher } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import { startClients } from "../providers/connections.ts";
import { cacheBanks } from "./banks.ts";
import type { Outbox } from "./outbox.ts";
import { adoptCommands, attemptCommand, type Lane, takeCommand } from "./send.ts";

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
  const clientOf = startClients(db, options);
  const lanes = merchants.flatMap((merchant) =>
    [...merchant.sources.values()].flatMap((source) =>
      (["banking", "breb"] as const)
        .filter((product) => source.api?.[product])
        .flatMap((product) =>
          (["interactive", "batch"] as const).map(
            (priority): Lane => ({
              db,
              clock,
              client: clientOf(merchant, source.name),
              merchant,
              source,
              product,
              priority,
            }),
          ),
        ),
    ),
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
    clientOf,
    call: options.call,
    listBanks: cacheBanks(clientOf, clock),
    wake() {
      for (const dispatcher of dispatchers) dispatcher.wake();
    },
    stop: async () => void (await Promise.all(dispatchers.map(({ stop }) => stop()))),
  };
}
