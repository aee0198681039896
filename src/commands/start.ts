import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Merchant, Source } from "../config/config.ts";
import type { Call } from "../platform/calls/call.ts";
import { startDispatcher, wakeWhenDue } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Loop } from "../platform/values/loop.ts";
import { PRIORITIES } from "../providers/client.ts";
import { startConnections } from "../providers/connections.ts";
import { cacheBanks } from "./banks.ts";
import type { Outbox } from "./outbox.ts";
import type { PayoutGate } from "./restore/gate.ts";
import { startPayoutGate } from "./restore/gate.ts";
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
  let sending: Loop | undefined;
  const gates: PayoutGate[] = [];
  const wake = () => sending?.wake();

  function lanesOf(merchant: Merchant, source: Source): Lane[] {
    const connection = source.api && connectionOf(merchant, source.name);
    const { sender } = connection ?? {};
    if (!connection || !sender) return [];
    const gate = startPayoutGate({ db, log, clock, merchant, source, sender, onChecked: wake });
    gates.push(gate);
    return connection.channels.flatMap((channel) =>
      PRIORITIES.map((priority) => ({ db, clock, connection, sender, gate, merchant, source, channel, priority })),
    );
  }
  const lanes = merchants.flatMap((merchant) =>
    [...merchant.sources.values()].flatMap((source) => lanesOf(merchant, source)),
  );
  const stop = async () => void (await Promise.all([sending, ...gates].map((each) => each?.stop())));
  try {
    for (const lane of lanes) await adoptCommands(lane);
  } catch (error) {
    await stop();
    throw error;
  }
  const dispatchers = lanes.map((lane): [string, Loop] => [
    `${lane.source.name} ${lane.priority}`,
    startDispatcher({
      log,
      width: CALLS_PER_LANE,
      take: (_room, stopping) => takeCommand(lane, stopping),
      attempt: (task, signal) => attemptCommand(lane, task, signal),
    }),
  ]);
  sending = wakeWhenDue(
    options,
    dispatchers,
    () => sql`(
    select true from commands
    where source = split_part(owner, ' ', 1) and priority = split_part(owner, ' ', 2) and due_at <= ${instantAt(clock())} limit 1)`,
  );
  return {
    db,
    clock,
    connectionOf,
    call: options.call,
    listBanks: cacheBanks(connectionOf, clock),
    wake,
    stop,
  };
}
