import type { Logger } from "pino";
import type { Call } from "../platform/calls/call.ts";
import type { Db } from "../platform/db/database.ts";
import type { Clock } from "../platform/values/clock.ts";
import type { ListBanks } from "./banks.ts";
import type { ConnectionOf } from "./connections.ts";
import type { Tokens } from "./tokens/find.ts";

/** What a running server gives to operations and to background work. */
export interface Services {
  db: Db;
  log: Logger;
  clock: Clock;
  /** Makes an HTTP request to another host. */
  call: Call;
  connectionOf: ConnectionOf;
  listBanks: ListBanks;
  tokens: Tokens;
  /** Where people reach this server, if the settings say. */
  public_url: string | undefined;
  /** Tells the outbox that a command is due. It is only a hint, since the outbox also polls. */
  wake(): void;
}
