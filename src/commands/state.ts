import type { Message } from "../platform/values/message.ts";
import { FATES, type Outcome } from "../providers/api.ts";
import { say } from "./messages.ts";

/** A live command keeps its reference from any other, and counts towards what a payment has had refunded. */
export const STATES = {
  awaiting_approval: { is_live: true },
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

/**
 * Why nothing more is sent. `declined` is an answer that holds for every attempt; `refused` is one that says nothing of
 * the earlier ones; `exhausted` is the end of the retries; `held` leaves the command to a person; `unapproved` has not begun.
 */
export type Stop = "declined" | "refused" | "exhausted" | "held" | "unapproved";

export type Decision = "paid" | "not_paid" | "cancel";

/** All that is known of a command. */
export interface Known {
  outcomes: readonly Outcome[];
  /** A link's address and a collection's keys are only in the provider's answer, so that is fetched even after a webhook. */
  needs_answer: boolean;
  stop: Stop | null;
  /** An attempt may have reached the provider. */
  is_in_doubt: boolean;
  /** What came of the last attempt, or why the command is held. */
  last_result: Message | null;
  decision: Decision | null;
  decision_note: Message | null;
  /** Another command has its reference. */
  is_displaced: boolean;
}

export interface Standing {
  state: CommandState;
  reason: Message | null;
}

/** The outcome that counts: money that moved outweighs money that may, and that outweighs any failure. */
export function decisiveOutcome<T extends Outcome>(outcomes: readonly T[]): T | undefined {
  return FATES.map((fate) => outcomes.find((outcome) => outcome.fate === fate)).find(Boolean);
}

type Rule = [
  holds: (known: Known, outcome: Outcome | undefined) => unknown,
  CommandState,
  by: "provider" | "person" | "attempt",
];

/** The first rule that holds gives the state, and says whose words are the reason. */
const RULES: Rule[] = [
  [({ needs_answer, stop, decision }) => needs_answer && !stop && !decision, "queued", "attempt"],
  [(_, outcome) => outcome?.fate === "paid", "settled", "provider"],
  [(_, outcome) => outcome?.fate === "ended", "failed", "provider"],
  [({ decision }) => decision === "paid", "settled", "person"],
  [(_, outcome) => outcome?.fate === "open", "accepted", "provider"],
  [({ decision }) => decision === "not_paid", "failed", "person"],
  [({ decision }) => decision === "cancel", "canceled", "person"],
  [({ stop }) => stop === "unapproved", "awaiting_approval", "attempt"],
  [(_, outcome) => outcome?.fate === "unclear", "unknown", "provider"],
  [({ stop }) => stop === "declined", "rejected", "attempt"],
  [({ stop, is_in_doubt }) => stop === "held" || (stop && is_in_doubt), "unknown", "attempt"],
  [({ stop }) => stop === "refused", "rejected", "attempt"],
  [({ stop }) => stop === "exhausted", "failed", "attempt"],
];

const DISPLACED: Standing = { state: "failed", reason: say.reference_taken() };

/** A command's state. It does not depend on the order in which things became known. */
export function stateOf(known: Known): Standing {
  const outcome = decisiveOutcome(known.outcomes);
  const [, state = "queued", by = "attempt"] = RULES.find(([holds]) => holds(known, outcome)) ?? [];
  if (known.is_displaced && STATES[state].is_live && state !== "settled") return DISPLACED;
  return {
    state,
    reason: { provider: outcome?.reason ?? null, person: known.decision_note, attempt: known.last_result }[by],
  };
}
