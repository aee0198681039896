import type { SQL } from "drizzle-orm";
import { clearExceptions, type ExceptionKey, type NewException, openExceptions } from "../exceptions/record.ts";
import { otherAccountOf, postingsOf } from "../ledger/movements.ts";
import { type Draft, postJournals } from "../ledger/post.ts";
import { resourceKey } from "../ledger/resources/load.ts";
import { savingResources, type Transition } from "../ledger/resources/save.ts";
import type { Effect, Family } from "../lifecycle/decide.ts";
import { familyOf, type Resource, referenceOf } from "../lifecycle/resource.ts";
import { readTerms } from "../lifecycle/terms.ts";
import type { Books } from "../platform/books/write.ts";

export interface Decided extends Transition {
  effects: Effect[];
  /** The event that was being decided, if it was one. */
  event_seq?: number;
  /** The account opposite cash, where a command chose it. */
  account?: string | null | undefined;
}

/** `mono/bank_transfer/trn_1#2` is the second posting of that transfer. Stored, so it must never change. */
const journalKey = (source: string, resource: Resource, number: number): string =>
  `${resourceKey(source, resource)}#${number}`;

function labelsOf(source: string, resource: Resource, family: Family) {
  const head = family.get(familyOf(resource));
  return {
    source,

    kind: resource.kind,
    resource_id: resource.id,
    reference: referenceOf(resource) ?? (head ? referenceOf(head) : null),
    counterparty_name: resource.counterparty_name,
    counterparty_document: resource.counterparty_document,
  };
}

function toDraft({ merchant }: Books, { source, family, account }: Decided, effect: Effect & { type: "post" }): Draft {
  const { resource, number, like, event_seq } = effect;
  const source_key = journalKey(source, resource, number);
  const common = { source_key, effective_at: effect.at, event_seq, ...labelsOf(source, resource, family) };
  if (effect.is_reversal) return { ...common, source_key: `${source_key}/reversal`, reverses: source_key };
  if (like) return { ...common, repeats: journalKey(source, resource, like) };
  // The fact that undid a movement need not repeat its amount.
  const settled = resource.is_posted ? resource : { ...resource, ...readTerms(resource.settled_terms ?? "") };
  const otherAccount = account ?? otherAccountOf(source, settled, merchant.posting_rules);
  return Object.assign(common, { postings: postingsOf(source, settled, otherAccount) });
}

/** Writes what the state machine decided: resources, journals and exceptions. `alongside` shares their statement. */
export async function applyDecisions(
  books: Books,
  decisions: readonly Decided[],
  alongside: readonly SQL[] = [],
): Promise<void> {
  const drafts: Draft[] = [];
  const opened = new Map<string, NewException>();
  const cleared: ExceptionKey[] = [];

  for (const decision of decisions) {
    const { source, effects, event_seq } = decision;
    for (const effect of effects) {
      const { resource } = effect;
      if (effect.type === "post") drafts.push(toDraft(books, decision, effect));
      else if (effect.type === "release") {
        const subject = resourceKey(source, resource);
        // A refund that waited only within this batch never needed a person.
        if (!opened.delete(`refund_waiting ${subject}`)) cleared.push({ kind: "refund_waiting", subject });
      } else {
        const [kind, subject] = [
          effect.type === "wait" ? ("refund_waiting" as const) : effect.type,
          resourceKey(source, resource),
        ];
        const facts = `${resource.state} ${Date.parse(resource.occurred_at)}`;
        opened.set(`${kind} ${subject}`, {
          kind,
          subject,
          facts,
          message: effect.reason,
          source,
          event_seq,
          about: resource,
        });
      }
    }
  }
  await postJournals(books, drafts, [...savingResources(books, decisions), ...alongside]);
  await openExceptions(books, [...opened.values()]);
  await clearExceptions(books, cleared);
}
