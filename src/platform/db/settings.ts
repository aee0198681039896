import type { Logger } from "pino";
import type postgres from "postgres";
import { SetupError } from "../values/refusal.ts";
import { connect, type Server } from "./connect.ts";
import { chooseSchema } from "./schema-choice.ts";

/** Settings that Asiento relies on, and that every pooler passes to the server. */
const THROUGH_A_POOLER = {
  DateStyle: "ISO, MDY",
  TimeZone: "UTC",
  client_encoding: "UTF8",
  standard_conforming_strings: "on",
};

/** The rest. Asiento keeps deadlines of its own, and a shorter one would cut a migration or a wait for the lock. */
const DIRECTLY = {
  default_transaction_isolation: "read committed",
  array_nulls: "on",
  extra_float_digits: "1",
  statement_timeout: "0",
  lock_timeout: "0",
  idle_in_transaction_session_timeout: "0",
};

const isRefusedByPooler = (error: unknown): boolean =>
  error instanceof Error && /unsupported (startup parameter|options startup)/.test(error.message);

export async function withConnection<T>(server: Server, log: Logger, work: (client: postgres.Sql) => Promise<T>) {
  const client = connect(server, log, { max: 1, connect_timeout: 10 });
  try {
    return await work(client);
  } finally {
    await client.end({ timeout: 1 });
  }
}

async function readSession(client: postgres.Sql): Promise<Record<string, string | undefined>> {
  const rows = await client<{ name: string; setting: string }[]>`
    select name, setting from pg_settings
    where name in ('server_encoding', 'fsync', 'synchronous_commit', 'array_nulls', 'extra_float_digits')
    union all select 'schema', current_schema() union all select 'database', current_database()`;
  return Object.fromEntries(rows.map(({ name, setting }) => [name, setting]));
}

/** Does the work under the settings, or under the few that a pooler passes where it refuses the rest. */
async function under<T>(
  given: Server,
  settings: Server["settings"],
  log: Logger,
  work: (client: postgres.Sql) => Promise<T>,
): Promise<[Server, T]> {
  const attempt = async (server: Server): Promise<[Server, T]> => [server, await withConnection(server, log, work)];
  return attempt({ ...given, settings }).catch((error: unknown) =>
    isRefusedByPooler(error) ? attempt({ ...given, settings: THROUGH_A_POOLER }) : Promise.reject(error),
  );
}

/** Looks at the server, and gives the settings under which none of its defaults matters. Refuses what none can mend. */
export async function prepareServer(given: Server, log: Logger): Promise<{ server: Server; description: string }> {
  const always = { ...THROUGH_A_POOLER, ...DIRECTLY };
  const [, { defaults, schema, address }] = await under(given, always, log, async (client) => ({
    defaults: await readSession(client),
    schema: await chooseSchema(client),
    address: client.options.host.map((host, index) => `${host}:${client.options.port[index]}`).join(","),
  }));
  if (defaults.server_encoding !== "UTF8") {
    throw new SetupError(
      `The database ${defaults.database} has the encoding ${defaults.server_encoding}, and Asiento needs UTF-8. Make one with: createdb --encoding=UTF8 --template=template0`,
    );
  }

  const settings = {
    ...always,
    ...(defaults.synchronous_commit === "off" && { synchronous_commit: "on" }),
    ...(defaults.schema !== schema && { search_path: `"${schema.replaceAll('"', '""')}"` }),
  };
  const [server, session] = await under(given, settings, log, readSession);

  const unmet = [
    session.schema !== schema && `search_path = ${schema}`,
    session.array_nulls !== "on" && "array_nulls = on",
    Number(session.extra_float_digits) < 0 && "extra_float_digits = 1",
  ].find(Boolean);
  if (unmet) {
    throw new SetupError(
      `Asiento needs ${unmet}, and the pooler does not pass that on. Give it a role of its own, and run: alter role … set ${unmet}`,
    );
  }
  for (const name of ["fsync", "synchronous_commit"]) {
    if (session[name] === "off") log.warn(`PostgreSQL has ${name} off, so a crash of it can lose acknowledged events`);
  }
  return { server, description: `PostgreSQL at ${address}, database ${defaults.database}, schema ${schema}` };
}
