import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { type ExceptionView, exceptionsById } from "../exceptions/list.ts";
import { exceptions } from "../exceptions/schema.ts";
import { postAnyway } from "../lifecycle/decide.ts";
import { pathOf } from "../lifecycle/resource.ts";
import type { Caller } from "../requests/audit.ts";
import { writeOnce } from "../requests/write-once.ts";
import { carryOut } from "../resources/carry-out.ts";
import { familyKey, loadFamilies, NO_FAMILY } from "../resources/families.ts";
import { Refusal } from "../values/refusal.ts";
import { noteInput } from "../values/text.ts";
import { releaseOutcomes } from "./outcomes.ts";

export const resolutionInput = z.strictObject({
  action: z.enum(["post", "dismiss"]).describe("`post` is for a waiting refund."),
  note: noteInput,
});

type Row = typeof exceptions.$inferSelect;

async function postRefund(books: Books, { kind, source, resource_id, parent_id }: Row): Promise<void> {
  if (kind !== "refund_waiting" || !source || !resource_id) {
    throw Refusal.field(
      422,
      "invalid_field",
      "action",
      `only a waiting refund can be posted, and this is ${kind}; dismiss it`,
    );
  }
  const located = { source, resource: { kind: "refund" as const, id: resource_id, parent_id } };
  const before = (await loadFamilies(books.tx, books.merchant, [located])).get(familyKey(located)) ?? NO_FAMILY;
  const decision = postAnyway(before, pathOf(located.resource));
  await carryOut(books, [{ source, before, ...decision }]);
  await releaseOutcomes(books, decision.effects);
}

/** Records a person's decision, and carries it out. */
export function resolveException(
  db: Db,
  caller: Caller,
  id: number,
  { action, note }: z.infer<typeof resolutionInput>,
): Promise<ExceptionView> {
  return writeOnce(db, caller, { action: `exception.${action}`, subject: String(id), detail: note }, async (books) => {
    const { tx, merchant } = books;
    const isThis = and(eq(exceptions.merchant, merchant.id), eq(exceptions.id, id));
    const [row] = await tx.select().from(exceptions).where(isThis);
    if (!row) throw new Refusal(404, "not_found", `There is no exception ${id}.`);
    if (row.resolved_at)
      throw new Refusal(409, "already_resolved", `Exception ${id} was resolved at ${row.resolved_at} (${row.action}).`);
    if (row.kind === "command_unknown") {
      throw new Refusal(
        409,
        "resolve_the_command",
        `Say what became of the command, at /v1/commands/${row.resource_id}/resolution. That closes this.`,
      );
    }
    await tx.update(exceptions).set({ resolved_at: sql`now()`, action, note, resolved_by: caller.token }).where(isThis);
    if (action === "post") await postRefund(books, row);
    return (await exceptionsById(tx, merchant, [id]))[0] as ExceptionView;
  });
}
