import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Clock } from "../platform/values/clock.ts";

export type Fault = { status: number; retry_after?: string; body?: object } | "drop";

/** A gateway on loopback, for the demo and the tests. It keeps a ledger of its own, and fails when it is told to. */
export abstract class GatewayStandIn {
  url = "";
  /** How the next calls fail. */
  readonly faults: (Fault | undefined)[] = [];
  readonly calls: URL[] = [];
  /** The webhooks that it has yet to send, oldest first. One that is taken out is lost. */
  readonly unsent: object[] = [];
  readonly #server = createServer((request, response) => {
    const url = new URL(request.url ?? "", this.url);
    this.calls.push(url);
    const fault = this.faults.shift();
    if (fault === "drop") return void response.destroy();
    const isKnown = request.headers.authorization === `Bearer ${this.key}`;
    const answer =
      fault || !isKnown ? undefined : this.answer(url.pathname.split("/").filter(Boolean), url.searchParams);
    const status = fault?.status ?? (isKnown ? (answer ? 200 : 404) : 401);
    response.writeHead(status, {
      "content-type": "application/json",
      ...(fault?.retry_after && { "retry-after": fault.retry_after }),
    });
    response.end(JSON.stringify(answer ?? fault?.body ?? { error: { message: "It did not work." } }));
  });

  constructor(
    readonly key: string,
    readonly clock: Clock = Date.now,
  ) {}

  /** Undefined for a 404. */
  protected abstract answer(path: string[], query: URLSearchParams): object | undefined;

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
