import { Agent, request } from "node:http";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { SECRETS, signatureOf } from "../test/support/client.ts";
import { credited } from "../test/support/events.ts";

const CONNECTIONS = 64;
export const CASH = "assets:mono:acc_1";
export const AMOUNT = 100;

let made = 0;

const TWO_YEARS_S = 2 * 365 * 86_400;

/** A PSE payment, thirty seconds after the one before: a million of them span a year. */
export const nextEvent = () => credited({ amount: AMOUNT, time: 30 * made++ - TWO_YEARS_S, reference: "REF 1" });

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

function toRequest({ source, body, path = "/webhooks/mono" }) {
  const text = JSON.stringify(body);
  const headers = source
    ? `mono-signature: ${signatureOf({ source, body: text })["mono-signature"]}`
    : `authorization: Bearer ${SECRETS.ASIENTO_API_TOKEN}\r\ncontent-type: application/json\r\nx-idempotency-key: ${crypto.randomUUID()}`;
  return Buffer.from(
    `POST ${path} HTTP/1.1\r\nhost: bench\r\n${headers}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
  );
}

/** Sends webhooks, or writes to a `path`, made beforehand, one at a time on each connection, and stops the clock when all are posted. */
export async function flood(server, count, { eventAt = nextEvent, posted = () => server.settled(600) } = {}) {
  const requests = Array.from({ length: count }, (_, index) => toRequest(eventAt(index))).values();
  const waits_ms = [];
  async function sender() {
    const socket = connect({ port: server.port, host: "127.0.0.1", noDelay: true });
    let waiter;
    socket
      .on("data", (chunk) => chunk.includes("HTTP/1.1 ") && waiter.resolve(chunk))
      .on("error", (error) => waiter.reject(error));
    for (const bytes of requests) {
      const sent = performance.now();
      socket.write(bytes);
      const answer = await new Promise((resolve, reject) => {
        waiter = { resolve, reject };
      });
      if (!answer.includes("HTTP/1.1 20")) throw new Error(`${answer}`);
      waits_ms.push(performance.now() - sent);
    }
    socket.end();
  }
  const began = performance.now();
  await Promise.all(Array.from({ length: CONNECTIONS }, sender));
  await posted();
  return { rate: count / ((performance.now() - began) / 1000), p99_ms: percentile(waits_ms, 0.99) };
}

const agent = new Agent({ keepAlive: true });

/** A request without `fetch`, which on two cores would take more time than the server does. */
export function ask(server, path, { headers = { authorization: `Bearer ${server.token}` }, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const answered = (response) =>
      resolve(
        response.statusCode === 200 ? json(response) : Promise.reject(new Error(`${path}: ${response.statusCode}`)),
      );
    request(server.url + path, { agent, headers, method: body ? "POST" : "GET" }, answered)
      .on("error", reject)
      .end(body);
  });
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function median(count, work) {
  const runs = [];
  while (runs.length < count) runs.push(await timed(work));
  return percentile(runs, 0.5);
}
