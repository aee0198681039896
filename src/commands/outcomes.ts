import { sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import type { Outcome } from "../providers/api.ts";
import { BATCH_STATES } from "../providers/provider.ts";
import { kindOf } from "../providers/registry.ts";
import { loadRecorded } from "./link.ts";
import type { Command, ProviderRecord } from "./schema.ts";

export type RecordOutcome = Outcome & { record: ProviderRecord };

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

/** Gives what became of each thing that the provider made for one of these commands. */
export async function loadOutcomes(
  books: Books,
  all: readonly Command[],
): Promise<(command: Command) => RecordOutcome[]> {
  const resourcesOf = await loadRecorded(books.tx, books.merchant, all);
  const told = await loadBatchStates(
    books,
    all.flatMap(({ records }) => records.flatMap(({ batch_id }) => batch_id ?? [])),
  );
  return (command) =>
    command.records.map((record) => {
      const batchState = told.get(record.batch_id ?? "") ?? record.batch_state ?? null;
      return { ...kindOf(command).outcomeOf(resourcesOf(command, record.id), command, batchState), record };
    });
}
