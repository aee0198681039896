import { sql } from "drizzle-orm";
import { z } from "zod";
import { findBatch, isBatch, mayApprove } from "../commands/approvals/batches.ts";
import type { Batch } from "../commands/approvals/schema.ts";
import { batches } from "../commands/approvals/schema.ts";
import { commandsIn, withdrawBatch } from "../commands/approvals/withdraw.ts";
import { updateCommands } from "../commands/change.ts";
import { adoptHolds } from "../commands/holds.ts";
import { objectionToPaying, partiesPaidBy } from "../commands/parties/pay.ts";
import { lockCommands } from "../commands/rows.ts";
import type { Command } from "../commands/schema.ts";
import { hasPayoutFloor, readFunds } from "../ledger/floors.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Instant } from "../platform/values/instant.ts";
import { moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { type BatchView, getBatch } from "./view.ts";

export const approvalInput = z.strictObject({
  total: z
    .union([z.int().transform(String), z.string().regex(/^\d{1,30}$/)])
    .describe("The total that you were shown, in minor units."),
});

/** While the batch waited, Mono may have paid an earlier command that seemed to have failed. */
async function refuseRevived(books: Books, items: readonly Command[]): Promise<void> {
  const namesakes = await lockCommands(
    books,
    "reference",
    items.map(({ reference }) => reference),
  );
  const revived = namesakes.find(
    (each) => kindOf(each).sendsMoney && (each.state === "settled" || each.reason?.code === "reference_taken"),
  );
  if (revived) throw new Refusal(409, "reference_in_use", say.reference_revived(revived));
}

/** While the batch waited, a party may have been paused or changed, and a refund or a chargeback may have taken the money that is held. */
async function objectionsTo(books: Books, items: readonly Command[]): Promise<Map<Command, Refusal>> {
  const floored = (item: Command) =>
    item.refund_of ? [] : item.holds.filter(({ account }) => hasPayoutFloor(books.merchant, account));
  const short = new Map(
    (await readFunds(books, items.flatMap(floored))).flatMap((each) =>
      each.available < 0n ? [[each.account, each]] : [],
    ),
  );
  const paid = await partiesPaidBy(books, items);
  const objections = new Map<Command, Refusal>();
  for (const [index, item] of items.entries()) {
    const party = paid[index];
    const objection = party && objectionToPaying(party, item);
    const lacking = floored(item)
      .map(({ account }) => short.get(account))
      .find(Boolean);
    if (objection) objections.set(item, new Refusal(422, objection.code, objection.why));
    else if (lacking) {
      const why = say.batch_uncovered({
        account: lacking.account,
        lacking: moneyOf(-lacking.available, lacking.currency),
      });
      objections.set(item, new Refusal(422, "insufficient_funds", why));
    }
  }
  return objections;
}

/** Queues the items. In a run's batch, one that must not be paid is canceled, and holds no other up. */
async function queueItems(books: Books, batch: Batch, items: readonly Command[], now: Instant): Promise<void> {
  await refuseRevived(books, items);
  const objections = await objectionsTo(books, items);
  const [first] = objections.values();
  if (first && !batch.skipped) throw first;
  await updateCommands(books, items, (item) => {
    const reason = objections.get(item)?.reason;
    return reason ? { decision: "cancel", decision_note: reason } : { stop: null, resent_at: now, due_at: now };
  });
  // The approver has seen the changes from before the batch was made.
  const seen = items.flatMap((item) => (!objections.has(item) && item.party) || []);
  await books.tx.execute(sql`
    update parties set changed_at = null
    where merchant = ${books.merchant.id} and id = any(${arrayOf(seen, "text")}) and changed_at <= ${batch.created_at}`);
}

/** Queues a batch's commands. The 23 hours in which they may be sent start now. Approving it again changes nothing. */
export async function approveBatch(
  services: Services,
  caller: Caller,
  id: string,
  { total }: z.infer<typeof approvalInput>,
): Promise<BatchView> {
  await adoptHolds(services.db, caller.merchant);
  const view = await writeOnce(
    services.db,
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
        const now = instantAt(services.clock());
        for await (const items of commandsIn(books, id, ["awaiting_approval"]))
          await queueItems(books, batch, items, now);
        await tx.update(batches).set({ approved_by: caller.token, approved_at: now }).where(isBatch(merchant, id));
      }
      return getBatch(tx, merchant, id);
    },
  );
  services.wake();
  return view;
}

export function cancelBatch({ db, clock }: Services, caller: Caller, id: string): Promise<BatchView> {
  return writeOnce(db, caller, { action: "batch.cancel", subject: id }, async (books) => {
    await withdrawBatch(books, id, caller.token, clock);
    return getBatch(books.tx, books.merchant, id);
  });
}
