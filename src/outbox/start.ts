import type { Logger } from "pino";
import type { Call } from "../calls/call.ts";
import { startDispatcher } from "../calls/dispatcher.ts";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";
import { startPushing } from "../feed/push.ts";
import type { Clock } from "../values/clock.ts";
import { cacheBanks } from "./banks.ts";
import { startClients } from "./clients.ts";
import type { Outbox } from "./outbox.ts";
import { adoptCommands, attemptCommand, type Lane, takeCommand } from "./send.ts";

const CALLS_PER_LANE = 8;

/** Starts a dispatcher for each lane of commands, and one for each merchant's notifications. */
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
  const dispatchers = [
    ...lanes.map((lane) =>
      startDispatcher({
        log,
        width: CALLS_PER_LANE,
        take: (_room, stopping) => takeCommand(lane, stopping),
        attempt: (task, signal) => attemptCommand(lane, task, signal),
      }),
    ),
    ...merchants.flatMap((merchant) => startPushing(merchant, options) ?? []),
  ];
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
