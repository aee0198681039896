import assert from "node:assert/strict";
import fc from "fast-check";
import { StripeStandIn } from "../../src/providers/stripe/stand-in.ts";
import { tally } from "../support/compare.ts";
import { deliverThrough, insistOn, restart } from "../support/endure.ts";
import { capture, cop, credited, manual, payment, refund } from "../support/events.ts";
import { payout, quickSource, reaches, sendWebhooksTo } from "../support/mono.ts";
import { pooled, sleep } from "../support/wait.ts";

// A marketplace, with a model of its own: who is owed what, worked out from how each order ended.
const SELLERS = ["ana", "beto", "caro"].map((name) => `liabilities:sellers:${name}`);

export const MARKET = {
  ...quickSource().default,
  no_overdraft: ["liabilities:sellers"],
  posting_rules: [{ reference_prefix: "course-", account: "income:courses" }],
};

const anyOrder = fc.record({
  seller: fc.constantFrom(...SELLERS),
  parts: fc.array(fc.integer({ min: 1, max: 50_000 }), { minLength: 3, maxLength: 3 }),
  /** In percent of the order: what is paid by PSE, what by card, and what of the card's is refunded. */
  pse: fc.constantFrom(0, 0, 30, 100),
  card: fc.constantFrom(0, 70, 100, 100),
  refunded: fc.constantFrom(0, 0, 33, 100),
  is_registered: fc.constantFrom(true, true, true, false),
  /** In percent of the order: what is paid at Stripe and then disputed. */
  disputed: fc.constantFrom(0, 0, 50, 100),
  is_won: fc.boolean(),
  chargebacks: fc.constantFrom("merchant", "shares"),
  hold: fc.constantFrom("none", "kept", "released"),
  /** In percent of the seller's split. */
  returned: fc.constantFrom(0, 0, 40),
});

/** Hands out what is left after rounding down one cent at a time, to whoever is owed the largest fraction. */
function apportion(parts, net) {
  const whole = parts.reduce((sum, part) => sum + part);
  const given = parts.map((part) => Math.floor((part * net) / whole));
  while (given.reduce((sum, each) => sum + each) < net) {
    const fractions = parts.map((part, index) => part * net - given[index] * whole);
    given[fractions.indexOf(Math.max(...fractions))]++;
  }
  return given;
}

/** Stripe's webhooks for a sale and its dispute, which costs a fee that is the merchant's. */
function disputedSale(reference, amount, is_won) {
  const stripe = new StripeStandIn("cop");
  stripe.dispute(stripe.charge(amount, { reference }), is_won ? "won" : "lost");
  return stripe.unsent.map((body) => ({ source: "stripe", body }));
}

function plan({ seller, parts, is_registered, is_won, chargebacks, hold, ...percent }, index) {
  const amount = parts.reduce((sum, part) => sum + part);
  const [pse, card, disputed] = [percent.pse, percent.card, percent.disputed].map((share) =>
    Math.floor((amount * share) / 100),
  );
  const refunded = Math.floor((card * percent.refunded) / 100);
  const returned = Math.floor((parts[0] * percent.returned) / 100);
  const reference = `${is_registered ? "order" : "course"}-${index}`;
  const events = [
    pse && credited({ external_id: reference, amount: pse, account: "acc_market" }),
    // The capture does not know its reference.
    card && capture(`pay_${index}`, card),
    card && payment("payment.created", { payment_id: `pay_${index}`, reference }),
    refunded && refund(`pay_${index}`, "re_1", refunded, {}, 90_000),
    ...(disputed ? disputedSale(reference, disputed, is_won) : []),
  ].filter(Boolean);
  const lost = is_won ? 0 : disputed;
  const passedOn = is_registered && chargebacks === "shares" ? lost : 0;
  const net = pse + card + disputed - refunded - passedOn;
  const borne = ["expenses:disputes", passedOn - lost];
  if (!is_registered) return { events, owed: [["income:courses", net], borne] };
  const accounts = [seller, "income:commission", "liabilities:iva"];
  const shares = apportion(parts.with(0, parts[0] - returned), Math.min(net, amount - returned));
  const splits = accounts.map((account, place) => ({ account, amount: parts[place], hold: !place && hold !== "none" }));
  return {
    events,
    order: { reference, ...cop(amount), splits, chargebacks },
    later: [
      ...(hold === "released" ? [["releases", {}]] : []),
      ...(returned ? [["returns", { splits: [{ account: seller, amount: returned }], note: "Returned" }]] : []),
    ],
    unreleased: [seller, hold === "kept" ? shares[0] : 0],
    owed: [
      ...accounts.map((account, place) => [account, shares[place]]),
      ["liabilities:unapplied", Math.max(0, net - amount + returned)],
      borne,
    ],
  };
}

async function creditsOf(server) {
  const nets = Object.entries(await server.nets()).filter(([account]) => !/^(assets|expenses:fees)/.test(account));
  return tally(nets.map(([account, net]) => [account, -net]));
}

/** Each seller asks at once, on every server, for twice what they have. Gives the requests that were taken. */
async function withdrawEagerly(servers, owed) {
  const requests = SELLERS.flatMap((account) =>
    Array.from({ length: 8 }, (_, index) => ({
      account,
      amount: Number((owed[account] ?? 0n) / 4n) + 1,
      isJournal: index % 4 === 0,
    })),
  );
  const answers = await Promise.all(
    requests.map(({ account, amount, isJournal }, index) => {
      const server = servers[index % servers.length];
      return isJournal
        ? insistOn(server, "/v1/journals", manual(account, "assets:bank", amount))
        : insistOn(server, "/v1/commands", payout(`withdrawal-${index}`, amount, { account }));
    }),
  );
  assert.deepEqual(
    answers.filter(({ status, code }) => status > 202 && code !== "insufficient_funds"),
    [],
    "other refusals",
  );
  return requests.flatMap((request, index) =>
    answers[index].status > 202 ? [] : { ...request, id: answers[index].json.id },
  );
}

/** Some orders are first registered for the wrong seller and amount, or canceled, and then put right. */
async function register(server, { order, later }, index) {
  const path = `/v1/expected-payments/${order.reference}`;
  const wrong = { ...order, amount: 7, splits: [{ account: "liabilities:sellers:nobody", amount: 7 }] };
  const note = "Put right";
  const requests = [
    ["/v1/expected-payments", index % 3 ? order : wrong],
    ...(index % 4 ? [] : [[`${path}/cancellation`, { note, allow_overdraft: true }]]),
    [
      `${path}/amendments`,
      { amount: order.amount, splits: order.splits, chargebacks: order.chargebacks, note, allow_overdraft: true },
    ],
    ...(index % 2 ? later : later.toReversed()).map(([step, body]) => [`${path}/${step}`, body]),
  ];
  for (const [route, body] of requests) assert.ok((await insistOn(server, route, body)).status < 300, route);
}

async function closeAndReopen(server) {
  const note = "Too soon";
  assert.equal((await insistOn(server, "/v1/closings", { through: "2026-03-31", force: true, note })).status, 201);
  await sleep(300);
  assert.equal((await insistOn(server, "/v1/reopenings", { note })).status, 201);
}

export async function runMarket(servers, mono, faults, seed, size) {
  const [first] = servers;
  const plans = fc.sample(fc.noBias(anyOrder), { seed, numRuns: size }).map(plan);
  const events = plans.flatMap((each) => [...each.events, ...each.events.slice(0, 1)]);
  const [deliveries] = fc.sample(fc.shuffledSubarray(events, { minLength: events.length }), { seed, numRuns: 1 });
  await Promise.all([
    deliverThrough(servers, deliveries, faults),
    pooled(2, [...plans.entries()], ([index, each]) => each.order && register(servers.at(-1), each, index)),
    closeAndReopen(first),
  ]);
  await first.settled();
  const owed = tally(plans.flatMap((each) => each.owed));
  assert.deepEqual(await creditsOf(first), owed, "what each account is owed");

  const unreleased = tally(plans.flatMap((each) => (each.unreleased ? [each.unreleased] : [])));
  const onHold = (await first.list("/v1/balances")).map((row) => [row.account, row.unreleased]);
  assert.deepEqual(tally(onHold), unreleased, "what is unreleased");
  const free = tally(SELLERS.map((account) => [account, (owed[account] ?? 0n) - (unreleased[account] ?? 0n)]));

  sendWebhooksTo(mono, first);
  const [taken] = await Promise.all([withdrawEagerly(servers, free), sleep(50).then(restart(servers.at(-1)))]);
  const sumOf = (requests) => tally(requests.map(({ account, amount }) => [account, amount]));
  const payouts = taken.filter(({ isJournal }) => !isJournal);
  const funds = await first.list("/v1/balances", { account: "liabilities:sellers" });
  assert.deepEqual(tally(funds.map(({ account, held }) => [account, held])), sumOf(payouts), "what is held");
  for (const { account, available } of funds) {
    const left = (free[account] ?? 0n) - (sumOf(taken)[account] ?? 0n);
    assert.ok(
      BigInt(available) === left && left >= 0n && left <= (free[account] ?? 0n) / 4n,
      `${account} has ${available} available`,
    );
  }

  const declined = payouts.filter((_, index) => index % 3 === 0);
  await pooled(8, payouts, async (each) => {
    await reaches(first, each, "accepted", undefined, 150);
    const row = mono.rows.bank_transfer.find(({ entity_id }) => entity_id === each.id);
    await mono.move("bank_transfer", row, declined.includes(each) ? "declined" : "approved");
  });
  await first.settled();
  const paid = taken.filter((each) => !declined.includes(each)).map(({ account, amount }) => [account, -amount]);
  assert.deepEqual(await creditsOf(first), tally([...Object.entries(owed), ...paid]), "what is owed in the end");
  assert.deepEqual(
    (await first.list("/v1/balances")).filter(({ held }) => held !== "0"),
    [],
    "holds that are left",
  );
  assert.deepEqual((await first.verify()).problems, [], "the verification");
}
