import { CASH, median } from "./load.ts";

/** The median time of each read, in milliseconds. */
export async function timeReads(server) {
  const [event] = (await server.get("/v1/events", { limit: 1 })).data;
  const reads = {
    "a balance": ["/v1/balances", { account: CASH }],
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
  const times = {};
  for (const [name, [path, query]] of Object.entries(reads))
    times[name] = await median(101, () => server.get(path, query));
  return times;
}
