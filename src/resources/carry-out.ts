import type { SQL } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import { clearExceptions, type Matter, type NewException, openExceptions } from "../exceptions/record.ts";
import { otherAccountOf, postingsOf } from "../ledger/movements.ts";
import { type Draft, postJournals } from "../ledger/post.ts";
import type { Effect, Family } from "../lifecycle/decide.ts";
import { familyOf, pathOf, type Resource, referenceOf } from "../lifecycle/resource.ts";
import { savingResources, type Transition } from "./save.ts";

export interface Decided extends Transition {
  effects: Effect[];
  /** The event that was being decided, if it was one. */
  event_seq?: number;
  /** The account opposite cash, where a command chose it. */
  account?: string | null | undefined;
}

export const resourceKey = (source: string, resource: Pick<Resource, "kind" | "id" | "parent_id">): string =>
  `${source}/${pathOf(resource)}`;

/** `mono/bank_transfer/trn_1#2` is the second posting of that transfer. Stored, so it must never change. */
const journalKey = (source: string, resource: Resource): string =>
  `${resourceKey(source, resource)}#${resource.times_posted}`;

function labelsOf(source: string, resource: Resource, family: Family) {
  const head = family.get(familyOf(resource));
  return {
    source,
    event_seq: resource.event_seq,
    kind: resource.kind,
    resource_id: resource.id,
    reference: referenceOf(resource) ?? (head ? referenceOf(head) : null),
    counterparty_name: resource.counterparty_name,
    counterparty_document: resource.counterparty_document,
  };
}

/** Writes what the state machine decided: resources, journals and exceptions. `alongside` shares their statement. */
export async function carryOut(
  books: Books,
  decisions: readonly Decided[],
  alongside: readonly SQL[] = [],
): Promise<void> {
  const drafts: Draft[] = [];
  const opened = new Map<string, NewException>();
  const cleared: Matter[] = [];

  for (const { source, family, effects, event_seq, account } of decisions) {
    for (const effect of effects) {
      const { resource } = effect;
      if (effect.type === "post") {
        const postings = postingsOf(
          source,
          resource,
          account ?? otherAccountOf(source, resource, books.merchant.posting_rules),
        );
        drafts.push({
          source_key: journalKey(source, resource),
          effective_at: resource.occurred_at,
          postings,
          ...labelsOf(source, resource, family),
        });
      } else if (effect.type === "reverse") {
        const reverses = journalKey(source, resource);
        drafts.push({
          source_key: `${reverses}/reversal`,
          effective_at: effect.at,
          reverses,
          ...labelsOf(source, resource, family),
        });
      } else if (effect.type === "release") {
        const subject = resourceKey(source, resource);
        // A refund that waited only within this batch never needed a person.
        if (!opened.delete(`refund_waiting ${subject}`)) cleared.push({ kind: "refund_waiting", subject });
      } else {
        const [kind, subject] = [
          effect.type === "wait" ? ("refund_waiting" as const) : effect.type,
          resourceKey(source, resource),
        ];
        opened.set(`${kind} ${subject}`, { kind, subject, message: effect.reason, source, event_seq, about: resource });
      }
    }
  }
  await postJournals(books, drafts, [...savingResources(books, decisions), ...alongside]);
  await openExceptions(books, [...opened.values()]);
  await clearExceptions(books, cleared);
}
