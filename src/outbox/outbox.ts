import type { Call } from "../calls/call.ts";
import type { Db } from "../db/database.ts";
import type { Clock } from "../values/clock.ts";
import type { ListBanks } from "./banks.ts";
import type { ClientOf } from "./clients.ts";

/** What the doors need in order to speak to Mono. */
export interface Outbox {
  db: Db;
  clock: Clock;
  call: Call;
  clientOf: ClientOf;
  listBanks: ListBanks;
  /** Says that something has become due. Only a hint: every lane also polls. */
  wake(): void;
  stop(): Promise<void>;
}
