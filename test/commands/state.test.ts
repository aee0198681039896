import { describe, expect, it } from "vitest";
import { stateOf } from "../../src/commands/state.ts";
import { outcomeOfCollection, outcomeOfPayout } from "../../src/providers/mono/outcomes.ts";
import { lifecycleOf } from "../../src/providers/registry.ts";

const NOTHING = {
  outcomes: [],
  needs_answer: false,
  stop: null,
  is_in_doubt: false,
  last_result: "attempt",
  decision: null,
  decision_note: "person",
  is_displaced: false,
};

describe("a command's state", () => {
  it.for([
    // Mono's records, what else is known, the state, and whose words are the reason.
    ["", {}, "queued", "attempt"],
    ["", { stop: "declined", is_in_doubt: true }, "rejected", "attempt"],
    ["", { stop: "refused" }, "rejected", "attempt"],
    ["", { stop: "refused", is_in_doubt: true }, "unknown", "attempt"],
    ["", { stop: "exhausted" }, "failed", "attempt"],
    ["", { stop: "exhausted", is_in_doubt: true }, "unknown", "attempt"],
    ["", { stop: "held" }, "unknown", "attempt"],
    ["", { stop: "held", decision: "paid" }, "settled", "person"],
    ["", { stop: "held", decision: "not_paid" }, "failed", "person"],
    ["", { decision: "cancel" }, "canceled", "person"],
    ["open", {}, "accepted", "open"],
    ["open", { needs_answer: true }, "queued", "attempt"],
    ["open", { needs_answer: true, stop: "exhausted" }, "accepted", "open"],
    ["open", { decision: "not_paid" }, "accepted", "open"],
    ["open", { decision: "paid" }, "settled", "person"],
    ["paid", { stop: "refused" }, "settled", "paid"],
    ["paid", { decision: "not_paid" }, "settled", "paid"],
    ["paid", { decision: "cancel" }, "settled", "paid"],
    ["ended", {}, "failed", "ended"],
    ["ended", { decision: "paid" }, "failed", "ended"],
    ["unclear", {}, "unknown", "unclear"],
    ["unclear", { decision: "not_paid" }, "failed", "person"],
    ["paid ended", {}, "settled", "paid"],
    ["open ended", {}, "accepted", "open"],
    ["ended unclear", {}, "failed", "ended"],
    ["paid open unclear", {}, "settled", "paid"],
    ["paid", { is_displaced: true }, "settled", "paid"],
    ["open", { is_displaced: true }, "failed", "The provider may still pay it, and another command has its reference"],
  ])("with the records [%s] and %j is %s, in either order", ([fates, known, state, reason]) => {
    const outcomes = fates.split(" ").flatMap((fate) => (fate ? { fate, reason: fate } : []));
    for (const order of [outcomes, outcomes.toReversed()])
      expect(Object.values(stateOf({ ...NOTHING, ...known, outcomes: order })).map(String)).toEqual([state, reason]);
  });
});

/** `debit 80, credit 30` as resources of one kind. */
const reported = (kind, text) =>
  text.split(", ").flatMap((each) => {
    const [state, amount = 100] = each.split(" ");
    return state ? { lifecycle: lifecycleOf(kind), kind, state, amount: BigInt(amount) } : [];
  });

it.for([
  ["bank_transfer", "", null, "open"],
  ["bank_transfer", "in_progress", "sent", "open"],
  ["bank_transfer", "approved", null, "paid"],
  ["bank_transfer", "approved", "canceled", "paid"],
  ["bank_transfer", "declined", null, "ended"],
  ["bank_transfer", "duplicated", null, "unclear"],
  ["bank_transfer", "created", "canceled", "ended"],
  ["bank_transfer", "created", "duplicated", "unclear"],
  ["outgoing_transfer", "held", null, "open"],
  ["outgoing_transfer", "reversed", null, "ended"],
  ["outgoing_transfer", "reapplied", null, "paid"],
  ["ledger_transaction", "hold", null, "open"],
  ["ledger_transaction", "hold, release", null, "unclear"],
  ["ledger_transaction", "hold, release, debit", null, "paid"],
  ["ledger_transaction", "debit, credit 30", null, "paid"],
  ["ledger_transaction", "debit, credit", null, "ended"],
  ["ledger_transaction", "credit", null, "ended"],
  ["ledger_transaction", "debit, debit, credit", null, "paid"],
])("a payout of 100 with the %s [%s], in the batch %s, is %s", ([kind, states, batch, fate]) => {
  expect(outcomeOfPayout(reported(kind, states), 100n, batch).fate).toBe(fate);
});

it.for([
  ["collection_intent", "", "open"],
  ["collection_intent", "failed", "open"],
  ["collection_intent", "failed, account_credited", "paid"],
  ["collection_intent", "account_credited 1", "open"],
  ["collection_attempt", "successful 60, successful 40", "paid"],
  ["collection", "failed", "ended"],
])("a collection of 100 with the %s [%s] is %s", ([kind, states, fate]) => {
  expect(outcomeOfCollection(reported(kind, states), 100n).fate).toBe(fate);
});
