import { sleep } from "../test/support/wait.ts";
import { ask, CASH, nextEvent, timed } from "./load.ts";

/** Each read that is timed, as a call. */
export async function readsOf(server) {
  const [event] = (await server.get("/v1/events", { limit: 1 })).data;
  const as_of = new Date(Date.parse(event.occurred_at) - 86_400_000).toISOString();
  const reads = {
    "a balance": ["/v1/balances", { account: CASH }],
    "a balance as of a past moment": ["/v1/balances", { account: CASH, as_of }],
    "first page of a statement": ["/v1/reports/statement", { account: CASH, from: as_of }],
    "an event": [`/v1/events/mono/${event.event_id}`],
    "a payment, by reference": ["/v1/resources", { reference: `order-${event.resource_id}` }],
    "first page of events": ["/v1/events"],
    "first page of applied events": ["/v1/events", { status: "applied" }],
    "first page of dead events": ["/v1/events", { status: "dead" }],
    "first page of a source's events": ["/v1/events", { source: "payments" }],
    "first page of a type's events": ["/v1/events", { type: event.type }],
    "first page of journals": ["/v1/journals"],
    "first page of an account's journals": ["/v1/journals", { account: "assets" }],
    "first page of exceptions": ["/v1/exceptions"],
    "the status": ["/v1/status"],
  };
  return Object.fromEntries(
    Object.entries(reads).map(([name, [path, query]]) => [
      name,
      () => ask(server, `${path}?${new URLSearchParams(query)}`),
    ]),
  );
}

/** Reads a whole export while a webhook arrives every 100 ms, and says how long the slowest of those waited. */
export async function timeExport(server, format) {
  let [isReading, bytes, slowest_ms] = [true, 0, 0];
  const elapsed = timed(async () => {
    const response = await fetch(`${server.url}/v1/exports/journals?format=${format}`, {
      headers: { authorization: `Bearer ${server.token}` },
    });
    for await (const chunk of response.body) bytes += chunk.length;
  }).finally(() => {
    isReading = false;
  });
  while (isReading) {
    slowest_ms = Math.max(slowest_ms, await timed(() => server.deliver(nextEvent())));
    await sleep(100);
  }
  return `${Math.round((await elapsed) / 1000)} s for ${Math.round(bytes / 1e6)} MB; the slowest webhook meanwhile, ${Math.round(slowest_ms)} ms`;
}
