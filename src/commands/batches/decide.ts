import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import { hasPayoutFloor, readFunds } from "../../ledger/floors.ts";
import type { Books } from "../../platform/books/write.ts";
import type { Caller } from "../../platform/requests/audit.ts";
import { writeOnce } from "../../platform/requests/write-once.ts";
import { type Clock, instantAt } from "../../platform/values/clock.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { operationOf } from "../../providers/registry.ts";
import { updateCommands } from "../change.ts";
import { adoptHolds } from "../holds.ts";
import { say as sayOfCommands } from "../messages.ts";
import type { Outbox } from "../outbox.ts";
import { attemptedAs, attemptsOf, isInDoubt, lockCommands } from "../rows.ts";
import { type Command, commands } from "../schema.ts";
import type { CommandState } from "../state.ts";
import { say } from "./messages.ts";
import { findBatch, isBatch, mayApprove } from "./rows.ts";
import { batches } from "./schema.ts";
import { type BatchView, getBatch } from "./view.ts";

export const approvalInput = z.strictObject({
  total: z
    .union([z.int().transform(String), z.string().regex(/^\d{1,30}$/)])
    .describe("The total that you were shown, in minor units."),
});

/** A batch's commands in one state, a thousand at a time. */
async function* commandsIn(books: Books, batch: string, states: readonly CommandState[]): AsyncGenerator<Command[]> {
  const rows = await books.tx
    .select({ id: commands.id, state: commands.state })
    .from(commands)
    .where(and(eq(commands.merchant, books.merchant.id), eq(commands.batch, batch)))
    .orderBy(asc(commands.place));
  for await (const ids of inSlices(rows.flatMap(({ id, state }) => (states.includes(state) ? id : []))))
    yield lockCommands(books, "id", ids);
}

/** While the batch waited, Mono may have paid an earlier command that seemed to have failed. */
async function refuseRevived(books: Books, items: readonly Command[]): Promise<void> {
  const namesakes = await lockCommands(
    books,
    "reference",
    items.map(({ reference }) => reference),
  );
  const revived = namesakes.find(
    (each) => operationOf(each).sendsMoney && (each.state === "settled" || each.reason?.code === "reference_taken"),
  );
  if (revived) throw new Refusal(409, "reference_in_use", say.reference_revived(revived));
}

/** While the batch waited, a refund or a chargeback may have taken the money that it holds. */
async function refuseUncovered(books: Books, items: readonly Command[]): Promise<void> {
  const holds = items.flatMap(({ holds, refund_of }) => (refund_of ? [] : holds));
  const floored = holds.filter(({ account }) => hasPayoutFloor(books.merchant, account));
  const short = (await readFunds(books, floored)).find(({ available }) => available < 0n);
  if (short)
    throw new Refusal(
      422,
      "insufficient_funds",
      say.batch_uncovered({ account: short.account, lacking: moneyOf(-short.available, short.currency) }),
    );
}

/** Sets a batch going. Its commands' 23 hours start now. Approving it again changes nothing. */
export async function approveBatch(
  outbox: Outbox,
  caller: Caller,
  id: string,
  { total }: z.infer<typeof approvalInput>,
): Promise<BatchView> {
  await adoptHolds(outbox.db, caller.merchant);
  const view = await writeOnce(
    outbox.db,
    caller,
    { action: "batch.approve", subject: id, detail: `total ${total}` },
    async (books) => {
      const { tx, merchant } = books;
      const batch = await findBatch(tx, merchant, id);
      const { currency } = batch;
      if (!mayApprove(merchant, batch, caller.stands_for ?? [caller.token]))
        throw new Refusal(403, "second_approver_needed", say.needs_second_person({ token: caller.token }));
      if (batch.canceled_at) throw new Refusal(409, "batch_canceled", say.batch_canceled_already());
      if (BigInt(total) !== batch.total)
        throw Refusal.field(
          409,
          "total_differs",
          "total",
          say.batch_total_differs({ total: moneyOf(batch.total, currency) }),
        );
      if (!batch.approved_at) {
        const now = instantAt(outbox.clock());
        for await (const items of commandsIn(books, id, ["awaiting_approval"])) {
          await refuseRevived(books, items);
          await refuseUncovered(books, items);
          await updateCommands(books, items, () => ({ stop: null, resent_at: now, due_at: now }));
        }
        await tx.update(batches).set({ approved_by: caller.token, approved_at: now }).where(isBatch(merchant, id));
      }
      return getBatch(tx, merchant, id);
    },
  );
  outbox.wake();
  return view;
}

/** Cancels each of a batch's calls that cannot have reached Mono. */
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
      decision_note: sayOfCommands.person_canceled({ by }),
    }));
    canceled += unsent.length;
  }
  if (!canceled) throw new Refusal(409, "not_cancelable", say.batch_sent_already());
  await tx
    .update(batches)
    .set({ canceled_by: by, canceled_at: instantAt(clock()) })
    .where(isBatch(merchant, id));
}

export function cancelBatch({ db, clock }: Outbox, caller: Caller, id: string): Promise<BatchView> {
  return writeOnce(db, caller, { action: "batch.cancel", subject: id }, async (books) => {
    await withdrawBatch(books, id, caller.token, clock);
    return getBatch(books.tx, books.merchant, id);
  });
}
