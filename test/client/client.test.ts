import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { createClient, readPush } from "../../src/client/index.ts";
import { credited, manual } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";

const app = await launch();
const faults = [];
const calls = [];
/** Passes each request on. A fault replaces the answer, after Asiento has acted. */
const proxy = await startListener(async (request, response) => {
  const body = request.method === "POST" ? await buffer(request) : undefined;
  const key = request.headers["x-idempotency-key"];
  calls.push({ key, at: Date.now() });
  const { status, bytes, headers } = await app.request(
    request.method,
    request.url,
    body,
    key && { "x-idempotency-key": key },
  );
  const fault = faults.shift();
  if (fault === "drop") return request.socket.destroy();
  if (fault) return response.writeHead(fault.status, fault.headers).end("<html>Bad gateway</html>");
  response
    .writeHead(status, Object.fromEntries([...headers].filter(([name]) => name.startsWith("content-"))))
    .end(bytes);
});
const asiento = createClient({ url: `${proxy.url}/`, token: app.token });
const post = (account, more = {}, client = asiento) => {
  calls.length = 0;
  return client.post("/v1/journals", { body: manual(account, "equity:x", 5), ...more });
};

it("retries with one key after a lost answer and a 429, waits as long as it is told, and posts once", async () => {
  faults.push("drop", { status: 429, headers: { "retry-after": "3" } });
  await post("assets:retried");
  expect([calls.length, new Set(calls.map(({ key }) => key)).size, await app.net("assets:retried")]).toEqual([
    3,
    1,
    5n,
  ]);
  expect(calls[2].at - calls[1].at).toBeGreaterThanOrEqual(2990);
});

it("gives up with the key, which then gives the first answer", async () => {
  faults.push({ status: 502 });
  const error = await post("assets:again", {}, createClient({ url: proxy.url, token: app.token, retries: 0 })).catch(
    (each) => each,
  );
  expect(error).toMatchObject({ name: "AsientoError", status: 502, key: calls[0].key });
  await post("assets:again", { key: error.key });
  await post("assets:again");
  expect(await app.net("assets:again")).toBe(10n);
});

it("does not retry a refusal, and names its code and field", async () => {
  await expect(post("Gastos")).rejects.toMatchObject({
    status: 400,
    code: "invalid_field",
    errors: [{ path: "#/postings/0/account" }],
  });
  expect(calls).toHaveLength(1);
});

it("walks pages, escapes what goes into a path, and gives a download as its response", async () => {
  const accounts = [];
  for await (const { account } of asiento.list("/v1/balances", { query: { account: "assets", limit: 1 } }))
    accounts.push(account);
  expect(accounts).toEqual(["assets:again", "assets:retried"]);
  const reference = "año/7?x#1";
  await asiento.post("/v1/expected-payments", { body: { reference, amount: "5", currency: "COP" }, key: "llave ñ" });
  expect((await asiento.get("/v1/expected-payments/{reference}", { path: { reference } })).state).toBe("awaiting");
  expect(await (await asiento.get("/v1/exports/journals")).text()).toContain("assets:again");
});

it("follows the feed from a cursor, waits for more, and ends when it is told to", async () => {
  const {
    value: { cursor },
  } = await asiento.follow().next();
  const stopper = new AbortController();
  const seen = [];
  const playing = app.play(credited({ id: "cint_new" }));
  for await (const { changes } of asiento.follow({ cursor, poll_ms: 20, signal: stopper.signal })) {
    seen.push(...changes.map(({ type }) => type));
    stopper.abort();
  }
  await playing;
  expect(seen.sort()).toEqual(["journal.posted", "resource.changed"]);
});

it("reads a push only if it is signed, unchanged and recent", () => {
  const secret = `whsec_${btoa("a secret of enough bytes")}`;
  const body = '{"type":"journal.posted"}';
  const signed = (at) => ({
    "webhook-id": "c1",
    "webhook-timestamp": String(Math.floor(at / 1000)),
    "webhook-signature": new Webhook(secret).sign("c1", new Date(at), body),
  });
  expect(readPush(secret, Buffer.from(body), new Headers(signed(Date.now())))).toEqual({ type: "journal.posted" });
  expect([
    readPush(secret, `${body} `, signed(Date.now())),
    readPush(secret, body, signed(Date.now() - 400_000)),
    readPush(secret, body, {}),
  ]).toEqual([undefined, undefined, undefined]);
});

it("reads a push with the secrets as the server takes them: several, and without padding", () => {
  const secret = `whsec_${btoa("a secret of odd length")}`;
  const body = '{"type":"journal.posted"}';
  const headers = {
    "webhook-id": "c1",
    "webhook-timestamp": String(Math.floor(Date.now() / 1000)),
    "webhook-signature": new Webhook(secret).sign("c1", new Date(), body),
  };
  const given = [`whsec_${btoa("an older secret of mine")}, ${secret}`, secret.replace(/=+$/, "")];
  expect(given.map((each) => readPush(each, body, headers)?.type)).toEqual(["journal.posted", "journal.posted"]);
});

it("gets a token's secret though the first answer is lost, and no other token gets it by the key", async () => {
  const body = { name: "ana", scopes: ["read", "admin"] };
  faults.push("drop");
  const { secret } = await createClient({ url: proxy.url, token: app.token }).post("/v1/tokens", {
    body,
    key: "make-ana",
  });
  const ana = createClient({ url: app.url, token: secret });
  await expect(ana.post("/v1/tokens", { body, key: "make-ana" })).rejects.toMatchObject({
    code: "idempotency_key_reused",
  });
});

it("loads none of the server", () => {
  const importsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^(?:import|export) .* from "(.+)"/gm)].flatMap(([, name]) =>
      name.startsWith(".") ? importsOf(join(dirname(file), name)) : name,
    );
  expect(importsOf("dist/client/index.js").filter((name) => !name.startsWith("node:"))).toEqual(["standardwebhooks"]);
});

it("does not take another program's page for Asiento's answer", async () => {
  faults.push({ status: 200, headers: { "content-type": "text/html" } });
  await expect(post("assets:elsewhere")).rejects.toMatchObject({
    status: 200,
    message: expect.stringContaining("not as Asiento does"),
  });
});
