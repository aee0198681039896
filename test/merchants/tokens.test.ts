import { expect, it } from "vitest";
import { Client, SECRETS } from "../support/client.ts";
import { newId } from "../support/events.ts";
import { launch, launchWithMono } from "../support/launch.ts";
import { payroll, quickSource } from "../support/mono.ts";
import { cli } from "../support/process.ts";
import { sleep, until } from "../support/wait.ts";

const IT_TOKEN = newId("token");
const merchants = {
  default: {
    ...quickSource().default,
    second_approver_over: { COP: 0 },
    tokens: { it: { secret_env: "IT_TOKEN", scopes: ["admin"] } },
  },
};
const { app, mono } = await launchWithMono({ merchants, IT_TOKEN });
const administrator = new Client(app.url, IT_TOKEN);

async function tokenBy(maker, scopes, more = {}) {
  const { status, json } = await maker.post("/v1/tokens", { name: newId("t"), scopes, ...more });
  expect(status, json.message).toBe(201);
  return Object.assign(new Client(app.url, json.secret), { name: json.name });
}
const statusOf = async (client) => (await client.request("GET", "/v1/status")).status;

async function signedIn({ token }) {
  const post = (path, init) =>
    fetch(`${app.url}/console/${path}`, {
      method: "POST",
      redirect: "manual",
      ...init,
      headers: { origin: app.url, ...init.headers },
    });
  const [cookie] = (await post("sign-in", { body: new URLSearchParams({ token }) })).headers
    .getSetCookie()
    .filter((each) => each.includes("session"));
  const headers = { cookie: cookie.split(";")[0] };
  return {
    signOut: () => post("sign-out", { headers }),
    isIn: async () => (await fetch(`${app.url}/console`, { headers, redirect: "manual" })).status === 200,
  };
}

it("shows a secret once, notes its use, and ends it and its sessions when it is revoked", async () => {
  const env = { ...SECRETS, ASIENTO_URL: app.url };
  const ana = new Client(
    app.url,
    (await cli(["tokens", "create", "ana", "--scopes", "read"], env)).stdout.trim().split("\n")[1],
  );
  const session = await signedIn(ana);
  expect([await statusOf(ana), await session.isIn(), (await ana.post("/v1/tokens", {})).status]).toEqual([
    200,
    true,
    403,
  ]);
  const listed = await app.list("/v1/tokens");
  expect(listed.at(-1)).toMatchObject({ name: "ana", state: "active", last_used_at: expect.any(String) });
  expect(JSON.stringify([listed, await app.list("/v1/audit"), app.logged])).not.toContain(ana.token);

  await cli(["tokens", "revoke", "ana"], env);
  expect(await session.isIn()).toBe(false);
  await until("its refusal", async () => (await statusOf(ana)) === 401 || sleep(100));
  const refusals = [
    await app.post("/v1/tokens", { name: "ana", scopes: ["read"] }),
    await app.post("/v1/tokens/it/revocation"),
  ];
  expect(refusals.map(({ code }) => code)).toEqual(["name_in_use", "token_configured"]);
});

it("ends a session on the server when its person signs out, and a token when it expires", async () => {
  const [one, other] = [await signedIn(app), await signedIn(app)];
  await one.signOut();
  expect([await one.isIn(), await other.isIn()]).toEqual([false, true]);
  const brief = await tokenBy(app, ["read"], { expires_at: new Date(Date.now() + 3000).toISOString() });
  await until("its expiry", async () => (await statusOf(brief)) === 401 || sleep(200));
  expect((await app.list("/v1/tokens")).at(-1).state).toBe("expired");
});

it("never lets a maker give themselves the second token, however they go about it", async () => {
  async function approves(maker, approver) {
    const { json } = await maker.post("/v1/batches", payroll(1));
    return (await approver.post(`/v1/batches/${json.id}/approval`, { total: json.total })).status;
  }
  const proxy = await tokenBy(app, ["admin"]);
  const boss = await tokenBy(administrator, ["approve", "admin"]);
  expect([
    await approves(app, await tokenBy(app, ["approve"])),
    await approves(await tokenBy(app, ["pay"]), await tokenBy(app, ["approve"])),
    await approves(await tokenBy(proxy, ["pay"]), await tokenBy(proxy, ["approve"])),
    await approves(await tokenBy(boss, ["pay"]), boss),
    await approves(app, boss),
    await approves(await tokenBy(administrator, ["pay"]), boss),
  ]).toEqual([403, 403, 403, 403, 200, 200]);
});

it.skipIf(!app.storage.DATABASE_URL)("is revoked on every server", async () => {
  const other = await launch({ ...app.storage, ...mono.env, merchants, IT_TOKEN });
  const { name, token } = await tokenBy(app, ["read"]);
  expect(await statusOf(new Client(other.url, token))).toBe(200);
  await app.post(`/v1/tokens/${name}/revocation`);
  await until("its refusal", async () => (await statusOf(new Client(other.url, token))) === 401 || sleep(100));
});
