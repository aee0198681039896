import { describe, expect, it } from "vitest";
import { labelsOfReference, taggedReference } from "../../src/providers/command-ids.ts";
import { integrityOf } from "../../src/providers/wompi/commands.ts";
import { buy, charging, checkoutOf, GATEWAYS } from "../support/charging.ts";
import { GATEWAY_SECRETS } from "../support/client.ts";
import { cop, newId } from "../support/events.ts";
import { launch, launchWithGateways, launchWithMono } from "../support/launch.ts";
import { reaches } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const setup = await launchWithGateways({ sharesClock: true });
const { app, clock, stripe, wompi, mercadopago } = setup;
const { hear, send, order, statesOf, becomes, sell } = charging(setup);
const codeOf = async (body) => (await app.post("/v1/commands", body)).code;
const failuresOf = async (reference) =>
  (await app.get("/v1/changes", { limit: 1000 })).data.flatMap(({ type, data }) =>
    type === "attempt.failed" && data.reference === reference ? `${data.source} ${data.state}` : [],
  );

describe.for(GATEWAYS)("a checkout at %s", (source) => {
  it("registers its order, whose shares its payment reaches under any reference, and then takes no other", async () => {
    const [reference, seller] = [`pedido nº ${newId("o")} / ${"x".repeat(100)}`, `liabilities:sellers:${source}`];
    const { checkout, id } = await sell(source, 100_000, { reference, splits: [{ account: seller, amount: 100_000 }] });
    expect(await order(reference)).toMatchObject({
      state: "paid",
      safe_to_retry: false,
      attempts: [{ source, state: "paid", command_id: checkout.id, payment_id: id, url: null }],
    });
    const { state, journals } = await app.get(`/v1/commands/${checkout.id}`);
    expect([state, journals.map((each) => each.reference), await app.net(seller)]).toEqual([
      "settled",
      [reference],
      -100_000n,
    ]);
    expect(await codeOf(checkoutOf("stripe", reference))).toBe("already_paid");
    // Wompi's address cannot be withdrawn.

    if (source !== "wompi") expect(buy(setup, source, checkout.answer.url)).toBeUndefined();
  });

  it("is one live link for a buyer who clicks many times", async () => {
    const body = checkoutOf(source, newId("order"));
    const commands = await Promise.all([1, 2, 3, 4].map(() => send(body)));
    expect([new Set(commands.map(({ answer }) => answer.url)).size, await statesOf(body.reference)]).toEqual([
      1,
      [`${source} open`],
    ]);
  });

  it("tells the app of a decline, and lets another gateway be tried", async () => {
    const [reference, other] = [newId("order"), source === "stripe" ? "wompi" : "stripe"];
    buy(setup, source, (await send(checkoutOf(source, reference))).answer.url, "declined");
    await hear();
    expect([await failuresOf(reference), (await order(reference)).safe_to_retry]).toEqual([[`${source} failed`], true]);
    buy(setup, other, (await send(checkoutOf(other, reference))).answer.url);
    await hear();
    expect(await statesOf(reference)).toEqual([`${source} failed`, `${other} paid`]);
  });

  it.for(["paid", "pending"])("gives no second link when the first is %s and no webhook has said so", async (end) => {
    const reference = newId("order");
    buy(setup, source, (await send(checkoutOf(source, reference))).answer.url, end);
    setup.unsent();
    const other = source === "wompi" ? "stripe" : "wompi";
    const second = await send(checkoutOf(other, reference), "rejected");
    expect([second.answer, second.reason]).toEqual([null, `the buyer has used the earlier link, at ${source}`]);
    await becomes(reference, [`${source} ${end}`, `${other} failed`]);
    expect(await codeOf(checkoutOf(other, reference))).toBe(end === "paid" ? "already_paid" : "attempt_in_flight");
  });
});

it("ends the unused link before the next is made, and when the order is canceled or changed", async () => {
  const reference = newId("order");
  const first = await send(checkoutOf("stripe", reference));
  const second = await send(checkoutOf("mercadopago", reference));
  expect([stripe.payAt(first.answer.url), await statesOf(reference)]).toEqual([
    undefined,
    ["stripe ended", "mercadopago open"],
  ]);
  await app.post(`/v1/expected-payments/${reference}/amendments`, { amount: 90_000, note: "A discount" });
  await reaches(app, second, "failed");
  expect(mercadopago.payAt(second.answer.url)).toBeUndefined();
  expect(await codeOf(checkoutOf("stripe", reference))).toBe("reference_in_use");
  const third = await send(checkoutOf("stripe", reference, 90_000));
  await app.post(`/v1/expected-payments/${reference}/cancellation`, { note: "Out of stock" });
  await reaches(app, third, "failed");
  expect([await codeOf(checkoutOf("stripe", reference, 90_000)), await failuresOf(reference)]).toEqual([
    "order_canceled",
    [],
  ]);
});

it("goes on to another gateway while the first is down, and ends that link once it is back", async () => {
  const reference = newId("order");
  const first = await send(checkoutOf("stripe", reference));
  stripe.writeFaults.push({ status: 503 });
  await send(checkoutOf("wompi", reference));
  await reaches(app, first, "failed", () => clock.skip(1000));
  expect(stripe.payAt(first.answer.url)).toBeUndefined();
});

it("makes an order overpaid when a link that could not be ended is paid late", async () => {
  const reference = newId("order");
  const [first, second] = [await send(checkoutOf("wompi", reference)), await send(checkoutOf("stripe", reference))];
  stripe.payAt(second.answer.url);
  await hear();
  wompi.payAt(first.answer.url);
  await hear();
  expect([(await order(reference)).state, await statesOf(reference)]).toEqual([
    "overpaid",
    ["wompi paid", "stripe paid"],
  ]);
  expect(await app.exceptionsOf(reference)).toMatchObject([{ kind: "overpaid" }]);
});

it("gives up a checkout that Stripe keeps failing, with no exception, and frees its order", async () => {
  const reference = newId("order");
  stripe.writeFaults.push({ status: 500 });
  const command = await send(checkoutOf("stripe", reference), "unknown");
  expect(await codeOf(checkoutOf("wompi", reference))).toBe("attempt_in_flight");
  await reaches(app, command, "failed", () => clock.skip(1000));
  expect([
    await failuresOf(reference),
    await app.exceptionsOf(command.id),
    (await order(reference)).safe_to_retry,
  ]).toEqual([["stripe failed"], [], true]);
});

it("finds its checkout when a buyer slides a digit from Wompi's amount into the reference, and leaves the order short", async () => {
  const reference = newId("order");
  const url = new URL((await send(checkoutOf("wompi", reference, 2_490_000))).answer.url);
  url.searchParams.set("reference", `${url.searchParams.get("reference")}2`);
  url.searchParams.set("amount-in-cents", "490000");
  const { id } = wompi.payAt(url);
  await hear();
  expect([await order(reference), await app.exceptionsOf(id)]).toMatchObject([
    { state: "partly_paid", paid: "490000" },
    [{ kind: "amount_differs" }],
  ]);
  expect((await send(checkoutOf("stripe", reference, 2_000_000))).state).toBe("accepted");
});

it.for([
  ["stripe", { expires_at: new Date(Date.now() + 60_000).toISOString() }, /more than 30 minutes and at most 24 hours/],
  ["wompi", { expires_at: "2020-01-01T00:00:00Z" }, /expires_at/],
  ["wompi", { amount: { amount: 500, currency: "USD" } }, /must be COP/],
  ["mercadopago", { amount: cop(100_050) }, /whole pesos/],
  ["stripe", { return_url: "javascript:alert(1)" }, /return_url/],
  ["stripe", { descripton: "A slip" }, /descripton/],
])("refuses at %s the params %o, and registers nothing", async ([source, params, message]) => {
  const body = checkoutOf(source, newId("order"), 100_000, params);
  expect((await app.post("/v1/commands", body)).json.message).toMatch(message);
  expect((await app.request("GET", `/v1/expected-payments/${body.reference}`)).status).toBe(404);
});

it("expires a link that nobody uses, tells the app, and alarms nobody", async () => {
  const reference = newId("order");
  const command = await send(checkoutOf("wompi", reference));
  clock.skip(3_601_000);
  expect((await reaches(app, command, "failed")).reason).toBe("its link expired");
  expect([await statesOf(reference), await failuresOf(reference), wompi.payAt(command.answer.url)]).toEqual([
    ["wompi expired"],
    ["wompi expired"],
    undefined,
  ]);
  expect((await app.get("/v1/status")).commands.failed).toBe(0);
});

it("looks a pending payment up until it is decided, and in the end asks a person, who can free the order", async () => {
  const [quick, slow] = [newId("order"), newId("order")];
  const payments = [];
  for (const reference of [quick, slow])
    payments.push(mercadopago.payAt((await send(checkoutOf("mercadopago", reference))).answer.url, "pending"));
  await hear();
  mercadopago.change(payments[0], { status: "rejected" });
  setup.unsent();
  // A lookup that is under way sets the next one from its own end, so one jump of the clock is not enough.
  await until("the decline", async () => clock.skip(10_000) && `${await statesOf(quick)}` === "mercadopago failed", 20);
  const { id, kind } = await until(
    "its exception",
    async () => clock.skip(60_000) && (await app.exceptionsOf(String(payments[1].id)))[0],
  );
  expect([kind, (await order(slow)).safe_to_retry]).toEqual(["attempt_pending", false]);
  await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "The buyer lost the slip" });
  expect([await statesOf(slow), (await order(slow)).safe_to_retry]).toEqual([["mercadopago abandoned"], true]);
  expect((await app.verify()).problems).toEqual([]);
});

it("signs Wompi's address with no private key, and asks Wompi nothing", async () => {
  const { WOMPI_PUBLIC_KEY, WOMPI_INTEGRITY_SECRET } = wompi.env;
  const alone = await launch({ ...GATEWAY_SECRETS, WOMPI_PUBLIC_KEY, WOMPI_INTEGRITY_SECRET });
  const { answer } = await reaches(
    alone,
    (await alone.post("/v1/commands", checkoutOf("wompi", "order-1"))).json,
    "accepted",
  );
  expect(answer.url).toMatch(
    /^https:\/\/checkout\.wompi\.co\/p\/\?public-key=pub_prod_standin&reference=order-1-cmd_\w+x&/,
  );
  const refusals = [
    await alone.post("/v1/reconciliations", { source: "wompi" }),
    await alone.post("/v1/commands", checkoutOf("stripe", "order-2")),
  ];
  expect(refusals.map(({ json }) => json.message)).toEqual([
    expect.stringContaining("WOMPI_PRIVATE_KEY"),
    expect.stringContaining("STRIPE_API_KEY"),
  ]);
  await expect(
    launch({ ...GATEWAY_SECRETS, WOMPI_PUBLIC_KEY, WOMPI_INTEGRITY_SECRET: "prod_events_x" }),
  ).rejects.toThrow(/must start with prod_integrity_/);
});

it.for([
  [{}, "37c8407747e595535433ef8f6a811d853cd943046624a0ec04662b17bbf33bf5"],
  [
    { "expiration-time": "2023-06-09T20:28:50.000Z" },
    "e972f58e7de36b283fbb93d9318d39a54ffdff4e8e917b534f30d63c9d7bb89c",
  ],
])("signs Wompi's documented example with %o", ([more, digest]) => {
  const query = { reference: "sk8-438k4-xmxm392-sn2m", "amount-in-cents": "2490000", currency: "COP", ...more };
  expect(integrityOf(query, "prod_integrity_Z5mMke9x0k8gpErbDqwrJXMqsI6SFli6")).toBe(digest);
});

it("reads a tagged reference back, and leaves any other as it is", () => {
  const id = `cmd_${"a".repeat(24)}`;
  expect([taggedReference({ id, reference: "order-7" }), "order-7", null].map(labelsOfReference)).toEqual([
    { external_id: id, reference: "order-7" },
    { external_id: null, reference: "order-7" },
    { external_id: null, reference: null },
  ]);
});

describe("at Mono", async () => {
  const { app, mono } = await launchWithMono();
  const start = async (reference, params) =>
    reaches(app, (await app.post("/v1/commands", checkoutOf("mono", reference, 100_000, params))).json, "accepted");

  it("a PSE link is for a fixed amount and expires, and a payment under way keeps any other off", async () => {
    const { id, answer, expires_at } = await start("order-1", { account_id: "acc_1" });
    expect(mono.links).toMatchObject([{ link: answer.url, amount_validation: "fixed", external_id: id, expires_at }]);
    const row = mono.add("collection_intent", {
      account_id: "acc_1",
      amount: cop(100_000),
      collection_link_id: answer.id,
      external_id: id,
    });
    await mono.move("collection_intent", row, "approved_in_provider");
    await app.settled();
    expect(
      (await app.post("/v1/commands", checkoutOf("mono", "order-1", 100_000, { tenant_account_id: "acc_2" }))).code,
    ).toBe("attempt_in_flight");
    await mono.move("collection_intent", row, "account_credited");
    await app.settled();
    expect((await app.get("/v1/expected-payments/order-1")).attempts).toMatchObject([
      { state: "paid", payment_id: row.id },
    ]);
    const link = { source: "mono", kind: "collection_link", reference: "order-1", params: { account_id: "acc_1" } };
    expect((await app.post("/v1/commands", link)).code).toBe("already_paid");
  });

  it("a Bre-B key is shown on a page of Asiento's until the collection is ended", async () => {
    const { id, kind, answer } = await start("order-<2>", { tenant_account_id: "acc_2" });
    const page = async () => (await fetch(answer.url, { headers: { "accept-language": "es" } })).text();
    expect([kind, answer.url, await page()]).toEqual([
      "checkout",
      `${app.url}/pay/${id}`,
      expect.stringMatching(/Pedido order-&lt;2&gt;.*1\.000,00 COP.*@standin/),
    ]);
    await app.post(`/v1/commands/${id}/cancellation`);
    await reaches(app, { id }, "failed");
    expect([mono.collections[0].state, (await page()).includes("@standin")]).toEqual(["discarded", false]);
    expect((await fetch(`${app.url}/pay/cmd_${"0".repeat(24)}`)).status).toBe(404);
  });
});
