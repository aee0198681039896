import { sql } from "drizzle-orm";
import { loadVoidedStates } from "../ledger/resources/decisions.ts";
import type { Saved } from "../ledger/resources/load.ts";
import { isOpen, isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import type { Outcome } from "../providers/api.ts";
import { BATCH_STATES } from "../providers/provider.ts";
import { kindOf } from "../providers/registry.ts";
import { loadRecorded, recordedBy } from "./link.ts";
import { say } from "./messages.ts";
import type { Command, ProviderRecord } from "./schema.ts";

export type RecordOutcome = Outcome & { record: ProviderRecord };

const PAYMENT_VOIDED = { fate: "unclear", reason: say.payment_voided() } as const;

/** It is unknown only because a person voided the event that reported its payment. */
export const isPaymentVoided = ({ reason }: Command): boolean => reason?.code === PAYMENT_VOIDED.reason.code;

/** The last state that events have told of each of these batches at the provider. */
async function loadBatchStates({ tx, merchant }: Books, ids: readonly string[]): Promise<Map<string, string>> {
  if (!ids.length) return new Map();
  const states = arrayOf(BATCH_STATES, "text");
  const rows = await tx.execute<{ id: string; state: string }>(sql`
    select wanted.id, state from unnest(${arrayOf([...new Set(ids)], "text")}) as wanted (id), lateral (
      select state from event_outcomes where merchant = ${parameter(merchant.id)} and apparent_id = wanted.id offset 0
    ) found where state = any(${states}) order by array_position(${states}, state)`);
  return new Map(rows.map(({ id, state }) => [id, state]));
}

/** Where a checkout's link takes no more payments. One that was used waits to hear of its payment. */
function endOfLink({ link_state }: Command, payments: readonly Saved[]): Outcome | undefined {
  if (link_state === "expired") return { fate: "ended", reason: say.link_expired() };
  const hasEnded = link_state === "ended" || (link_state === "used" && payments.length > 0);
  return hasEnded ? { fate: "ended", reason: say.link_ended() } : undefined;
}

/** Gives what became of each thing that the provider made for one of these commands. */
export async function loadOutcomes(
  books: Books,
  all: readonly Command[],
): Promise<(command: Command) => RecordOutcome[]> {
  const resourcesOf = await loadRecorded(books.tx, books.merchant, all);
  const batchStates = await loadBatchStates(
    books,
    all.flatMap(({ records }) => records.flatMap(({ batch_id }) => batch_id ?? [])),
  );
  const paying = all.filter((command) => kindOf(command).sendsMoney);
  const voided = await loadVoidedStates(
    books.tx,
    paying.flatMap((command) => recordedBy(resourcesOf, command).map(({ number }) => number)),
  );
  const wasPaid = ({ number, lifecycle }: Saved) =>
    voided.get(number)?.some((state) => isSettled({ lifecycle, state }));
  return (command) =>
    command.records.map((record) => {
      const batchState = batchStates.get(record.batch_id ?? "") ?? record.batch_state ?? null;
      const resources = resourcesOf(command, record);
      const standing = resources.filter(({ is_voided }) => !is_voided);
      const told = kindOf(command).outcomeOf(standing, command, batchState);
      const isIdle = told.fate === "open" && !standing.some(isOpen);
      const outcome = (isIdle && endOfLink(command, recordedBy(resourcesOf, command))) || told;
      // Voiding an event does not bring money back, so it must not free the command to be sent again.
      const isInDoubt = outcome.fate !== "paid" && resources.some(wasPaid);
      return { ...(isInDoubt ? PAYMENT_VOIDED : outcome), record };
    });
}
