// The model. It plays the provider: it makes things happen in their true order and so knows how they ended, with no
// notion of ranks, duplicates or waiting. Asiento gets the same events in any order and must arrive at the same end.
import fc from "fast-check";
import { at, cop, deposit, monoFact, payment } from "./events.ts";

/** What can really happen to each of Mono's resources, from first to last. Any beginning of a line is a history too. */
export const TIMELINES = [
  ["collection_intent", "created in_progress approved_in_provider account_credited"],
  ["collection_intent", "created in_progress approved_in_provider failed"],
  ["collection_attempt", "created successful"],
  ["collection_attempt", "created rejected"],
  ["collection", "created ready paid minimum_paid discarded"],
  ["bank_transfer", "created in_progress approved declined approved"],
  ["bank_transfer", "in_progress declined approved declined"],
  ["bank_transfer", "created cancelled"],
  ["outgoing_transfer", "created processing target_resolved held failed"],
  ["outgoing_transfer", "held sent_to_breb_provider successful reversed reapplied"],
  ["outgoing_transfer", "created canceled"],
].map(([kind, states]) => ({ kind, states: states.split(" ") }));

const PAID = ["account_credited", "successful", "approved", "reapplied"];
const EXPECTED = [
  "created",
  "in_progress",
  "approved_in_provider",
  "processing",
  "target_resolved",
  "held",
  "sent_to_breb_provider",
];

/** Ten hours, so that some steps of a history share a day and others do not. */
const STEP_S = 36_000;

export const dayInBogota = (time) => new Date(Date.parse(time) - 5 * 3_600_000).toISOString().slice(0, 10);
const dayOfStep = (step) => dayInBogota(at(step * STEP_S));

/**
 * `moves` are the journals that must stand, each as [debited, credited, amount, fee]. `flows` are all that ever entered
 * or left cash, each as [day, signed amount].
 */
function ending(source, kind, id, account, state) {
  return {
    source,
    kind,
    id,
    cash: `assets:${source}:${account}`,
    state,
    events: [],
    moves: [],
    flows: [],
    pending_in: 0,
    pending_out: 0,
  };
}

export function monoHistory({ kind, states }, { id, account, amount }) {
  const history = ending("mono", kind, id, account, states.at(-1));
  history.events = states.map((state, step) => {
    const isFlip = kind === "bank_transfer" && ["approved", "declined"].includes(states[step - 1]);
    return monoFact(kind, {
      id,
      account,
      amount,
      state,
      time: step * STEP_S,
      ...(isFlip && { previous_state: states[step - 1] }),
    });
  });
  if (kind === "collection") return history;
  const isOutgoing = kind.endsWith("transfer");
  history.flows = states.map((state, step) => {
    const change = Number(PAID.includes(state)) - Number(PAID.includes(states[step - 1]));
    return [dayOfStep(step), change * (isOutgoing ? -amount : amount)];
  });
  if (PAID.includes(history.state))
    history.moves.push(
      isOutgoing ? ["expenses:payouts", history.cash, amount] : [history.cash, "income:sales", amount],
    );
  if (EXPECTED.includes(history.state)) history[isOutgoing ? "pending_out" : "pending_in"] = amount;
  return history;
}

function depositHistory({ id, account, amount }) {
  const history = ending("mono", "deposit", id, account, "credited");
  return {
    ...history,
    events: [deposit({ id, account, amount })],
    moves: [[history.cash, "liabilities:unapplied", amount]],
    flows: [[dayOfStep(0), amount]],
  };
}

/** `refunds` are [share of what remains, in percent; the states that it goes through]. */
export function paymentHistory({ before, captures, refunds }, { id, account, amount }) {
  const history = ending("payments", "payment", id, account, before.at(-1));
  const happen = (type, money, more) =>
    history.events.push(
      payment(
        type,
        { payment_id: id, account_id: account, reference: `order-${id}`, amount: cop(money), ...more },
        history.events.length * STEP_S,
      ),
    );
  const flow = (money) => history.flows.push([dayOfStep(history.events.length - 1), money]);
  for (const state of before) happen(`payment.${state}`, amount * 3);
  if (!captures || history.state === "canceled") {
    if (["created", "authorized"].includes(history.state)) history.pending_in = amount * 3;
    return history;
  }

  const fee = amount % 7;
  for (let number = 1; number <= captures; number++) {
    happen("payment.captured", amount, { capture_id: `cap_${number}`, fee: cop(fee) });
    history.moves.push([history.cash, "income:sales", amount, fee]);
    flow(amount - fee);
  }
  let left = amount * captures;
  for (const [number, [percent, states]] of refunds.entries()) {
    const share = Math.floor((left * percent) / 100);
    if (!share) continue;
    for (const [step, state] of states.entries()) {
      happen(`refund.${state}`, share, { refund_id: `ref_${number}` });
      if (state === "succeeded") flow(-share);
      else if (states[step - 1] === "succeeded") flow(share);
    }
    if (states.at(-1) === "pending") history.pending_out += share;
    if (states.at(-1) !== "succeeded") continue;
    left -= share;
    history.moves.push(["income:refunds", history.cash, share]);
  }
  history.state = left === amount * captures ? "captured" : left ? "partially_refunded" : "refunded";
  return history;
}

const words = (...lines) => fc.constantFrom(...lines.map((line) => line.split(" ")));

const anyMaker = fc.oneof(
  fc.tuple(fc.constantFrom(...TIMELINES), fc.integer({ min: 1, max: 7 })).map(
    ([{ kind, states }, length]) =>
      (about) =>
        monoHistory({ kind, states: states.slice(0, length) }, about),
  ),
  fc
    .record({
      before: words(
        "created",
        "authorized",
        "created failed",
        "failed authorized",
        "authorized failed",
        "created authorized canceled",
      ),
      captures: fc.nat(3),
      refunds: fc.array(
        fc.tuple(
          fc.constantFrom(25, 50, 100),
          words("succeeded", "pending", "pending succeeded", "succeeded failed", "pending failed"),
        ),
        { maxLength: 3 },
      ),
    })
    .map((script) => (about) => paymentHistory(script, about)),
  { weight: 1, arbitrary: fc.constant(depositHistory) },
);

let made = 0;

/** `count` histories over a few accounts, and their events shuffled, each delivered up to three times. */
export function anyStorm(count) {
  const plan = fc.record({
    make: anyMaker,
    account: fc.constantFrom("acc_a", "acc_b", "acc_c"),
    amount: fc.integer({ min: 7, max: 9e8 }),
  });
  return fc.tuple(fc.array(plan, { minLength: count, maxLength: count }), fc.integer()).map(([plans, seed]) => {
    const histories = plans.map(({ make, ...about }) => make({ id: `res_${++made}`, ...about }));
    const events = histories.flatMap((history) => history.events);
    const places = fc.sample(fc.noBias(fc.array(fc.nat(), { minLength: 1, maxLength: 3 })), {
      seed,
      numRuns: events.length,
    });
    const placed = events.flatMap((event, index) => places[index].map((place) => ({ place, event })));
    return { histories, deliveries: placed.sort((a, b) => a.place - b.place).map(({ event }) => event) };
  });
}

export const storm = (count, seed) => fc.sample(fc.noBias(anyStorm(count)), { seed, numRuns: 1 })[0];
