import { and, asc, eq } from "drizzle-orm";
import type { Books } from "../../merchants/books/write.ts";
import { type Clock, instantAt } from "../../platform/values/clock.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { updateCommands } from "../change.ts";
import { say } from "../messages.ts";
import { attemptedAs, attemptsOf, isInDoubt, lockCommands } from "../rows.ts";
import { type Command, commands } from "../schema.ts";
import type { CommandState } from "../state.ts";
import { findBatch, isBatch } from "./batches.ts";
import { batches } from "./schema.ts";

/** A batch's commands in one state, a thousand at a time. */
export async function* commandsIn(
  books: Books,
  batch: string,
  states: readonly CommandState[],
): AsyncGenerator<Command[]> {
  const rows = await books.tx
    .select({ id: commands.id, state: commands.state })
    .from(commands)
    .where(and(eq(commands.merchant, books.merchant.id), eq(commands.batch, batch)))
    .orderBy(asc(commands.place));
  for await (const ids of inSlices(rows.flatMap(({ id, state }) => (states.includes(state) ? id : []))))
    yield lockCommands(books, "id", ids);
}

/** Cancels each of a batch's calls that cannot have reached the provider. */
export async function withdrawBatch(books: Books, id: string, by: string, clock: Clock): Promise<void> {
  const { tx, merchant } = books;
  if ((await findBatch(tx, merchant, id)).canceled_at) return;
  const doubts = new Map<string, boolean>();
  let canceled = 0;
  for await (const items of commandsIn(books, id, ["awaiting_approval", "queued"])) {
    for (const item of items) {
      const call = attemptedAs(item, "send");
      if (!doubts.has(call)) doubts.set(call, isInDoubt(await attemptsOf(tx, item, "send")));
    }
    const unsent = items.filter((item) => !doubts.get(attemptedAs(item, "send")));
    await updateCommands(books, unsent, () => ({
      decision: "cancel",
      decision_note: say.person_canceled({ by }),
    }));
    canceled += unsent.length;
  }
  if (!canceled) throw new Refusal(409, "not_cancelable", say.batch_sent_already());
  await tx
    .update(batches)
    .set({ canceled_by: by, canceled_at: instantAt(clock()) })
    .where(isBatch(merchant, id));
}
