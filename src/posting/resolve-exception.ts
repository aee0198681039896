import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type ExceptionView, exceptionsById } from "../exceptions/list.ts";
import { exceptions } from "../exceptions/schema.ts";
import { decideRefund } from "../lifecycle/decide.ts";
import { isWaiting } from "../lifecycle/resource.ts";
import type { Books } from "../platform/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import type { Caller } from "../platform/requests/audit.ts";
import { type BulkView, idsInput, resolveEach } from "../platform/requests/bulk.ts";
import { writeOnce } from "../platform/requests/write-once.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { noteInput, numberInput } from "../platform/values/text.ts";
import { lifecycleOf } from "../providers/registry.ts";
import { applyDecisions } from "./apply.ts";
import { say } from "./messages.ts";
import { releaseOutcomes } from "./outcomes.ts";
import { WorkingSet } from "./working-set.ts";

export const resolutionInput = z.strictObject({
  action: z.enum(["post", "reject", "dismiss"]).describe("`post` and `reject` are for a waiting refund."),
  note: noteInput,
});
type Resolution = z.infer<typeof resolutionInput>;

export const resolutionsInput = resolutionInput.extend({ ids: idsInput(numberInput) });

type Row = typeof exceptions.$inferSelect;

const alreadyResolved = ({ id, resolved_at, action }: Row) =>
  new Refusal(409, "already_resolved", say.exception_resolved_already({ id, resolved_at, action }));

/** A refund whose exception was dismissed still waits, and so can still be decided. */
async function decideWaitingRefund(books: Books, row: Row, action: "post" | "reject"): Promise<void> {
  const { kind, source, resource_id, parent_id } = row;
  if (kind !== "refund_waiting" || !source || !resource_id) {
    if (row.resolved_at) throw alreadyResolved(row);
    const why = say.only_for_waiting_refund({ action, kind });
    throw Refusal.field(422, "invalid_field", "action", why);
  }
  const located = {
    source,
    resource: { lifecycle: lifecycleOf("refund"), kind: "refund", id: resource_id, parent_id, state: "succeeded" },
  };
  const known = await WorkingSet.load(books, [{ ...located, is_new: true }]);
  const refund = known.get(located);
  if (!refund || !isWaiting(refund)) throw alreadyResolved(row);
  const before = known.familyFor(located);
  const decision = decideRefund(before, refund, action, known.calendar);
  await applyDecisions(books, known.numberOf, [{ source, before, ...decision }]);
  await releaseOutcomes(books, decision.effects);
}

/** Refuses before it has written anything. */
async function resolve(books: Books, id: number, { action, note }: Resolution, by: string): Promise<void> {
  const { tx, merchant } = books;
  const isThis = and(eq(exceptions.merchant, merchant.id), eq(exceptions.id, id));
  const [row] = await tx.select().from(exceptions).where(isThis);
  if (!row) throw new Refusal(404, "not_found", say.exception_not_found({ id }));
  if (row.kind === "command_unknown" && !row.resolved_at) {
    throw new Refusal(409, "resolve_the_command", say.resolve_the_command({ id: row.resource_id }));
  }
  if (action !== "dismiss") await decideWaitingRefund(books, row, action);
  else if (row.resolved_at) throw alreadyResolved(row);
  const decided = sql`array_append(decided_facts, coalesce(facts, message))`;
  await tx
    .update(exceptions)
    .set({ resolved_at: sql`now()`, action, note, resolved_by: by, decided_facts: decided })
    .where(isThis);
}

/** Records a person's decision, and carries it out. */
export function resolveException(db: Db, caller: Caller, id: number, input: Resolution): Promise<ExceptionView> {
  const audited = { action: `exception.${input.action}`, subject: String(id), detail: input.note };
  return writeOnce(db, caller, audited, async (books) => {
    await resolve(books, id, input, caller.token);
    return (await exceptionsById(books.tx, books.merchant, [id]))[0] as ExceptionView;
  });
}

export function resolveExceptions(db: Db, caller: Caller, input: z.infer<typeof resolutionsInput>): Promise<BulkView> {
  const audited = { action: `exceptions.${input.action}`, detail: input.note };
  return writeOnce(db, caller, audited, (books) =>
    resolveEach(books, caller, { ...audited, action: `exception.${input.action}` }, input.ids, (id) =>
      resolve(books, id, input, caller.token),
    ),
  );
}
