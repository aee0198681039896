import type { Call } from "../platform/calls/call.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import type { ConnectionOf } from "../providers/connections.ts";
import type { ListBanks } from "./banks.ts";

/** What the doors need in order to speak to Mono. */
export interface Outbox {
  db: Db;
  clock: Clock;
  call: Call;
  connectionOf: ConnectionOf;
  listBanks: ListBanks;
  /** Says that something has become due. Only a hint: every lane also polls. */
  wake(): void;
  stop(): Promise<void>;
}
