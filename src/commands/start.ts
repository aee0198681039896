import { sql } from "drizzle-orm";
import type { Merchant, Source } from "../merchants/merchant.ts";
import type { Services } from "../merchants/services.ts";
import { startDispatcher, wakeWhenDue } from "../platform/calls/dispatcher.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Loop } from "../platform/values/loop.ts";
import { PRIORITIES } from "../providers/client.ts";
import { type PayoutGate, startPayoutGate } from "./restore/gate.ts";
import { attemptCommand } from "./send.ts";
import { type Lane, takeCommand } from "./take.ts";

const CALLS_PER_LANE = 8;

/** Starts a dispatcher for each lane of commands. */
export function startOutbox({ db, log, clock, connectionOf, wake }: Services, merchants: readonly Merchant[]): Loop {
  const gates: PayoutGate[] = [];

  function lanesOf(merchant: Merchant, source: Source): Lane[] {
    const { channels = [] } = source.api ?? {};
    const connection = source.api && connectionOf(merchant, source.name, channels[0]);
    const { sender } = connection ?? {};
    if (!connection || !sender) return [];
    const gate = startPayoutGate({ db, log, clock, merchant, source, sender, onChecked: wake });
    gates.push(gate);
    return channels.flatMap((channel) =>
      PRIORITIES.map((priority) => ({ db, clock, connection, sender, gate, merchant, source, channel, priority })),
    );
  }
  const lanes = merchants.flatMap((merchant) =>
    [...merchant.sources.values()].flatMap((source) => lanesOf(merchant, source)),
  );

  const dispatchers = lanes.map((lane): [string, Loop] => [
    `${lane.source.name} ${lane.priority}`,
    startDispatcher({
      log,
      width: CALLS_PER_LANE,
      take: (_room, stopping) => takeCommand(lane, stopping),
      attempt: (task, signal) => attemptCommand(lane, task, signal),
    }),
  ]);
  const sending = wakeWhenDue(
    { db, log },
    dispatchers,
    () => sql`(
    select true from commands
    where source = split_part(owner, ' ', 1) and priority = split_part(owner, ' ', 2) and due_at <= ${instantAt(clock())} limit 1)`,
  );
  return {
    wake: sending.wake,
    stop: async () => void (await Promise.all([sending, ...gates].map((each) => each.stop()))),
  };
}
