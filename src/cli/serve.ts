import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { Config } from "../config/config.ts";
import { readSettings } from "../config/environment.ts";
import { loadConfig, loadStorage } from "../config/load.ts";
import { describeError } from "../platform/db/errors.ts";
import { SetupError } from "../platform/values/refusal.ts";

const example = fileURLToPath(new URL("../../examples/events/pse-credited.json", import.meta.url));

function welcome(
  { url, database }: { url: string; database: string },
  { merchants, generated_secrets, public_url }: Config,
): string {
  const outside = public_url ? public_url.origin + public_url.path : url;
  const sources = merchants
    .flatMap((merchant) => [...merchant.sources.values()])
    .filter(({ secrets }) => secrets.length);
  const lines = [
    `Asiento is listening on ${url}, with its books in ${database}.`,
    ...sources.map(({ name }) => `  POST ${outside}/webhooks/${name}`),
    `  The console is at ${outside}/console`,
  ];
  if (!sources.length) lines.push("No source is configured, so no webhook is received. Set MONO_WEBHOOK_SECRET.");
  if (generated_secrets) {
    lines.push(
      `The secrets that you did not set were generated, and are in ${generated_secrets}.`,
      "Try, in another terminal in this folder:",
      ...(sources.some(({ name }) => name === "mono") ? [`  npx asiento send ${relative(".", example)}`] : []),
      "  npx asiento events",
      "  npx asiento balances",
    );
  }
  return lines.join("\n");
}

export function untilSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, resolve);
  });
}

function cannotOpen(error: unknown): never {
  throw error instanceof SetupError ? error : new SetupError(`The database cannot be opened: ${describeError(error)}`);
}

export function serveCommands(program: Command): void {
  program
    .command("serve")
    .description("migrate the database, then serve")
    .action(async () => {
      // Left to itself, V8 lets each thread's heap grow four times between collections.
      setFlagsFromString("--heap-growing-percent=100");
      const config = loadConfig(process.env);
      const { startServer } = await import("../service.ts");
      const server = await startServer(config, { hasPostingThread: true }).catch(cannotOpen);
      const signalled = untilSignal();
      console.error(welcome(server, config));
      await signalled;
      await server.stop();
    });

  program
    .command("migrate")
    .description("bring the database's schema up to date, and exit")
    .action(async () => {
      const [{ openDatabase }, { pino }] = await Promise.all([import("../platform/db/database.ts"), import("pino")]);
      const database = await openDatabase(loadStorage(process.env), pino({ level: "warn" })).catch(cannotOpen);
      await database.close();
      console.log(
        `The schema is up to date in ${database.description}; migrations applied: ${database.migrationsApplied}.`,
      );
    });

  program
    .command("move-to-postgres")
    .description("copy the embedded database into the empty one at DATABASE_URL; stop the server first")
    .action(async () => {
      const to = loadStorage(process.env);
      const dataDir = readSettings(process.env).ASIENTO_DATA_DIR;
      if (!("url" in to)) throw new SetupError("Set DATABASE_URL to the PostgreSQL database to move into.");
      if (!existsSync(join(dataDir, "database")))
        throw new SetupError(`${dataDir} holds no embedded database. Set ASIENTO_DATA_DIR.`);
      const [{ moveToPostgres }, { pino }] = await Promise.all([import("../platform/db/move.ts"), import("pino")]);
      const onTable = (name: string, rows: number) => console.error(`${name}: ${rows} rows`);
      const copy = await moveToPostgres({ dataDir, to, log: pino({ level: "warn" }), onTable }).catch(cannotOpen);
      console.log(
        `Every row was copied to ${copy}, and compared. Serve with DATABASE_URL from now on; ${dataDir} is as it was.`,
      );
    });
}
