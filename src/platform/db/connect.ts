import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Logger } from "pino";
import postgres from "postgres";

/** A PostgreSQL server, and the settings that each session on it is opened with. */
export interface Server {
  url: string;
  password?: string | undefined;
  settings?: Record<string, string>;
}

/** The variables and files where `psql` looks for certificates, and the driver does not. */
const CERTIFICATES = {
  sslrootcert: ["PGSSLROOTCERT", "root.crt"],
  sslcert: ["PGSSLCERT", "postgresql.crt"],
  sslkey: ["PGSSLKEY", "postgresql.key"],
} as const;

/** The URL with the TLS that `psql` would choose for it. Left alone, the driver would connect in clear. */
export function withPsqlDefaults(url: string, env: NodeJS.ProcessEnv = process.env): string {
  const given = new URLSearchParams(/\?(.*)/s.exec(url)?.[1]);
  const impliedMode = given.has("sslrootcert") || given.has("sslcert") ? "require" : "prefer";
  const named = given.get("ssl") === "true" ? "require" : given.get("ssl");
  const sslmode = given.get("sslmode") ?? named ?? (env.PGSSLMODE || env.PGSSL || impliedMode);
  const added: Record<string, string> = given.has("sslmode") || given.has("ssl") ? {} : { sslmode };
  if (sslmode === "require" || sslmode.startsWith("verify")) {
    for (const [name, [variable, file]] of Object.entries(CERTIFICATES)) {
      const usual = join(homedir(), ".postgresql", file);
      const path = env[variable] || (existsSync(usual) && usual);
      if (path && !given.has(name)) added[name] = path;
    }
  }
  return Object.keys(added).length ? `${url}${url.includes("?") ? "&" : "?"}${new URLSearchParams(added)}` : url;
}

export function connect(server: Server, log: Logger, options: postgres.Options<Record<string, never>>): postgres.Sql {
  const hasSeveralHosts = /^[^?]*\/\/([^/?]*@)?[^/?@]*,[^@]*$/.test(server.url);
  const client: postgres.Sql = postgres(withPsqlDefaults(server.url), {
    password: server.password,
    // Unprepared statements pass through any pooler, and never keep a plan that was made while a table was tiny.
    prepare: false,
    // A pooler may hand the connection to another client between two queries that were sent together.
    max_pipeline: 1,
    fetch_types: false,
    connect_timeout: 2,
    cancel_timeout: 1,
    idle_timeout: 60,
    // A session that opens read-only stays so after the database takes writes again, so it is kept for a second only.
    max_lifetime: (() => (isReadOnly(client) ? 1 : 1800 * (1 + Math.random()))) as unknown as number,
    backoff: () => 0.1,
    connection: { application_name: "asiento", ...server.settings },
    onnotice: ({ code }) => log.debug({ code }, "database notice"),
    // Not "read-write", which this driver lets a standby pass for.
    ...(hasSeveralHosts && { target_session_attrs: "primary" }),
    ...options,
  });
  // The merchant's lock guards only reads that begin after it is taken. Said on each transaction, for a pooler's sake.
  const { begin } = client;
  return Object.assign(client, {
    begin: (work: (tx: postgres.TransactionSql) => unknown) => begin("isolation level read committed", work),
  });
}

/** What the server said of the session that opened last. */
function isReadOnly({ parameters }: postgres.Sql): boolean {
  return ["default_transaction_read_only", "in_hot_standby"].some((name) => parameters[name] === "on");
}
