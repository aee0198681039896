import { type CommandDetail, getCommand, listCommands } from "../commands/view.ts";
import type { Merchant } from "../config/config.ts";
import { findEvent, listDeliveries } from "../inbox/deliveries.ts";
import type { EventView } from "../inbox/events.ts";
import type { JournalView } from "../ledger/journals.ts";
import { findResources, type ResourceView } from "../ledger/resources/find.ts";
import { isPartOfPayment } from "../lifecycle/tables.ts";
import type { Db } from "../platform/db/database.ts";
import { getResource, type ResourceAddress, type ResourceDetail } from "./resource.ts";

const MAX_EVENTS = 50;
const MAX_REPEATS = 20;
const MAX_COMMANDS = 50;

/** Where a story is entered. Each way in leads to all that belongs together. */
export type Subject = ResourceAddress | { command: string } | { source: string; event_id: string };

export type Step = { at: string } & (
  | { type: "event"; event: EventView }
  | { type: "redelivery"; event: EventView; number: number; status: string }
  | { type: "journal"; journal: JournalView }
  | { type: "command"; command: CommandDetail }
  | { type: "attempt" | "lookup"; attempt: CommandDetail["attempts"][number] }
);

export interface Story {
  resource: ResourceDetail | undefined;
  command: CommandDetail | undefined;
  /** Oldest first. */
  steps: Step[];
}

export function addressOf({
  source,
  kind,
  id,
  parent_id,
}: Pick<ResourceView, "source" | "kind" | "id" | "parent_id">): ResourceAddress {
  return parent_id && isPartOfPayment(kind) ? { source, kind: "payment", id: parent_id } : { source, kind, id };
}

async function enter(
  db: Db,
  merchant: Merchant,
  subject: Subject,
): Promise<{ address?: ResourceAddress | undefined; command?: CommandDetail; event?: EventView }> {
  if ("kind" in subject) return { address: subject };
  if ("command" in subject) {
    const command = await getCommand(db, merchant, subject.command);
    const [resource] = command.provider_id
      ? (await findResources(db, merchant, { search: command.provider_id, limit: 1 })).data
      : [];
    return { command, address: resource && addressOf(resource) };
  }
  const { view: event } = await findEvent(db, merchant, subject);
  const kind = event.resource_kind;
  return {
    event,
    address: kind
      ? addressOf({ source: event.source, kind, id: event.resource_id ?? "", parent_id: event.payment_id })
      : undefined,
  };
}

async function commandBehind(
  db: Db,
  merchant: Merchant,
  { source, id, parent_id }: ResourceView,
): Promise<CommandDetail | undefined> {
  for (const search of parent_id ? [id, parent_id] : [id]) {
    const found = (await listCommands(db, merchant, { search, limit: MAX_COMMANDS })).data.find(
      (each) => each.source === source && each.provider_id === search,
    );
    if (found) return getCommand(db, merchant, found.id);
  }
  return undefined;
}

/** Everything that happened to one payment, in order: what we asked of Mono, what arrived, and what was posted. */
export async function readStory(db: Db, merchant: Merchant, subject: Subject): Promise<Story> {
  const entry = await enter(db, merchant, subject);
  const resource = entry.address && (await getResource(db, merchant, entry.address));
  const command = entry.command ?? (resource && (await commandBehind(db, merchant, resource)));
  const steps: Step[] = [];
  if (command) {
    steps.push({ at: command.created_at, type: "command", command });
    for (const attempt of command.attempts) steps.push({ at: attempt.started_at, type: "attempt", attempt });
    for (const attempt of command.lookups) steps.push({ at: attempt.started_at, type: "lookup", attempt });
  }
  for (const event of (resource?.history ?? (entry.event ? [entry.event] : [])).slice(-MAX_EVENTS)) {
    steps.push({ at: event.received_at, type: "event", event });
    const later =
      event.delivery_count > 1
        ? (await listDeliveries(db, merchant, await findEvent(db, merchant, event))).slice(1, MAX_REPEATS)
        : [];
    for (const { received_at, number, status } of later)
      steps.push({ at: received_at, type: "redelivery", event, number, status });
  }
  for (const journal of resource?.journals ?? []) steps.push({ at: journal.recorded_at, type: "journal", journal });
  return { resource, command, steps: steps.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at)) };
}
