import { expect, it } from "vitest";
import { startStandIn } from "../support/mono.ts";

it("has a stand-in that repeats its answer, refuses a changed payload, and pays again once a key is 24 hours old", async () => {
  let now_ms = Date.now();
  const mono = await startStandIn(() => now_ms);
  const headers = { authorization: `Bearer ${mono.env.MONO_API_KEY}`, "x-idempotency-key": crypto.randomUUID() };
  async function pay(entity_id) {
    const response = await fetch(`${mono.env.MONO_API_URL}/v1/transfers`, {
      method: "POST",
      headers,
      body: JSON.stringify({ transfers: [{ entity_id }] }),
    });
    return `${response.status} ${mono.rows.bank_transfer.length}`;
  }
  const early = [await pay("a"), await pay("a"), await pay("b")];
  now_ms += 24 * 3_600_000;
  const late = await pay("a");
  mono.stop();
  expect([...early, late]).toEqual(["200 1", "200 1", "409 1", "200 2"]);
});
