import { DrizzleQueryError } from "drizzle-orm";
import postgres from "postgres";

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

const CAUSES: [codes: RegExp, cause: string][] = [
  [/^25006$/, "The database is read-only."],
  [/^(53100|ENOSPC|EDQUOT|EFBIG)$/, "The database's disk is full."],
  [/^(58030|EIO|EROFS)$/, "The database's disk cannot be written to."],
  [/^53300$/, "The database takes no more connections."],
];

/** The cause of an outage, in words that any caller may be told. */
export function causeOfOutage(error: unknown): string {
  const own = unwrap(error);
  // The driver reports a closed connection, with what closed it as the cause.
  const found = [codeOf(own), codeOf(own instanceof Error && own.cause)];
  return CAUSES.find(([codes]) => found.some((code) => codes.test(code)))?.[1] ?? "The database is not answering.";
}

/** Behind a pooler, a lone statement has the database's default isolation, and may lose to a concurrent one. */
export const isLostRace = (error: unknown): boolean => codeOf(error) === "40001";

/** True when one of these constraints refused the statement. */
export function violates(error: unknown, ...constraints: string[]): boolean {
  const cause = unwrap(error);
  return cause instanceof postgres.PostgresError && constraints.includes(cause.constraint_name ?? "");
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
