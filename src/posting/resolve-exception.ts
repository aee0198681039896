import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { assignmentInput, recoverCommand } from "../commands/restore/recover.ts";
import type { ExceptionKind } from "../exceptions/kinds.ts";
import { type ExceptionView, exceptionsById } from "../exceptions/list.ts";
import { liftWait } from "../exceptions/long-waits.ts";
import { exceptions } from "../exceptions/schema.ts";
import { loadResources, type Saved } from "../ledger/resources/load.ts";
import { decideRefund } from "../lifecycle/decide.ts";
import { isWaiting } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { sourceOf } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { type BulkView, idsInput, resolveEach } from "../merchants/requests/bulk.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { noteInput, numberInput } from "../platform/values/text.ts";
import { lifecycleOf } from "../providers/registry.ts";
import { applyDecisions } from "./apply.ts";
import { setRepeats } from "./leave-out.ts";
import { say } from "./messages.ts";
import { releaseOutcomes } from "./outcomes.ts";
import { postUntoldSale } from "./settled-sales.ts";
import { WorkingSet } from "./working-set.ts";

export const resolutionInput = z.strictObject({
  action: z
    .enum(["post", "reject", "dismiss", "assign"])
    .describe(
      "`post` and `reject` are for `refund_waiting` and `same_money`, and `post` for `sale_untold`; `assign` is for `command_lost`.",
    ),
  note: noteInput,
  ...assignmentInput.shape,
});
type Resolution = z.infer<typeof resolutionInput>;

export const resolutionsInput = resolutionInput.extend({ ids: idsInput(numberInput) });

type Row = typeof exceptions.$inferSelect;

const alreadyResolved = ({ id, resolved_at, action }: Row) =>
  new Refusal(409, "already_resolved", say.exception_resolved_already({ id, resolved_at, action }));

const ACTIONS: Partial<Record<ExceptionKind, Resolution["action"][]>> = {
  refund_waiting: ["post", "reject", "dismiss"],
  same_money: ["post", "reject", "dismiss"],
  command_lost: ["assign"],
  sale_untold: ["post", "dismiss"],
};

/** What a person may decide on an exception of this kind. */
export const actionsFor = (kind: ExceptionKind): Resolution["action"][] => ACTIONS[kind] ?? ["dismiss"];

/** `post` calls it other money, and anything else the same. Either can be changed later. */
async function decideSameMoney(books: Books, row: Row, action: Resolution["action"]): Promise<void> {
  const identity = { kind: row.resource_kind ?? "", id: row.resource_id ?? "", parent_id: row.parent_id };
  const source = row.source ?? "";
  const resource = (await loadResources(books.tx, books.merchant, [{ source, resource: identity }])).get(
    row.subject,
  ) as Saved;
  if (row.resolved_at && (action === "post") === (row.action === "post")) throw alreadyResolved(row);
  const repeats = action === "post" ? null : String(row.message.params.other);
  if (repeats !== resource.repeats) await setRepeats(books, { source, resource }, repeats);
}

/** A refund whose exception was dismissed still waits, and so can still be decided. */
async function decideWaitingRefund(books: Books, row: Row, action: "post" | "reject"): Promise<void> {
  const { parent_id } = row;
  const source = row.source ?? "";
  const located = {
    source,
    resource: {
      lifecycle: lifecycleOf("refund"),
      kind: "refund",
      id: row.resource_id ?? "",
      parent_id,
      state: "succeeded",
    },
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
async function resolve(
  books: Books,
  id: number,
  { action, note, ...assignment }: Resolution,
  by: string,
): Promise<void> {
  const { tx, merchant } = books;
  const isThis = and(eq(exceptions.merchant, merchant.id), eq(exceptions.id, id));
  const [row] = await tx.select().from(exceptions).where(isThis);
  if (!row) throw new Refusal(404, "not_found", say.exception_not_found({ id }));
  if (row.kind === "command_unknown" && !row.resolved_at) {
    throw new Refusal(409, "resolve_the_command", say.resolve_the_command({ id: row.resource_id }));
  }
  const isDecidedAgain =
    row.kind === "same_money" ||
    (row.kind === "refund_waiting" && action !== "dismiss") ||
    (row.kind === "sale_untold" && row.action === "dismiss" && action === "post");
  if (row.resolved_at && !isDecidedAgain) throw alreadyResolved(row);
  const actions = actionsFor(row.kind);
  if (!actions.includes(action))
    throw Refusal.field(
      422,
      "invalid_field",
      "action",
      say.action_not_for_kind({ kind: row.kind, actions: actions.join(", ") }),
    );
  const [unused] = Object.entries(assignment).find(([, value]) => value !== undefined) ?? [];
  if (unused && action !== "assign") throw Refusal.field(422, "invalid_field", unused, say.only_for_assign());

  if (action === "assign") await recoverCommand(books, row, assignment, by);
  else if (row.kind === "same_money") await decideSameMoney(books, row, action);
  else if (row.kind === "long_wait") await liftWait(books, row);
  else if (row.kind === "sale_untold" && action === "post")
    await postUntoldSale(books, sourceOf(merchant, row.source ?? ""), row.resource_id ?? "");
  else if (action !== "dismiss") await decideWaitingRefund(books, row, action);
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

export function resolveExceptions(
  db: Db,
  caller: Caller,
  { ids, ...input }: z.infer<typeof resolutionsInput>,
): Promise<BulkView> {
  const audited = { action: `exceptions.${input.action}`, detail: input.note };
  return writeOnce(db, caller, audited, (books) =>
    resolveEach(books, caller, { ...audited, action: `exception.${input.action}` }, ids, (id) =>
      resolve(books, id, input, caller.token),
    ),
  );
}
