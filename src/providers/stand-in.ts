import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Clock } from "../platform/values/clock.ts";
import { toJson } from "../platform/values/json.ts";

export type Fault = { status: number; retry_after?: string; body?: object } | "drop";

/** `drop` and `hang` do the work and lose the answer, and so does a status with `is_done`. */
export type WriteFault = "drop" | "hang" | { status: number; retry_after?: string; body?: object; is_done?: boolean };

export interface Reply {
  status: number;
  json: object;
  headers?: Record<string, string>;
}

export interface Write {
  method: string;
  path: string[];
  body: string;
  headers: IncomingHttpHeaders;
}

export const refused = (status: number, message: string, code?: string): Reply => ({
  status,
  json: { message, error: { message, reason: message, code } },
});

const replyFor = ({ status, retry_after, body }: Exclude<Fault, "drop">): Reply => ({
  status,
  json: body ?? { error: { message: "It did not work." } },
  headers: retry_after ? { "retry-after": retry_after } : {},
});

/** A gateway on loopback, for the demo and the tests. It keeps a ledger of its own, and fails when it is told to. */
export abstract class GatewayStandIn {
  url = "";
  /** How the next reads fail, and the next writes. */
  readonly faults: (Fault | undefined)[] = [];
  readonly writeFaults: (WriteFault | undefined)[] = [];
  readonly calls: URL[] = [];
  readonly writes: Write[] = [];
  /** The webhooks that it has yet to send, oldest first. One that is taken out is lost. */
  readonly unsent: object[] = [];
  /** Runs after a write is carried out and before it is answered. */
  beforeAnswer: () => Promise<unknown> = async () => {};

  /** A 500 is kept under its key, like any other reply. */
  protected readonly replaysErrors: boolean = false;

  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", this.url);
    const { method = "GET", headers } = request;
    const call = {
      method,
      headers,
      path: url.pathname.split("/").filter(Boolean),
      body: await text(request).catch(() => ""),
    };
    this.calls.push(url);
    const reply = this.isRead(call) ? this.#read(call, url.searchParams) : await this.#write(call);
    if (reply === "drop") response.destroy();
    else if (reply !== "hang")
      response
        .writeHead(reply.status, { "content-type": "application/json", ...reply.headers })
        .end(toJson(reply.json));
  });

  constructor(
    readonly key: string,
    readonly clock: Clock = Date.now,
  ) {}

  /** Undefined for a 404. */
  protected abstract answer(path: string[], query: URLSearchParams, body: string): object | undefined;

  /** Carries a write out. Undefined for a 404. */
  protected abstract carryOut(write: Write): Reply | undefined;

  protected isRead({ method }: Write): boolean {
    return method === "GET";
  }

  protected isAuthorized({ headers }: Write): boolean {
    return headers.authorization === `Bearer ${this.key}`;
  }

  /** Gives the reply to a write, which `run` carries out. A gateway that honours a key replays its first reply here. */
  protected once(_write: Write, run: () => Reply): Reply {
    return run();
  }

  #read(call: Write, query: URLSearchParams): Reply | "drop" {
    const fault = this.faults.shift();
    if (fault) return fault === "drop" ? fault : replyFor(fault);
    if (!this.isAuthorized(call)) return replyFor({ status: 401 });
    const json = this.answer(call.path, query, call.body);
    return json ? { status: 200, json } : replyFor({ status: 404 });
  }

  async #write(write: Write): Promise<Reply | "drop" | "hang"> {
    this.writes.push(write);
    const fault = this.writeFaults.shift();
    if (!this.isAuthorized(write)) return replyFor({ status: 401 });
    const error = typeof fault === "object" ? replyFor(fault) : undefined;
    const isDone = typeof fault !== "object" || fault.is_done;
    const isKept = error?.status === 500 && this.replaysErrors;
    if (error && !isDone && !isKept) return error;
    const reply = this.once(write, () => {
      const own = isDone ? structuredClone(this.carryOut(write)) : undefined;
      return (isKept ? error : own) ?? replyFor({ status: 404 });
    });
    await this.beforeAnswer();
    return typeof fault === "string" ? fault : isKept ? reply : (error ?? reply);
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}

/** A share in hundredths of a percent, rounded down. */
export const shareOf = (amount: number, basis_points: number): number =>
  Number((BigInt(amount) * BigInt(basis_points)) / 10_000n);
