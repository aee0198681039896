import { drizzle } from "drizzle-orm/postgres-js";
import type { Logger } from "pino";
import { connect, type Server } from "./connect.ts";
import type { Db } from "./database.ts";

const QUERY_TIMEOUT_S = 5;

/** Connections whose queries, and by default whose waits for a free connection, end after a few seconds. */
export function openPool(
  server: Server,
  log: Logger,
  options: { max: number; queue_timeout?: number },
): { db: Db; close(): Promise<void> } {
  const client = connect(server, log, { query_timeout: QUERY_TIMEOUT_S, queue_timeout: QUERY_TIMEOUT_S, ...options });
  return { db: drizzle(client), close: () => client.end({ timeout: 2 }) };
}
