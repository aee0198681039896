import { isOpen, isSettled, type Resource } from "../../lifecycle/resource.ts";
import type { Outcome } from "../api.ts";
import { say as sayOfAny } from "../messages.ts";
import { say } from "./messages.ts";

type Reported = Pick<Resource, "lifecycle" | "kind" | "state" | "amount">;

const DUPLICATE: Outcome = { fate: "unclear", reason: say.called_a_duplicate() };

const sum = (resources: readonly Reported[]): bigint =>
  resources.reduce((total, { amount }) => total + (amount ?? 0n), 0n);

/** What became of a transfer or a disbursement, from the resources that Mono reported for it and the state of its batch. */
export function outcomeOfPayout(
  resources: readonly Reported[],
  amount: bigint | null,
  batchState: string | null,
): Outcome {
  const total = (state: string) => sum(resources.filter((each) => each.state === state));
  if (total("credit") && total("credit") >= (total("debit") || (amount ?? 0n)))
    return { fate: "ended", reason: say.money_returned() };
  if (resources.some((each) => isSettled(each) && each.state !== "credit")) return { fate: "paid", reason: null };
  if (total("release")) return { fate: "unclear", reason: say.hold_released() };
  if (total("duplicated")) return DUPLICATE;
  const ended = resources.find((each) => each.kind !== "ledger_transaction" && !isOpen(each));
  if (ended) return { fate: "ended", reason: say.mono_reports({ state: ended.state }) };
  if (batchState === "canceled" || batchState === "cancelled") return { fate: "ended", reason: say.batch_canceled() };
  if (batchState === "duplicated") return DUPLICATE;
  const isWaiting =
    (batchState === "awaiting_code" || batchState === "pending_otp") &&
    resources.every(({ state }) => state === "created");
  return { fate: "open", reason: isWaiting ? sayOfAny.waits_for_code({ provider: "Mono" }) : null };
}

/** What became of a link or a collection, whose payments must come to `least`. */
export function outcomeOfCollection(resources: readonly Reported[], least: bigint): Outcome {
  const paid = sum(resources.filter(isSettled));
  if (paid) return paid >= least ? { fate: "paid", reason: null } : { fate: "open", reason: say.underpaid() };
  const hasFailed = resources.some(({ kind, state }) => kind === "collection" && state === "failed");
  return hasFailed ? { fate: "ended", reason: say.mono_reports({ state: "failed" }) } : { fate: "open", reason: null };
}
