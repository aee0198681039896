import { InvalidWebhookSignatureError, WebhookSignatureValidator } from "mercadopago";
import Stripe from "stripe";
import { describe, expect, it } from "vitest";
import { loadSource, loadSourceWithApi } from "../../src/config/load.ts";
import { PROVIDERS } from "../../src/providers/all.ts";
import { answerEvent } from "../../src/providers/own-events.ts";
import { fromWompi } from "../support/gateways.ts";
import { decideAll, factsOf, readingOf } from "../support/pure-books.ts";

const told = (event) => {
  const { facts, outcome, reason, parts = [] } = readingOf(event);
  return facts
    ? [facts, ...parts.map((part) => part.facts)]
        .map(([{ kind, state, amount }]) => `${kind} ${state} ${amount}`)
        .join("; ")
    : `${outcome}: ${reason}`;
};

const request = (headers, body, query = "") => ({
  header: (name) => headers[name],
  body: Buffer.from(body),
  query: new URLSearchParams(query),
  now_ms: 1_700_000_000_000,
});

describe("Stripe", () => {
  const event = (object, more: Partial<Stripe.Event> = {}) => ({
    source: "stripe",
    body: {
      id: "evt_1",
      object: "event",
      type: "charge.updated",
      created: 1_773_154_800,
      livemode: true,
      data: { object },
      ...more,
    },
  });
  const common = { currency: "usd", created: 1_773_154_800, amount: 1000 };
  const charge = (more: Partial<Stripe.Charge>) =>
    ({
      id: "ch_1",
      object: "charge",
      status: "succeeded",
      captured: true,
      amount_captured: 1000,
      ...common,
      ...more,
    }) satisfies Partial<Stripe.Charge>;
  const refund = (more: Partial<Stripe.Refund>) =>
    ({ id: "re_1", object: "refund", charge: "ch_1", ...common, ...more }) satisfies Partial<Stripe.Refund>;
  const payout = (more: Partial<Stripe.Payout>) =>
    ({ id: "po_1", object: "payout", status: "pending", ...common, ...more }) satisfies Partial<Stripe.Payout>;

  it.for([
    [event(charge({})), "capture succeeded 1000"],
    [event(charge({ amount_captured: 700 })), "capture succeeded 700"],
    [event(charge({ captured: false, amount_captured: 0 })), "payment authorized 1000"],
    [event(charge({ captured: false, amount_captured: 400 })), "capture succeeded 400"],
    [event(charge({ status: "pending" })), "payment created 1000"],
    [event(charge({ captured: false, amount_captured: 0 }), { type: "charge.expired" }), "payment canceled 1000"],
    [event(charge({ currency: "jpy" })), "capture succeeded 1000"],
    [event(charge({ currency: "isk" })), "capture succeeded 10"],
    [event(charge({ currency: "mga" })), "capture succeeded 100000"],
    [event(charge({ currency: "ugx", amount_captured: 950 })), "invalid: data.amount_captured: must be whole UGX"],
    [event(charge({ amount_captured: 7.5 })), /^invalid: data.amount_captured/],
    [
      event(charge({ refunds: { data: [refund({ status: "succeeded", amount: 5 })] } })),
      "capture succeeded 1000; refund succeeded 5",
    ],
    [
      event(charge({ refunds: { data: [refund({ status: "succeeded", amount: -5 })] } })),
      /^invalid: data.refunds.data.0.amount/,
    ],
    [event(refund({ status: "requires_action" })), "refund pending 1000"],
    [event(refund({ status: "canceled" })), "refund failed 1000"],
    [event(refund({ status: "new_state" })), /^invalid: data.status: "new_state" is unknown/],
    [event(payout({ amount: -400 })), "bank_debit pending 400"],
    [event(charge({}), { account: "acct_1" }), /^ignored: .* connected account acct_1/],
    [event(charge({}), { livemode: false }), /^ignored: it is a test/],
    [event(undefined, { object: "v2.core.event", created: "2026-03-10T15:00:00Z" }), /^ignored: it is a thin event/],
    [event(undefined), /^invalid: data.object/],
    [event({ object: "invoice", amount_paid: 1000 }, { type: "invoice.paid" }), /^ignored: invoice.paid posts nothing/],
  ])("reads event %#", ([given, expected]) =>
    expect(told(given)).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected)),
  );

  it("dates a failure by its webhook, though a list gives it the refund's own date", () => {
    const events = [
      event(charge({})),
      event(refund({ status: "succeeded" })),
      event(refund({ status: "failed" })),
      event(refund({ status: "failed" }), { created: common.created + 86_400 }),
    ];
    for (const order of [events, events.toReversed()])
      expect(decideAll(order.map(factsOf)).cashByDay).toEqual({ "2026-03-11": 1000n });
  });

  it("takes a converted charge out of clearing while it is still pending", () => {
    const source = charge({ status: "pending", currency: "cop", amount: 4_000_000 });
    const row = {
      id: "txn_1",
      object: "balance_transaction",
      ...common,
      fee: 0,
      net: 1000,
      reporting_category: "charge",
      source,
    };
    expect(told(event(row))).toMatch(/conversion credited 1000; conversion debited 4000000$/);
  });

  it("does not count a failed refund among those that a charge has had", () => {
    const refunded = charge({ amount_refunded: 1000, refunds: { data: [refund({ status: "failed" })] } });
    expect(readingOf(event(refunded)).fetch).toMatchObject({ id: "ch_1", refunded: 1000n });
  });

  it("signs as its own package checks, and takes any of several signatures", () => {
    const body = '{"id":"evt_1","object":"event"}';
    const { headers } = PROVIDERS.stripe.webhooks.sign("whsec_example", Buffer.from(body), { time: "1700000000" });
    expect(Stripe.webhooks.constructEvent(body, headers["stripe-signature"], "whsec_example", Infinity).id).toBe(
      "evt_1",
    );
    const rolled = { "stripe-signature": `${headers["stripe-signature"]},v1=00,v0=11` };
    expect(PROVIDERS.stripe.webhooks.checkSignature(request(rolled, body), ["whsec_other", "whsec_example"])).toEqual(
      {},
    );
  });
});

describe("Wompi", () => {
  const event = (transaction = {}, more = {}, signing = {}) =>
    fromWompi(
      {
        event: "transaction.updated",
        timestamp: 1_773_154_800,
        data: { transaction: { id: "t1", status: "APPROVED", amount_in_cents: 100, currency: "COP", ...transaction } },
        ...more,
      },
      signing,
    );
  const UNVOUCHED = /^ignored: its checksum does not vouch/;

  it.for([
    [{ status: "DECLINED" }, "payment t1 was reported both captured and failed"],
    [
      { status: "VOIDED", amount_in_cents: 40 },
      "payment t1 settled as 1.00 COP, and is voided for 0.40 COP; all of it was reversed",
    ],
  ])("tells a person of a sale that is also %j, in either order", ([other, message]) => {
    for (const order of [
      [event(), event(other)],
      [event(other), event()],
    ]) {
      const { effects } = decideAll(order.map(factsOf));
      expect(effects.flatMap(({ type, reason }) => (type === "contradiction" ? String(reason) : []))).toEqual([
        message,
      ]);
    }
  });

  it("refuses a test secret beside a production one", () => {
    expect(() => loadSource({ WOMPI_EVENTS_SECRET: "prod_events_a,test_events_b" }, "wompi")).toThrow(
      "both a test and",
    );
  });

  it.for([
    [event(), /^capture succeeded 100$/],
    [event({ status: "ERROR" }), /^payment failed/],
    [event({ status: "VOIDED" }), /^payment voided/],
    [event({ amount_in_cents: 1001 }, { timestamp: 773_154_800 }), UNVOUCHED],
    [event({}, {}, { properties: ["transaction.id"] }), UNVOUCHED],
    [event({}, {}, { properties: ["transaction.id,transaction.status,transaction.amount_in_cents"] }), UNVOUCHED],
    [event({ currency: "USD" }), /^invalid: data.transaction.currency: must be COP/],
    [event({ payoutId: "p" }), /^ignored: it is about money going out/],
    [event({}, { environment: "test" }), /^ignored: it is a test/],
    [event({}, { event: "nequi_token.updated" }), /moves no money/],
  ])("reads event %#", ([given, expected]) => expect(told(given)).toMatch(expected));

  it("does not believe an unsigned date that is far from the signed one", () => {
    const dateOf = (finalized_at) => readingOf(event({ finalized_at })).facts[0].occurred_at.slice(0, 16);
    expect([dateOf("2026-03-10T04:00:00Z"), dateOf("2020-01-01T00:00:00Z")]).toEqual([
      "2026-03-10T04:00",
      "2026-03-10T15:00",
    ]);
  });

  it("checks a published checksum, in either case", () => {
    const properties = ["transaction.id", "transaction.status", "transaction.amountInCents"];
    const data = {
      transaction: { id: "04a6e53d-a244-4140-ab9e-48fa541f9fe5", status: "FAILED", amountInCents: 7_500_000 },
    };
    const checksum = "82f0e769716170e202edfd348f604bd8461cdeeb416594cde563a890215a5282".toUpperCase();
    const check = (timestamp) =>
      PROVIDERS.wompi.webhooks.checkSignature(
        request({}, JSON.stringify({ data, timestamp, signature: { properties, checksum } })),
        ["prod_events_7b193c8afd7b47949f90d443cb1e1742"],
      );
    expect(check(1_747_673_128_600)).toEqual({});
    expect(() => check(1_747_673_128_601)).toThrow("matches none");
  });
});

describe("Mercado Pago", () => {
  const time = "2026-03-10T11:00:00.000-04:00";
  const payment = {
    id: 7,
    status: "approved",
    operation_type: "regular_payment",
    currency_id: "COP",
    transaction_amount: 1,
    collector_id: 1,
    date_created: time,
    date_approved: time,
  };
  const answer = (more) => ({
    source: "mercadopago",
    body: answerEvent("payment", { user_id: "1", payment: { ...payment, ...more } }),
  });

  it.for([
    [{ transaction_amount: 1.15 }, /^capture succeeded 115$/],
    [{ transaction_amount: 4.35 }, /^capture succeeded 435$/],
    [{ transaction_amount: { $digits: "90071992547409.93" } }, /^capture succeeded 9007199254740993$/],
    [{ transaction_amount: 5000, currency_id: "CLP" }, /^capture succeeded 5000$/],
    [{ transaction_amount: 0.005 }, /^invalid: data.transaction_amount: must be an amount/],
    [
      { status: "refunded", refunds: [{ id: 1, amount: 1, status: "approved", date_created: time }] },
      /^capture succeeded 100; refund succeeded 100$/,
    ],
    [{ status: "charged_back" }, /^capture succeeded 100; chargeback opened 100$/],
    [{ status: "cancelled" }, /^payment canceled/],
    [{ operation_type: "account_fund" }, /^top_up received 100/],
    [{ collector_id: 2 }, /^ignored: .* another account/],
    [{ live_mode: false }, /^ignored: it is a test/],
  ])("reads an answer with %j", ([more, expected]) => expect(told(answer(more))).toMatch(expected));

  it("signs as its own package checks, and refuses a body about another payment", () => {
    const body = '{"type":"payment","data":{"id":"123456"}}';
    const { headers, query } = PROVIDERS.mercadopago.webhooks.sign("example_secret", Buffer.from(body), {
      time: "1742505638683",
    });
    const validate = (dataId) =>
      WebhookSignatureValidator.validate({
        xSignature: headers["x-signature"],
        xRequestId: headers["x-request-id"],
        dataId,
        secret: "example_secret",
      });
    expect(validate("123456")).toBeUndefined();
    expect(() => validate("123457")).toThrow(InvalidWebhookSignatureError);
    const check = (text) =>
      PROVIDERS.mercadopago.webhooks.checkSignature(request(headers, text, query), ["example_secret"]);
    expect(check(body).delivery_id).toHaveLength(64);
    expect(() => check(body.replace("123456", "9"))).toThrow("not the one that the URL names");
  });
});

it.for([
  ["stripe", { STRIPE_API_KEY: "sk_live_1" }, "https://api.stripe.com/v1/refunds"],
  ["wompi", { WOMPI_PRIVATE_KEY: "prv_prod_1" }, "https://production.wompi.co/v1/transactions/1"],
  ["wompi", { WOMPI_PRIVATE_KEY: "prv_test_1" }, "https://sandbox.wompi.co/v1/transactions/1"],
  ["mercadopago", { MERCADOPAGO_ACCESS_TOKEN: "APP_USR-1" }, "https://api.mercadopago.com/users/me"],
])("with only a key, %s would call its own host", async ([source, env, expected]) => {
  const asked = [];
  const call = async (url) => asked.push(url.split("?")[0]) && { status: 401 };
  const paceOf = () => ({ takeTurn() {}, heldUntil: () => 0 });
  const connection = loadSourceWithApi(env, source).api.connect({ call, paceOf, clock: Date.now, timeout_ms: 1000 });
  await expect(connection.fetch("1")).rejects.toThrow("answered 401");
  expect(asked).toEqual([expected]);
});
