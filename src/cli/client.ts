import { randomUUID } from "node:crypto";
import { type Environment, isSet, readSettings, readVariable, withoutBlanks } from "../config/environment.ts";
import { readGeneratedSecrets } from "../config/generated-secrets.ts";
import { everyPage, type Page } from "../platform/db/page.ts";
import { keyToHeader } from "../platform/requests/keys.ts";
import { isRecord, parseJson } from "../platform/values/json.ts";
import { SetupError } from "../platform/values/refusal.ts";

export type Query = Record<string, string | number | boolean | undefined>;

/** The environment, completed with the secrets that a server in this folder generated. */
export function clientEnvironment(): Environment {
  const generated = Object.entries(readGeneratedSecrets(readSettings(process.env).ASIENTO_DATA_DIR));
  return {
    ...Object.fromEntries(generated.filter(([name]) => !isSet(process.env, name))),
    ...withoutBlanks(process.env),
  };
}

/** Talks to a running server. Whatever goes wrong is a SetupError in the server's own words. */
export class Client {
  readonly url: string;
  readonly #env: Environment;

  constructor(env: Environment = clientEnvironment()) {
    this.url = (env.ASIENTO_URL ?? `http://127.0.0.1:${readSettings(env).PORT}`).replace(/\/+$/, "");
    this.#env = env;
  }

  async fetch(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(this.url + path, init).catch(() => {
      throw new SetupError(`No Asiento answers at ${this.url}. Start it with "asiento serve", or set ASIENTO_URL.`);
    });
    if (response.ok) return response;
    const body = parseJson(new Uint8Array(await response.arrayBuffer()));
    if (!isRecord(body) || !body.code) throw new SetupError(`${this.url} answered ${response.status}.`);
    const all = Array.isArray(body.errors) ? body.errors.map((each) => String(each.message)) : [];
    throw new SetupError(
      [`${body.code}: ${body.message}`, ...all.filter((each) => !String(body.message).includes(each))].join("\n"),
    );
  }

  request(
    path: string,
    query: Query = {},
    init: Omit<RequestInit, "headers"> & { headers?: Record<string, string> } = {},
  ): Promise<Response> {
    const token = readVariable(this.#env, "ASIENTO_API_TOKEN")?.trim();
    if (!token || !/^[!-~]+$/.test(token))
      throw new SetupError("Set ASIENTO_API_TOKEN to a token that the server knows.");
    const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, String(value)]],
    );
    return this.fetch(given.length ? `${path}?${new URLSearchParams(given)}` : path, {
      ...init,
      headers: { authorization: `Bearer ${token}`, ...init.headers },
    });
  }

  async get<T>(path: string, query?: Query): Promise<T> {
    return (await this.request(path, query)).json() as Promise<T>;
  }

  async post<T>(
    path: string,
    body: unknown,
    key: string = randomUUID(),
    headers: Record<string, string> = {},
  ): Promise<T> {
    if (/\p{Cc}/u.test(key)) throw new SetupError("--key must not hold control characters.");
    const init = { method: "POST", body: body instanceof Uint8Array ? body : JSON.stringify(body) };
    const response = await this.request(
      path,
      {},
      { ...init, headers: { "content-type": "application/json", "x-idempotency-key": keyToHeader(key), ...headers } },
    );
    return response.json() as Promise<T>;
  }

  /** Every row of a list. */
  async all<T>(path: string, query: Query = {}): Promise<T[]> {
    const rows: T[] = [];
    for await (const page of everyPage((position) => this.get<Page<T>>(path, { ...query, ...position })))
      rows.push(...page);
    return rows;
  }
}
