import { z } from "zod";
import type { Batch } from "../commands/approvals/schema.ts";
import type { CommandView } from "../commands/view.ts";
import type { EventView } from "../inbox/events.ts";
import type { ExpectedPayment } from "../ledger/allocation/schema.ts";
import { debitsOf, type JournalView } from "../ledger/journals.ts";
import type { ResourceView } from "../ledger/resources/find.ts";
import { isFromBank } from "../merchants/personal-data.ts";
import { amountOutput } from "../platform/values/money.ts";
import { addressOf } from "./resource.ts";

const text = z.string().nullable();

export const matchView = z
  .object({
    type: z.enum(["resource", "command", "event", "journal", "expected_payment", "batch", "account"]),
    source: text,
    kind: z.string().describe("An event's is its type."),
    id: z.string(),
    parent_id: text,
    state: text,
    reference: text,
    counterparty_name: text,
    amount: amountOutput.nullable(),
    currency: text,
    at: z.string().describe("Empty for an account."),
  })
  .meta({ id: "Match" });

export type Match = z.infer<typeof matchView>;

const UNKNOWN = {
  source: null,
  parent_id: null,
  state: null,
  reference: null,
  counterparty_name: null,
  amount: null,
  currency: null,
};

/** Parsing keeps a match's own fields only. */
const toMatch = (type: Match["type"], of: object, own: Partial<Match>): Match =>
  matchView.parse({ ...UNKNOWN, kind: type, ...of, ...own, type });

export const resourceMatch = (resource: ResourceView): Match =>
  toMatch("resource", resource, { reference: resource.external_id ?? resource.reference, at: resource.occurred_at });

export const commandMatch = (command: CommandView): Match => toMatch("command", command, { at: command.created_at });

export const eventMatch = ({ source, event_id, type, status, received_at }: EventView): Match =>
  toMatch("event", {}, { source, kind: type ?? "", id: event_id, state: status, at: received_at });

export const journalMatch = (journal: JournalView): Match =>
  toMatch("journal", journal, {
    ...debitsOf(journal),
    // A match does not say where its journal came from, so it cannot be hidden later.
    ...(isFromBank(journal) && { reference: null }),
    state: journal.reversed_by && "reversed",
    at: journal.effective_at,
  });

export const orderMatch = (order: ExpectedPayment): Match =>
  toMatch("expected_payment", order, { id: order.reference, amount: String(order.amount), at: order.created_at });

export const batchMatch = (batch: Batch): Match =>
  toMatch("batch", batch, { amount: String(batch.total), at: batch.created_at });

export const accountMatch = (id: string): Match => toMatch("account", {}, { id, at: "" });

/** Each payment once: without the parts of one that is there, and without a command or an order whose resource is. */
export function withoutRepeats(
  resources: readonly ResourceView[],
  commands: readonly CommandView[],
  orders: readonly ExpectedPayment[] = [],
): Match[] {
  const ids = new Set(resources.flatMap(({ id, parent_id }) => [id, parent_id ?? id]));
  const references = new Set(resources.flatMap(({ external_id, reference }) => [external_id, reference]));
  const byStory = new Map<string, ResourceView>();
  for (const resource of resources) {
    const story = JSON.stringify(addressOf(resource));
    if (!byStory.has(story) || resource.kind === "payment") byStory.set(story, resource);
  }
  return [
    ...[...byStory.values()].map(resourceMatch),
    ...commands.filter(({ provider_id }) => !ids.has(provider_id ?? "")).map(commandMatch),
    ...orders.filter(({ reference }) => !references.has(reference)).map(orderMatch),
  ];
}
