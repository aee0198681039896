// What every command must survive, at Mono and at a provider of each way of repeating.

import { describe, expect, it, vi } from "vitest";
import { charging, checkoutOf, refundOf, refundsAt } from "../support/charging.ts";
import { afterFile } from "../support/cleanups.ts";
import { SECRETS, signatureOf } from "../support/client.ts";
import { times } from "../support/endure.ts";
import { capture, cop, newId, refund } from "../support/events.ts";
import { newGateways } from "../support/gateways.ts";
import { launchWithMono } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";
import { payout, quickSource, reaches, writesTo } from "../support/mono.ts";
import { REFUNDERS, refundServer } from "../support/refunders.ts";
import { until } from "../support/wait.ts";

vi.mock("../../src/providers/all.ts", async (original) => {
  const { PROVIDERS } = await original();
  return { PROVIDERS: { ...PROVIDERS, ...(await import("../support/refunders.ts")).REFUNDERS } };
});

const gateway = refundServer();
const { url } = await startListener(gateway.handle);
const merchants = quickSource();
const secrets = {};
for (const [provider, { webhooks }] of Object.entries(REFUNDERS)) {
  const secret_env = webhooks && `${provider.toUpperCase()}_KEY`;
  if (secret_env) secrets[secret_env] = SECRETS.PAYMENTS_WEBHOOK_SECRET;
  merchants.default.sources[provider] = { provider, secret_env, url, requests_per_second: 500, reconcile_daily: false };
}
const real = newGateways(() => clock());
afterFile(real.stop);
const { app, mono, clock } = await launchWithMono({ merchants, ...secrets, ...(await real.start()) });
const { hear, sell } = charging({ app, clock, ...real });

async function deliver(source, { body }) {
  const headers = signatureOf({ source, body });
  expect((await app.request("POST", `/webhooks/${source}`, body, headers)).status).toBe(200);
  await app.settled();
}

const atMono = {
  standIn: mono,
  fail: (...faults) => mono.faults.writes.push(...faults),
  newBody: async () => payout(newId("ref")),
  madeFor: ({ id }) => mono.rows.bank_transfer.filter(({ entity_id }) => entity_id === id),
  reportLast: () => mono.move("bank_transfer", mono.rows.bank_transfer.at(-1), "approved").then(() => app.settled()),
};

function atGateway(source) {
  let refund_of: string;
  return {
    standIn: gateway,
    fail: (...faults) => gateway.faults.push(...faults),
    async newBody(amount = 400) {
      refund_of = newId("pay");
      await deliver(source, capture(refund_of, 1000));
      return { source, kind: "refund", reference: newId("ref"), refund_of, params: { amount: cop(amount) } };
    },
    madeFor: ({ id }) => gateway.made.filter(({ external_id }) => external_id === id),
    reportLast: () => deliver(source, refund(refund_of, gateway.made.at(-1).id, 400)),
  };
}

/** One kind of command at a real gateway. `begin` gives its body, and a function that lists what the gateway made for it. */
function atReal(source, begin) {
  const standIn = real[source];
  let made = () => [];
  return {
    standIn,
    fail: (...faults) => standIn.writeFaults.push(...faults),
    async newBody() {
      const [body, list] = await begin(source);
      made = list;
      return body;
    },
    madeFor: () => made(),
    reportLast: hear,
  };
}

async function refunding(source) {
  const { id, payment } = await sell(source);
  return [refundOf(source, id, 400), () => refundsAt(real, source, payment)];
}

async function checkingOut(source) {
  const links = () => (source === "stripe" ? real.stripe.all("checkout.session") : real.mercadopago.preferences);
  const before = links().length;
  return [checkoutOf(source, newId("order")), () => links().slice(before)];
}

const deciding = (kind) => async (source) => {
  const payment =
    source === "stripe" ? real.stripe.begin(1000, "succeeded") : real.mercadopago.pay(1000, { status: "authorized" });
  await hear();
  const intent = real.stripe.all("payment_intent").at(-1);
  const isDone = () => (source === "stripe" ? intent.status !== "requires_capture" : payment.status !== "authorized");
  return [
    { source, kind, reference: newId("ref"), params: { payment_id: `${payment.id}` } },
    () => (isDone() ? [payment] : []),
  ];
};

async function submit(body) {
  const { status, json } = await app.post("/v1/commands", body);
  expect([status, json.state], json.message).toEqual([202, "queued"]);
  return json;
}

/** Moves the clock on while nothing is under way, so that retries and lookups come due. */
const hurry = ({ attempts, lookups }) =>
  attempts.length && [...attempts, ...lookups].every(({ finished_at }) => finished_at) && clock.skip(2000);
const lookedUp = (command, count) =>
  until(`${count} lookups`, async () => {
    const now = await app.get(`/v1/commands/${command.id}`);
    hurry(now);
    return now.lookups.filter(({ finished_at }) => finished_at).length >= count && now;
  });

describe.for([
  ["Mono", atMono, 2],
  ["a provider that honours a key", atGateway("keyed"), 2],
  ["a provider that can be searched", atGateway("searchable"), 1],
  ["a provider that says nothing of repeats", atGateway("undeclared"), 1],
  ["Wompi, a refund", atReal("wompi", refunding), 1, null],
  ...["stripe", "mercadopago"].flatMap((source) => [
    [`${source}, a refund`, atReal(source, refunding), 2],
    [`${source}, a checkout`, atReal(source, checkingOut), 2, null],
    [`${source}, a capture`, atReal(source, deciding("capture")), 2],
    [`${source}, a cancellation`, atReal(source, deciding("cancel")), 2, 0],
  ]),
  // `journals` is null where no webhook can come before the answer.
])("a command to %s", ([name, at, sends, journals = 1]) => {
  it("is carried out once when its answer is lost", async () => {
    const body = await at.newBody();
    at.fail("drop");
    const command = await reaches(app, await submit(body), "accepted settled", hurry);
    expect([at.madeFor(command).length, command.attempts.length]).toEqual([1, sends]);
  });

  it("is carried out once when its server is not heard of again during the call", async () => {
    const body = await at.newBody();
    at.fail("hang");
    const queued = await submit(body);
    await until("the call", () => at.madeFor(queued).length);
    clock.skip(31_000);
    const command = await reaches(app, queued, "accepted settled", () => clock.skip(1000));
    expect([at.madeFor(command).length, command.attempts.length]).toEqual([1, sends]);
  });

  it.skipIf(journals === null)("is settled by a webhook that comes before the answer, and posts once", async () => {
    const body = await at.newBody();
    at.standIn.beforeAnswer = async () => {
      at.standIn.beforeAnswer = async () => {};
      await at.reportLast();
    };
    const command = await reaches(app, await submit(body), "settled");
    expect([at.madeFor(command).length, command.journals.length]).toEqual([1, journals]);
  });

  it("is one command for many copies of its request", async () => {
    const [body, key] = [await at.newBody(), newId("key")];
    const answers = await Promise.all(times(8).map(() => app.post("/v1/commands", body, key)));
    expect(new Set(answers.map(({ json }) => json.id)).size).toBe(1);
    expect(at.madeFor(await reaches(app, answers[0].json, "accepted settled"))).toHaveLength(1);
    const again = await app.post("/v1/commands", body);
    if (name.endsWith("checkout")) expect(again.json.id).toBe(answers[0].json.id);
    else expect(again.code).toMatch(body.params.payment_id ? /command_in_flight|not_authorized/ : /reference_in_use/);
  });
});

describe("after a 502 that did nothing", () => {
  async function failed(source) {
    const at = atGateway(source);
    const body = await at.newBody();
    at.fail({ status: 502 });
    return { at, queued: await submit(body) };
  }

  it("a provider that can be searched gets the command again, once a lookup has proved it absent", async () => {
    const { at, queued } = await failed("searchable");
    const command = await reaches(app, queued, "accepted", hurry);
    const [first, second] = command.attempts.map(({ started_at }) => Date.parse(started_at));
    expect([at.madeFor(command).length, second - first >= 30_000]).toEqual([1, true]);
  });

  it("a provider that says nothing of repeats never gets it again, and a person is asked", async () => {
    const { queued } = await failed("undeclared");
    await lookedUp(queued, 1);
    clock.skip(3_600_000);
    const command = await lookedUp(queued, 2);
    expect([command.state, command.attempts.length]).toEqual(["unknown", 1]);
    expect(await app.exceptionsOf(command.id)).toMatchObject([{ kind: "command_unknown" }]);
  });
});

describe("a refund", () => {
  it("is of a payment of its own source", async () => {
    const body = await atGateway("keyed").newBody();
    expect((await app.post("/v1/commands", { ...body, source: "searchable" })).code).toBe("not_refundable");
  });

  it("counts the refunds that were made at the provider", async () => {
    const body = await atGateway("keyed").newBody(400);
    await deliver("keyed", refund(body.refund_of, newId("re"), 700));
    expect((await app.post("/v1/commands", body)).code).toBe("refund_too_large");
  });
});

it("a provider without webhooks takes commands, and no deliveries", async () => {
  const body = { source: "webhookless", kind: "payout", reference: newId("ref"), params: { amount: cop(5) } };
  expect((await reaches(app, await submit(body), "accepted")).attempts).toHaveLength(1);
  expect((await app.request("POST", "/webhooks/webhookless", {})).status).toBe(404);
});

it("a kind that the source lacks is refused as such, and nothing is sent", async () => {
  const before = writesTo(mono).length;
  const { code, json } = await app.post("/v1/commands", { ...payout(newId("ref")), kind: "refund" });
  expect([code, json.message, writesTo(mono).length]).toEqual([
    "unsupported_command",
    expect.stringContaining("bank_transfer"),
    before,
  ]);
});
