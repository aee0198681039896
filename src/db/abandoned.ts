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
export function endAbandonedTransactions(db: Db, log: Logger): Loop {
  return startLoop(async () => {
    const ended = await db
      .execute(sql`
        select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and usename = current_user and application_name = 'asiento'
          and xact_start is not null and wait_event_type = 'Client' and state_change < now() - ${ABANDONED_AFTER}::interval`)
      // An outage is reported by those whom it hurts.
      .catch(() => []);
    if (ended.length) log.warn({ transactions: ended.length }, "abandoned transactions were ended");
    return LOOK_EVERY_MS;
  });
}
