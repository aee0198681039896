import { Hono } from "hono";
import { loadConfig } from "./config/load.ts";
import { startService } from "./service.ts";

export interface AsientoOptions {
  /** The same variables that `asiento serve` reads. By default, `process.env`. */
  env?: Record<string, string | undefined>;
}

export interface Asiento {
  /** The webhooks, the API and the console. Mount it with `route`, behind nothing that reads request bodies. */
  app: Hono;
  /** Ends the background work and closes the database. Close your HTTP server first. */
  stop(): Promise<void>;
}

/**
 * Opens and migrates the database, and starts the background work.
 *
 * @example
 * const asiento = await startAsiento();
 * app.route("/asiento", asiento.app); // Mono posts to /asiento/webhooks/mono
 * // …
 * await asiento.stop();
 */
export async function startAsiento({ env = process.env }: AsientoOptions = {}): Promise<Asiento> {
  const service = await startService(loadConfig(env));
  let stopping: Promise<void> | undefined;
  return {
    app: new Hono().route("/", service.app),
    stop() {
      stopping ??= service.stop();
      return stopping;
    },
  };
}
