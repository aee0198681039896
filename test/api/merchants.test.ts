import { expect, it } from "vitest";
import { Client, SECRETS } from "../support/client.ts";
import { credited } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const tokens = { ACME_ALL: "acme-all-0123456789", ACME_READ: "acme-read-0123456789" };
const acmeFile = {
  sources: { "mono-acme": { provider: "mono", secret_env: "ACME_MONO" } },
  tokens: {
    admin: { secret_env: "ACME_ALL", scopes: ["read", "operate"] },
    finance: { secret_env: "ACME_READ", scopes: ["read"] },
  },
};

const env = { ...tokens, ACME_MONO: SECRETS.MONO_WEBHOOK_SECRET };
const app = await launch({ ...env, merchants: { acme: acmeFile } });
const [acme, reader] = Object.values(tokens).map((token) => new Client(app.url, token));

const [ours] = await app.play(credited({ id: "cint_1", amount: 5 }), credited({ amount: -1 }));
const [theirs] = await acme.play({ ...credited({ id: "cint_1", amount: 70 }), source: "mono-acme" });

it("keeps each merchant's books, and numbers its journals from one", async () => {
  expect([await app.net("income:sales"), await acme.net("income:sales")]).toEqual([-5n, -70n]);
  expect([ours.journals[0].id, theirs.journals[0].id]).toEqual(["1", "1"]);
});

it("shows and replays nothing of another merchant's", async () => {
  for (const path of [
    `/v1/events/mono/${ours.event_id}`,
    `/v1/events/mono/${ours.event_id}/raw`,
    "/v1/resources/mono/collection_intent/cint_1",
  ]) {
    expect((await acme.request("GET", path)).status).toBe(404);
  }
  expect(await acme.list("/v1/events", { source: "mono" })).toEqual([]);
  expect(await acme.list("/v1/exceptions")).toEqual([]);
  expect(await acme.list("/v1/resources", { search: "cint_1" })).toMatchObject([{ source: "mono-acme" }]);
  expect([await acme.replay({ event_id: ours.event_id }), await acme.replay()]).toEqual([0, 1]);
});

it("holds each token to its scopes", async () => {
  expect((await reader.request("GET", "/v1/balances")).status).toBe(200);
  expect((await reader.post("/v1/replays")).code).toBe("scope_missing");
  expect((await reader.request("GET", `/v1/events/mono-acme/${theirs.event_id}/raw`)).status).toBe(403);
  expect((await new Client(app.url, "guess").request("GET", "/v1/balances")).status).toBe(401);
});

it("logs unknown tokens and makes them wait, while a valid one is answered", async () => {
  const guess = () => new Client(app.url, "a-guess").request("GET", "/v1/balances");
  await Promise.all(Array.from({ length: 10 }, guess));
  let waiting = 20;
  const guesses = Array.from({ length: waiting }, () => guess().finally(() => waiting--));
  await guesses[0];
  expect([(await reader.request("GET", "/v1/status")).status, waiting > 0]).toEqual([200, true]);
  expect(new Set((await Promise.all(guesses)).map(({ status }) => status))).toEqual(new Set([401]));
  expect(app.logged.join()).toContain("an unknown token was refused");
  expect(app.logged.join()).not.toContain("a-guess");
});

it("refuses to hand a source to another merchant, and still replays a source that was removed", async () => {
  await app.stop();
  await expect(launch({ ...env, ...app.storage, merchants: { other: acmeFile } })).rejects.toThrow(
    /mono-acme belongs for good to the merchant acme/,
  );
  const later = await launch({ ...env, ...app.storage, merchants: { acme: { tokens: acmeFile.tokens } } });
  const client = new Client(later.url, tokens.ACME_ALL);
  expect((await client.deliver({ ...credited(), source: "mono-acme" })).status).toBe(404);
  expect(await client.replay()).toBe(1);
  expect(await client.list("/v1/exceptions")).toEqual([]);
});
