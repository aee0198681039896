import type { Routes } from "../client/routes.ts";
import { type AsientoError, type Call, errorOf, send } from "../client/transport.ts";
import { type Environment, isSet, readSettings, readVariable, withoutBlanks } from "../config/environment.ts";
import { readGeneratedSecrets } from "../config/generated-secrets.ts";
import { everyPage, type Page } from "../platform/db/page.ts";
import { SetupError } from "../platform/values/refusal.ts";

export type Query = Record<string, string | number | boolean | undefined>;

export type GetRoute = keyof Routes["get"];
export type PostRoute = keyof Routes["post"];
export type Got<Route extends GetRoute> = Routes["get"][Route]["answer"];
export type Posted<Route extends PostRoute> = Routes["post"][Route]["answer"];
export type RowOf<Route extends GetRoute> = Got<Route> extends { data: (infer Row)[] } ? Row : never;

/** What a person typed is only text, so it is left to the server to check. */
export type Typed = Pick<Call, "path" | "query" | "body" | "key" | "wait_s">;

/** The environment, completed with the secrets that a server in this folder generated. */
export function clientEnvironment(): Environment {
  const generated = Object.entries(readGeneratedSecrets(readSettings(process.env).ASIENTO_DATA_DIR));
  return {
    ...Object.fromEntries(generated.filter(([name]) => !isSet(process.env, name))),
    ...withoutBlanks(process.env),
  };
}

function toSetupError(url: string, error: AsientoError | undefined): SetupError {
  if (!error?.status)
    return new SetupError(`No Asiento answers at ${url}. Start it with "asiento serve", or set ASIENTO_URL.`);
  const others = error.errors.map(({ message }) => message).filter((each) => !error.message.includes(each));
  return new SetupError([error.message, ...others].join("\n"));
}

/** Talks to a running server. Whatever goes wrong is a SetupError in the server's own words. */
export class Client {
  readonly url: string;
  readonly #env: Environment;

  constructor(env: Environment = clientEnvironment()) {
    this.url = (env.ASIENTO_URL ?? `http://127.0.0.1:${readSettings(env).PORT}`).replace(/\/+$/, "");
    this.#env = env;
  }

  /** A request without a token. */
  async fetch(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(this.url + path, init).catch(() => Promise.reject(toSetupError(this.url, undefined)));
    if (response.ok) return response;
    throw toSetupError(this.url, await errorOf(response));
  }

  /** A person is waiting, and can run the command again, so nothing is retried or timed out. */
  async #send(call: Call): Promise<unknown> {
    const token = readVariable(this.#env, "ASIENTO_API_TOKEN")?.trim();
    if (!token || !/^[!-~]+$/.test(token))
      throw new SetupError("Set ASIENTO_API_TOKEN to a token that the server knows.");
    if (/\p{Cc}/u.test(call.key ?? "")) throw new SetupError("--key must not hold control characters.");
    if (!URL.canParse(this.url)) throw toSetupError(this.url, undefined);
    return send({ url: this.url, token, retries: 0, timeout_ms: 0 }, call).catch((error: AsientoError) =>
      Promise.reject(toSetupError(this.url, error)),
    );
  }

  get<Route extends GetRoute>(route: Route, input?: Typed): Promise<Got<Route>> {
    return this.#send({ ...input, method: "GET", route }) as Promise<Got<Route>>;
  }

  post<Route extends PostRoute>(route: Route, input?: Typed): Promise<Posted<Route>> {
    return this.#send({ ...input, method: "POST", route }) as Promise<Posted<Route>>;
  }

  /** Every row of a list. */
  async all<Route extends GetRoute>(route: Route, { path, query }: Typed = {}): Promise<RowOf<Route>[]> {
    const rows: RowOf<Route>[] = [];
    const read = (position: object) =>
      this.get(route, { path, query: { ...query, ...position } }) as Promise<Page<RowOf<Route>>>;
    for await (const page of everyPage(read)) rows.push(...page);
    return rows;
  }
}
