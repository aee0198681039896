import { isOpen, isSettled, type Resource } from "../lifecycle/resource.ts";

/** A live command keeps its reference from any other, and counts towards what a payment has had refunded. */
export const STATES = {
  queued: { is_live: true },
  canceled: { is_live: false },
  rejected: { is_live: false },
  unknown: { is_live: true },
  accepted: { is_live: true },
  settled: { is_live: true },
  failed: { is_live: false },
};
export type CommandState = keyof typeof STATES;
export const COMMAND_STATES = Object.keys(STATES) as [CommandState, ...CommandState[]];
export const LIVE_STATES = COMMAND_STATES.filter((state) => STATES[state].is_live);

/** What became of one thing that Mono made for a command, from the most telling to the least. */
const FATES = ["paid", "open", "ended", "unclear"] as const;

export interface Outcome {
  fate: (typeof FATES)[number];
  reason: string | null;
}

/**
 * Why nothing more is sent. `declined` is an answer that holds for every attempt; `refused` is one that says nothing of
 * the earlier ones; `exhausted` is the end of the retries; `held` leaves the command to a person.
 */
export type Stop = "declined" | "refused" | "exhausted" | "held";

export type Decision = "paid" | "not_paid" | "cancel";

/** All that is known of a command. */
export interface Known {
  outcomes: readonly Outcome[];
  /** A link's address and a collection's keys are only in Mono's answer, so that is fetched even after a webhook. */
  needs_answer: boolean;
  stop: Stop | null;
  /** An attempt may have reached Mono. */
  is_in_doubt: boolean;
  /** What came of the last attempt, or why the command is held. */
  last_result: string | null;
  decision: Decision | null;
  decision_note: string | null;
  /** Another command has its reference. */
  is_displaced: boolean;
}

export interface Standing {
  state: CommandState;
  reason: string | null;
}

/** The outcome that counts: money that moved outweighs money that may, and that outweighs any failure. */
export function decisiveOutcome<T extends Outcome>(outcomes: readonly T[]): T | undefined {
  return FATES.map((fate) => outcomes.find((outcome) => outcome.fate === fate)).find(Boolean);
}

type Rule = [
  holds: (known: Known, outcome: Outcome | undefined) => unknown,
  CommandState,
  by: "mono" | "person" | "attempt",
];

/** The first rule that holds gives the state, and says whose words are the reason. */
const RULES: Rule[] = [
  [({ needs_answer, stop, decision }) => needs_answer && !stop && !decision, "queued", "attempt"],
  [(_, outcome) => outcome?.fate === "paid", "settled", "mono"],
  [(_, outcome) => outcome?.fate === "ended", "failed", "mono"],
  [({ decision }) => decision === "paid", "settled", "person"],
  [(_, outcome) => outcome?.fate === "open", "accepted", "mono"],
  [({ decision }) => decision === "not_paid", "failed", "person"],
  [({ decision }) => decision === "cancel", "canceled", "person"],
  [(_, outcome) => outcome?.fate === "unclear", "unknown", "mono"],
  [({ stop }) => stop === "declined", "rejected", "attempt"],
  [({ stop, is_in_doubt }) => stop === "held" || (stop && is_in_doubt), "unknown", "attempt"],
  [({ stop }) => stop === "refused", "rejected", "attempt"],
  [({ stop }) => stop === "exhausted", "failed", "attempt"],
];

const DISPLACED: Standing = { state: "failed", reason: "Mono may still pay it, and another command has its reference" };

/** A command's state. It does not depend on the order in which things became known. */
export function stateOf(known: Known): Standing {
  const outcome = decisiveOutcome(known.outcomes);
  const [, state = "queued", by = "attempt"] = RULES.find(([holds]) => holds(known, outcome)) ?? [];
  if (known.is_displaced && STATES[state].is_live && state !== "settled") return DISPLACED;
  return {
    state,
    reason: { mono: outcome?.reason ?? null, person: known.decision_note, attempt: known.last_result }[by],
  };
}

type Reported = Pick<Resource, "kind" | "state" | "amount">;

const DUPLICATE: Outcome = { fate: "unclear", reason: "Mono calls it a duplicate of an earlier request" };

const sum = (resources: readonly Reported[]): bigint =>
  resources.reduce((total, { amount }) => total + (amount ?? 0n), 0n);

/** What became of a transfer or a disbursement, from the resources that Mono reported for it and the end of its batch. */
export function outcomeOfPayout(
  resources: readonly Reported[],
  amount: bigint | null,
  batchEnd: string | null,
): Outcome {
  const total = (state: string) => sum(resources.filter((each) => each.state === state));
  if (total("credit") && total("credit") >= (total("debit") || (amount ?? 0n)))
    return { fate: "ended", reason: "Mono returned the money" };
  if (resources.some((each) => isSettled(each) && each.state !== "credit")) return { fate: "paid", reason: null };
  if (total("release")) return { fate: "unclear", reason: "Mono released its hold, and no debit has arrived" };
  if (total("duplicated")) return DUPLICATE;
  const ended = resources.find((each) => each.kind !== "ledger_transaction" && !isOpen(each));
  if (ended) return { fate: "ended", reason: `Mono reports it ${ended.state}` };
  if (batchEnd === "canceled" || batchEnd === "cancelled")
    return { fate: "ended", reason: "its batch was canceled at Mono" };
  return batchEnd === "duplicated" ? DUPLICATE : { fate: "open", reason: null };
}

/** What became of a link or a collection, whose payments must come to `least`. */
export function outcomeOfCollection(resources: readonly Reported[], least: bigint): Outcome {
  const paid = sum(resources.filter(isSettled));
  if (paid)
    return paid >= least ? { fate: "paid", reason: null } : { fate: "open", reason: "less was paid than was asked" };
  const hasFailed = resources.some(({ kind, state }) => kind === "collection" && state === "failed");
  return hasFailed ? { fate: "ended", reason: "Mono reports it failed" } : { fate: "open", reason: null };
}
