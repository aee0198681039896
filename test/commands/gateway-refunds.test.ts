import Stripe from "stripe";
import { describe, expect, it } from "vitest";
import { charging, checkoutOf, GATEWAYS, refundOf, refundsAt } from "../support/charging.ts";
import { Client } from "../support/client.ts";
import { cop, newId } from "../support/events.ts";
import { uploaded } from "../support/gateways.ts";
import { launchWithGateways } from "../support/launch.ts";
import { reaches } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const APPROVER_TOKEN = "an-approver-of-refunds";
const setup = await launchWithGateways({
  sharesClock: true,
  APPROVER_TOKEN,
  merchant: {
    second_approver_over: { COP: 500_000 },
    tokens: { approver: { secret_env: "APPROVER_TOKEN", scopes: ["read", "approve"] } },
    posting_rules: [{ reference_prefix: "course-", account: "income:courses" }],
  },
});
const { app, clock, stripe, wompi, mercadopago } = setup;
const { hear, hurry, send, sell, order } = charging(setup);
const settles = (command) => reaches(app, command, "settled", hurry);
const leftOf = async (source, payment_id) => Number((await app.get("/v1/refundable", { source, payment_id })).amount);

describe.for(GATEWAYS)("a refund at %s", (source) => {
  it("is made in parts and then of the rest, each once, out of the order's shares, and never for more", async () => {
    const seller = `liabilities:sellers:${source}`;
    const { payment, id, reference } = await sell(source, 100_000, { splits: [{ account: seller, amount: 100_000 }] });
    const asked = [30_000, 30_000, 50_000].map((amount) => app.post("/v1/commands", refundOf(source, id, amount)));
    const answers = await Promise.all(asked);
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 202, 422]);
    const rest = await send(refundOf(source, id));
    for (const command of [...answers.filter(({ status }) => status === 202).map(({ json }) => json), rest])
      await settles(command);
    await hear();
    const made = refundsAt(setup, source, payment);
    expect([
      made.length,
      made.reduce((sum, each) => sum + each),
      await app.net(seller),
      (await order(reference)).state,
    ]).toEqual([3, 100_000, 0n, "refunded"]);
    expect((await app.post("/v1/commands", refundOf(source, id))).code).toBe("refund_too_large");
  });

  it("counts one that was made in the dashboard, and does not take it for its own", async () => {
    const { payment, id } = await sell(source);
    setup[source].refund(source === "wompi" ? id : payment, 40_000);
    await (source === "wompi" ? uploaded(app, source, wompi.report()) : hear());
    expect(await leftOf(source, id)).toBe(60_000);
    setup[source].writeFaults.push({ status: 502 }, { status: 401 });
    const command = await send(refundOf(source, id, 40_000), "unknown");
    await until("a lookup", async () => (await app.get(`/v1/commands/${command.id}`)).lookups[0]?.finished_at);
    setup[source].writeFaults.length = 0;
    await app.settled();
    expect([(await app.get(`/v1/commands/${command.id}`)).state, await leftOf(source, id)]).toEqual([
      "unknown",
      20_000,
    ]);
    await app.post(`/v1/commands/${command.id}/resolution`, { action: "not_paid", note: "Not in the dashboard" });
    expect(await leftOf(source, id)).toBe(60_000);
  });

  it("is found when it was made and every answer failed", async () => {
    const { payment, id } = await sell(source);
    setup[source].writeFaults.push({ status: 500, is_done: true }, { status: 401 });
    const command = await settles(await send(refundOf(source, id, 40_000), "unknown accepted settled"));
    setup[source].writeFaults.length = 0;
    await hear();
    expect([refundsAt(setup, source, payment), command.journals.length, await leftOf(source, id)]).toEqual([
      [40_000],
      1,
      60_000,
    ]);
  });

  it("follows its payment's posting rule, whatever its own reference", async () => {
    const { id } = await sell(source, 100_000, { reference: `course-${source}` });
    await settles(await send(refundOf(source, id)));
    expect(await app.net("income:courses")).toBe(0n);
  });

  it("waits for a second person above the limit, and is counted meanwhile", async () => {
    const { payment, id } = await sell(source, 900_000);
    const command = await send(refundOf(source, id, 600_000), "awaiting_approval");
    const approval = [`/v1/batches/${command.batch}/approval`, { total: "600000" }];
    expect([(await app.post(...approval)).code, await leftOf(source, id)]).toEqual(["second_approver_needed", 300_000]);
    expect((await app.get(`/v1/batches/${command.batch}/items`)).data).toMatchObject([{ amount: "600000" }]);
    await new Client(app.url, APPROVER_TOKEN).post(...approval);
    await settles(command);
    expect(refundsAt(setup, source, payment)).toEqual([600_000]);
  });
});

it("leaves a refund unknown when Stripe replays a 500, and stops asking when it says so", async () => {
  const { id } = await sell("stripe");
  stripe.writeFaults.push({ status: 500 });
  const { attempts } = await send(refundOf("stripe", id), "unknown");
  expect(attempts.map(({ http_status, request_id }) => [http_status, request_id?.slice(0, 4)])).toEqual([
    [500, "req_"],
    [500, undefined],
  ]);
});

it("frees what a refund took when it fails later", async () => {
  const { id } = await sell("stripe");
  const command = await send(refundOf("stripe", id));
  stripe.fail(stripe.all("refund").at(-1));
  await hear();
  expect([(await reaches(app, command, "failed")).reason, await leftOf("stripe", id)]).toEqual([
    "the gateway reports the refund as failed",
    100_000,
  ]);
});

describe("at Wompi", () => {
  it.for([
    ["DECLINED", "rejected"],
    ["ERROR", "unknown"],
  ])("a 201 that says %s leaves the refund %s", async ([status, state]) => {
    wompi.refundStatuses.push(status);
    expect((await send(refundOf("wompi", (await sell("wompi")).id), state)).attempts).toHaveLength(1);
  });

  it.for([
    ["its answer was lost", "drop", "unknown"],
    ["its answer came", undefined, "accepted"],
  ])("the report's row settles a refund once, where %s", async ([, fault, state]) => {
    const { id, payment } = await sell("wompi");
    const before = await app.net("income:refunds");
    Object.assign(wompi, { showsRefunds: false });
    wompi.writeFaults.push(fault);
    wompi.refundStatuses.push("PENDING");
    const command = await send(refundOf("wompi", id, 40_000), state);
    if (fault)
      expect((await app.post(`/v1/commands/${command.id}/resolution`, { action: "resend", note: "Again" })).code).toBe(
        "not_repeatable",
      );
    wompi.refunds.at(-1).status = "APPROVED";
    await uploaded(app, "wompi", wompi.report());
    Object.assign(wompi, { showsRefunds: true });
    await settles(command);
    expect([
      refundsAt(setup, "wompi", payment),
      (await app.net("income:refunds")) - before,
      await leftOf("wompi", id),
    ]).toEqual([[40_000], 40_000n, 60_000]);
  });

  it("nothing is left in clearing once the report shows the refunds that were posted", async () => {
    await uploaded(app, "wompi", wompi.report());
    expect([await app.net("assets:wompi:clearing"), await app.net("assets:wompi:balance")]).toEqual([
      0n,
      BigInt(wompi.balance),
    ]);
  });
});

describe.for([
  ["stripe", () => stripe.begin(100_000, "succeeded")],
  ["mercadopago", () => mercadopago.pay(100_000, { status: "authorized" })],
])("an authorisation at %s", ([source, authorize]) => {
  async function authorized() {
    const payment_id = String(authorize().id);
    await hear();
    return (kind, amount = undefined) => ({
      source,
      kind,
      reference: newId("ref"),
      params: { payment_id, amount: amount && cop(amount) },
    });
  }

  it("is captured in part, once, though the answer is lost and no webhook comes", async () => {
    const asking = await authorized();
    expect((await app.post("/v1/commands", asking("capture", 100_100))).status).toBe(422);
    setup[source].writeFaults.push("drop");
    const command = await send(asking("capture", 70_000), "queued");
    expect((await app.post("/v1/commands", asking("cancel"))).code).toBe("command_in_flight");
    const { journals } = await settles(command);
    expect(journals.map(({ postings }) => postings[0].amount)).toEqual(["70000"]);
    expect((await app.post("/v1/commands", asking("capture"))).code).toBe("not_authorized");
  });

  it("is canceled, and posts nothing", async () => {
    setup.unsent();
    const command = await settles(await send((await authorized())("cancel")));
    expect([command.journals, (await app.get(`/v1/resources/${source}/payment/${command.payment_id}`)).state]).toEqual([
      [],
      "canceled",
    ]);
  });
});

it("holds an order while its checkout is only authorised, and takes a capture for less", async () => {
  const body = checkoutOf("stripe", newId("order"), 100_000, { authorize_only: true });
  const { id: payment_id } = stripe.payAt((await send(body)).answer.url);
  await hear();
  expect(await order(body.reference)).toMatchObject({ safe_to_retry: false, attempts: [{ state: "authorized" }] });
  await settles(
    await send({
      source: "stripe",
      kind: "capture",
      reference: body.reference,
      params: { payment_id, amount: cop(80_000) },
    }),
  );
  expect([(await order(body.reference)).paid, await app.exceptionsOf(payment_id)]).toEqual(["80000", []]);
});

it("sends Stripe the very forms that its own package would", async () => {
  const { id } = await sell("stripe", 100_000, {
    params: { amount: cop(100_000), description: "Café & pan", return_url: "https://shop.example/?a=1" },
  });
  const refund = await send(refundOf("stripe", id, 100));
  const { port } = new URL(stripe.url);
  const official = new Stripe(stripe.key, { host: "127.0.0.1", port, protocol: "http", maxNetworkRetries: 0 });
  await official.refunds.create({ charge: id, amount: 100, metadata: { asiento_command: refund.id } });
  const session = stripe.all("checkout.session").at(-1);
  await official.checkout.sessions.create({
    mode: "payment",
    line_items: [
      { quantity: 1, price_data: { currency: "cop", unit_amount: 100_000, product_data: { name: "Café & pan" } } },
    ],
    success_url: "https://shop.example/?a=1",
    cancel_url: "https://shop.example/?a=1",
    expires_at: session.expires_at,
    metadata: session.metadata,
    payment_intent_data: { metadata: session.intent.metadata },
  });
  const forms = stripe.writes.slice(-4).map(({ path, body }) => [path, [...new URLSearchParams(body)]]);
  expect([forms[3], forms[2]]).toEqual([forms[0], forms[1]]);
  setup.unsent();
});

it("stops refunds when Stripe reports one whose command a restore has lost, until it is assigned", async () => {
  const { payment, id } = await sell("stripe");
  const lost = stripe.refund(payment, 40_000, { asiento_command: `cmd_${"f".repeat(24)}` });
  await hear();
  const repeat = await send(refundOf("stripe", id, 40_000, "return-9"), "queued");
  const [exception] = await app.exceptionsOf(lost.id);
  const { status } = await app.post(`/v1/exceptions/${exception.id}/resolution`, {
    action: "assign",
    reference: "return-9",
    note: "From the backup's gap",
  });
  expect([
    exception.kind,
    status,
    (await reaches(app, repeat, "canceled")).attempts,
    await leftOf("stripe", id),
  ]).toEqual(["command_lost", 200, [], 60_000]);
  clock.skip(1000);
  expect((await app.verify()).problems).toEqual([]);
});
