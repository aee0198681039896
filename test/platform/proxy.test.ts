import { connect } from "node:net";
import { expect, it } from "vitest";
import { launchWithMono } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";
import { payout, reaches } from "../support/mono.ts";
import { until } from "../support/wait.ts";

/** A company's proxy, which wants a password. Returns the hosts that were reached through it. */
async function payThroughProxy(password, env = {}) {
  const tunnels = [];
  const proxy = (await startListener()).on("connect", ({ url, headers }, near) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("asiento:right")}`)
      return near.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    tunnels.push(url);
    const far = connect(Number(url.split(":")[1]), "127.0.0.1", () => near.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const socket of [near, far]) socket.on("error", () => {});
    near.pipe(far).pipe(near);
  });
  const ASIENTO_PROXY_URL = proxy.url.replace("//", `//asiento:${password}@`);
  const { app, mono, clock } = await launchWithMono({ ASIENTO_PROXY_URL, ...env });
  const { json } = await app.post("/v1/commands", payout("salary-1"));
  if (password === "wrong") return until("an exception", async () => (await app.list("/v1/exceptions"))[0]);
  const { state, reason } = await reaches(app, json, "accepted failed unknown", () => clock.skip(1000));
  return { state, reason, isProxied: tunnels.includes(new URL(mono.env.MONO_API_URL).host) };
}

it.for([
  ["right", {}, { state: "accepted", isProxied: true }],
  ["right", { NO_PROXY: "127.0.0.1" }, { state: "accepted", isProxied: false }],
  [
    "wrong",
    {},
    { kind: "history_unchecked", message: expect.stringContaining("no connection (the proxy answered 407)") },
  ],
])("calls through a proxy with the %s password and %j", async ([password, env, expected]) => {
  expect(await payThroughProxy(password, env)).toMatchObject(expected);
});
