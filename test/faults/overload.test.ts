import { once } from "node:events";
import { connect } from "node:net";
import postgres from "postgres";
import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { signatureOf, textOf } from "../support/client.ts";
import { credited } from "../support/events.ts";
import { lacksPostgres, newStorage, serve } from "../support/launch.ts";
import { until } from "../support/wait.ts";

/** Sends a request, less its last `withheld` bytes, on a socket of its own. `answer` fills as the server speaks. */
async function send(server, event, withheld = 0) {
  const body = Buffer.from(textOf(event.body));
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  afterFile(() => socket.destroy());
  const call = { answer: "" };
  socket.on("data", (text) => Object.assign(call, { answer: call.answer + text }));
  await once(socket, "connect");
  const signature = signatureOf(event)["mono-signature"];
  socket.write(
    `POST /webhooks/mono HTTP/1.1\r\nhost: a\r\nmono-signature: ${signature}\r\ncontent-length: ${body.length}\r\n\r\n`,
  );
  socket.write(body.subarray(0, body.length - withheld));
  return call;
}

const many = (count, make) => Promise.all(Array.from({ length: count }, make));
const answered = (calls, text) => calls.filter(({ answer }) => answer.includes(text));

it.skipIf(lacksPostgres()).for([
  ["2,048 deliveries", 2300, ""],
  ["32 MiB", 45, "x".repeat(1_000_000)],
])("on PostgreSQL, refuses what is past %s in flight, and loses nothing that it took", async ([, count, note]) => {
  const storage = await newStorage();
  const server = await serve(storage);
  const rival = postgres(storage.DATABASE_URL, { max: 1 });
  afterFile(() => rival.end());
  const calls = await rival.begin(async (tx) => {
    await tx`lock table inbox_events`;
    const sent = await many(count, () => send(server, credited({ amount: 1, note })));
    await until("a refusal", () => answered(sent, '"overloaded"').length);
    return sent;
  });
  await until("every answer", () => answered(calls, "}").length === count);
  expect(answered(calls, '"overloaded"')[0].answer).toMatch(/^HTTP\/1.1 503.*retry-after: 2/is);
  await server.settled();
  const accepted = answered(calls, '"accepted"').map(({ answer }) => /"event_id":"(\w+)"/.exec(answer)[1]);
  const applied = new Set((await server.list("/v1/events", { status: "applied" })).map(({ event_id }) => event_id));
  expect(accepted.length).toBeGreaterThan(0);
  expect(accepted.filter((id) => !applied.has(id))).toEqual([]);
});

it("turns away the slowest senders at the bound and all of them in the end, and serves a prompt one meanwhile", async () => {
  const server = await serve(await newStorage());
  const slow = await many(1100, () => send(server, credited(), 5));
  await until("the first to be turned away", () => answered(slow, "sender_too_slow").length >= 1100 - 1024);
  expect((await server.deliver(credited())).status).toBe(200);
  await until("the rest", () => answered(slow, "sender_too_slow").length === 1100);
  expect(slow[0].answer).toMatch(/^HTTP\/1.1 503.*retry-after: 2/is);
  expect(await server.list("/v1/events")).toHaveLength(1);
});
