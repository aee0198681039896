import type { SQL } from "drizzle-orm";
import { clearExceptions, type ExceptionKey, type NewException, openExceptions } from "../exceptions/record.ts";
import { postingsOf } from "../ledger/movements.ts";
import { type Draft, postJournals } from "../ledger/post.ts";
import { resourceKey } from "../ledger/resources/load.ts";
import { type NumberOf, savingResources } from "../ledger/resources/save.ts";
import type { Effect } from "../lifecycle/decide.ts";
import { familyOf, referenceOf } from "../lifecycle/resource.ts";
import { readTerms } from "../lifecycle/terms.ts";
import type { Books } from "../merchants/books/write.ts";
import { type Accounts, chooseAccounts } from "./accounts.ts";
import type { Decided } from "./decided.ts";

function toDraft(
  accounts: Accounts,
  numberOf: NumberOf,
  { source, family }: Decided,
  effect: Effect & { type: "post" },
): Draft {
  const { resource, number, like, event_seq } = effect;
  const keyOf = (ordinal: number) => ({ resource: numberOf(resourceKey(source, resource)), ordinal });
  const head = family.get(familyOf(resource));
  const common = {
    key: keyOf(effect.is_reversal ? -number : number),
    effective_at: effect.at,
    event_seq,
    reference: referenceOf(resource) ?? (head ? referenceOf(head) : null),
    counterparty_name: resource.counterparty_name,
    counterparty_document: resource.counterparty_document,
  };
  if (effect.is_reversal) return { ...common, reverses: keyOf(number) };
  if (like) return { ...common, repeats: keyOf(like) };
  // The fact that undid a movement need not repeat its amount.
  const settled = resource.is_posted ? resource : { ...resource, ...readTerms(resource.settled_terms ?? "") };
  return Object.assign(common, {
    postings: postingsOf(source, accounts.asPosted(settled), accounts.sharesOf(source, settled)),
  });
}

/** Writes what the state machine decided: resources, journals and exceptions. `alongside` shares their statement. */
export async function applyDecisions(
  books: Books,
  numberOf: NumberOf,
  decisions: readonly Decided[],
  alongside: readonly SQL[] = [],
): Promise<void> {
  const accounts = await chooseAccounts(books, numberOf, decisions);
  const drafts: Draft[] = [];
  const opened = new Map<string, NewException>();
  const cleared: ExceptionKey[] = [];

  for (const decision of decisions) {
    const { source, effects, event_seq } = decision;
    for (const effect of effects) {
      const { resource } = effect;
      if (effect.type === "post") drafts.push(toDraft(accounts, numberOf, decision, effect));
      else if (effect.type === "release") {
        const subject = resourceKey(source, resource);
        // A refund that waited only within this batch never needed a person.
        if (!opened.delete(`refund_waiting ${subject}`)) cleared.push({ kind: "refund_waiting", subject });
      } else {
        const kind = effect.type === "wait" ? "refund_waiting" : effect.type;
        const subject = resourceKey(source, resource);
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
  await postJournals(books, drafts, [...savingResources(books, decisions, numberOf), ...accounts.writes, ...alongside]);
  await accounts.finish();

  await openExceptions(books, [...opened.values()]);
  await clearExceptions(books, cleared);
}
