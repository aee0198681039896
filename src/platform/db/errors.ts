import { DrizzleQueryError } from "drizzle-orm";
import postgres from "postgres";
import { say } from "../messages.ts";
import type { Message } from "../values/message.ts";

/** drizzle's own message quotes the query's parameters, and so payloads. Only its cause may be shown. */
function unwrap(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

function codeOf(error: unknown): string {
  const cause = unwrap(error);
  return cause instanceof Error && "code" in cause ? String(cause.code) : "";
}

/** SQLSTATEs for a lost connection, a deadlock, a full disk, a shutdown, a standby or a busy lock; then the driver's. */
const PASSING = /^(08|40|53|57|58|25006|25P03|55P03|CONNECT|QUERY_TIMEOUT|QUEUE_TIMEOUT|CANCEL_|E[A-Z_]{2,}$)/;

/** True when the database, not the work, is at fault, so that the same work may succeed later. */
export function isOutage(error: unknown): boolean {
  const code = codeOf(error);
  return PASSING.test(code) && !code.startsWith("ERR_");
}

const CAUSES: [codes: RegExp, cause: Message][] = [
  [/^25006$/, say.database_read_only()],
  [/^(53100|ENOSPC|EDQUOT|EFBIG)$/, say.database_disk_full()],
  [/^(58030|EIO|EROFS)$/, say.database_disk_failing()],
  [/^53300$/, say.database_crowded()],
];

/** The cause of an outage, in words that any caller may be told. */
export function causeOfOutage(error: unknown): Message {
  const own = unwrap(error);
  // The driver reports a closed connection, with what closed it as the cause.
  const found = [codeOf(own), codeOf(own instanceof Error && own.cause)];
  return CAUSES.find(([codes]) => found.some((code) => codes.test(code)))?.[1] ?? say.database_silent();
}

/** A statement was cut short, as by a `statement_timeout` that a pooler keeps in force. */
export const isCanceled = (error: unknown): boolean => codeOf(error) === "57014";

/** Behind a pooler, a lone statement has the database's default isolation, and may lose to a concurrent one. */
export const isLostRace = (error: unknown): boolean => codeOf(error) === "40001";

/** True when one of these constraints refused the statement. */
export function violates(error: unknown, ...constraints: string[]): boolean {
  const cause = unwrap(error);
  return cause instanceof postgres.PostgresError && constraints.includes(cause.constraint_name ?? "");
}

/** What keeps a table from being dropped, where that is the error. */
export function dependantsIn(error: unknown): string | undefined {
  const cause = unwrap(error);
  return cause instanceof postgres.PostgresError && cause.code === "2BP01" ? cause.detail : undefined;
}

/** An error in words that are safe to log and to store. */
export function describeError(error: unknown): string {
  const cause = unwrap(error);
  if (!(cause instanceof Error)) return "unknown error";
  // Data exceptions quote the value that they refuse.
  if (cause instanceof postgres.PostgresError && cause.code.startsWith("22")) return `data exception ${cause.code}`;
  return cause.message || codeOf(cause);
}

/** For a log line: the error and where it arose, without any query's parameters. */
export function loggable(error: unknown): { error: string; stack?: string | undefined } {
  const cause = unwrap(error);
  const frames = cause instanceof Error && !isOutage(error) ? cause.stack?.match(/^\s+at .*/gm) : undefined;
  return { error: describeError(error), stack: frames?.join("\n") };
}
