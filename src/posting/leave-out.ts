import { and, eq } from "drizzle-orm";
import { exceptions } from "../exceptions/schema.ts";
import { readEvent } from "../inbox/read.ts";
import { inboxEvents } from "../inbox/schema.ts";
import { type Located, resourceKey } from "../ledger/resources/load.ts";
import { decideRepeat } from "../lifecycle/decide.ts";
import type { Tracked } from "../lifecycle/entries.ts";
import type { Fact } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { sourceOf } from "../merchants/merchant.ts";
import { applyDecisions } from "./apply.ts";
import { releaseOutcomes } from "./outcomes.ts";
import type { Repeat } from "./repeats.ts";
import { WorkingSet } from "./working-set.ts";

/** A journal of a gateway's ledger is given whole by its event, and a resource does not keep it. */
async function withLegs({ tx, merchant }: Books, source: string, resource: Tracked): Promise<Tracked> {
  const [event] = await tx
    .select({ body: inboxEvents.body })
    .from(inboxEvents)
    .where(and(eq(inboxEvents.merchant, merchant.id), eq(inboxEvents.seq, resource.event_seq)));
  const reading = event && readEvent(sourceOf(merchant, source), event.body);
  return { ...resource, legs: reading?.outcome === "facts" ? reading.facts[0].legs : undefined };
}

/** Leaves a stored movement out as the same money as the one with the key `repeats`, or with null puts it in the books. */
export async function setRepeats(books: Books, located: Located<Fact>, repeats: string | null): Promise<void> {
  const { source } = located;
  const known = await WorkingSet.load(books, [{ ...located, is_new: true }]);
  const before = known.familyFor(located);
  const resource = await withLegs(books, source, known.get(located) as Tracked);
  const decision = decideRepeat(before, resource, repeats, known.calendar);
  await applyDecisions(books, known.numberOf, [{ source, before, ...decision }]);
  await releaseOutcomes(books, decision.effects);
}

/** Takes out of the books the movements that later ones turn out to repeat, unless a person has called them other money. */
export async function leaveOut(books: Books, repeats: readonly Repeat[]): Promise<void> {
  const { tx, merchant } = books;
  for (const { echo, original } of repeats) {
    const isOtherMoney = and(
      eq(exceptions.merchant, merchant.id),
      eq(exceptions.subject, resourceKey(echo.source, echo.resource)),
      eq(exceptions.kind, "same_money"),
      eq(exceptions.action, "post"),
    );
    if (!(await tx.$count(exceptions, isOtherMoney)))
      await setRepeats(books, echo, resourceKey(original.source, original.resource));
  }
}
