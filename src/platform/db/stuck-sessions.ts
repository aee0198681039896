import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { type Loop, startLoop } from "../values/loop.ts";
import type { Db } from "./database.ts";

const ABANDONED_AFTER = "10 seconds";
const LOOK_EVERY_MS = 2000;

/**
 * Ends Asiento's own transactions whose client has fallen silent, since they would hold their locks for hours.
 * PostgreSQL's idle timeouts are no use here: they do not run when the silence begins in the middle of a statement.
 */
const endAbandoned = sql`
  select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user and application_name = 'asiento'
    and xact_start is not null and wait_event_type = 'Client' and state_change < now() - ${ABANDONED_AFTER}::interval`;

/** A pooler keeps a session that opened read-only for an hour after the database takes writes again. */
const endIfReadOnly = sql`
  select pg_terminate_backend(pg_backend_pid()) where current_setting('default_transaction_read_only') = 'on'`;

export function endStuckSessions(db: Db, log: Logger): Loop {
  return startLoop(async () => {
    // An outage is reported by those whom it hurts.
    const ended = await db.execute(endAbandoned).catch(() => []);
    if (ended.length) log.warn({ transactions: ended.length }, "abandoned transactions were ended");
    await db.execute(endIfReadOnly).catch(() => []);
    return LOOK_EVERY_MS;
  });
}
