import { type CommandDetail, getCommand, listCommands } from "../commands/view.ts";
import { type ExceptionView, exceptionsAbout, exceptionsOfEvents } from "../exceptions/list.ts";
import { findEvent, listDeliveries, readRaw } from "../inbox/deliveries.ts";
import type { EventView } from "../inbox/events.ts";
import { declineReasonIn } from "../inbox/read.ts";
import { loadOrders, orderOfPayment } from "../ledger/allocation/orders.ts";
import type { ExpectedPayment } from "../ledger/allocation/schema.ts";
import type { JournalView } from "../ledger/journals.ts";
import { findResources, type ResourceView } from "../ledger/resources/find.ts";
import { isFailure } from "../lifecycle/tables.ts";
import { type Merchant, sourceOf } from "../merchants/merchant.ts";
import { decisionsOn } from "../merchants/requests/audit.ts";
import type { Db } from "../platform/db/database.ts";
import type { Message } from "../platform/values/message.ts";
import { lifecycleOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { findRelated, type Related } from "./related.ts";
import { addressOf, getResource, type ResourceAddress, type ResourceDetail } from "./resource.ts";

const MAX_EVENTS = 50;
const MAX_REPEATS = 20;
const MAX_COMMANDS = 50;
const MAX_PARTS = 500;

/** Where a story is entered. Each way in leads to all that belongs together. */
export type Subject = ResourceAddress | { command: string } | { source: string; event_id: string };

export type Step = { at: string } & (
  | { type: "event"; event: EventView; decline: Message | null }
  | { type: "exception"; exception: ExceptionView }
  | { type: "decision"; by: string; action: string; note: string | null }
  | { type: "redelivery"; event: EventView; number: number; status: string }
  | { type: "journal"; journal: JournalView }
  | { type: "command"; command: CommandDetail }
  | { type: "attempt" | "lookup" | "ending"; attempt: CommandDetail["attempts"][number] }
);

export interface Story {
  resource: ResourceDetail | undefined;
  command: CommandDetail | undefined;
  related: Related;
  /** The order that it pays, or was meant to. */
  order: ExpectedPayment | undefined;
  /** Oldest first. */
  steps: Step[];
}

/** Why the provider says that it failed. Only the stored body has that, so an erasure takes it along. */
async function declineOf(db: Db, merchant: Merchant, event: EventView): Promise<Message | null> {
  if (!event.resource_kind || !event.state || !isFailure(lifecycleOf(event.resource_kind), event.state)) return null;
  const reason = declineReasonIn(sourceOf(merchant, event.source), await readRaw(db, merchant, event));
  if (!reason) return null;
  // A sentence may name a person, and a code does not.
  return /^[a-z_]+$/i.test(reason)
    ? say.declined_by_code({ code: reason.toLowerCase() })
    : say.declined_in_words({ quote: reason });
}

async function exceptionsOf(
  db: Db,
  merchant: Merchant,
  { resource, command, order }: Pick<Story, "resource" | "command" | "order">,
  events: readonly EventView[],
): Promise<ExceptionView[]> {
  const source = (resource ?? command ?? events[0])?.source ?? "";
  const about = [
    ...[resource?.id, command?.id, order?.reference].flatMap((id) => (id ? { id } : [])),
    ...(resource?.parts.slice(-MAX_PARTS).map(({ id }) => ({ id, payment_id: resource.id })) ?? []),
  ];
  const unapplied = events.filter(({ status }) => status !== "applied").map(({ event_id }) => event_id);
  const all = [
    ...(about.length ? await exceptionsAbout(db, merchant, source, about) : []),
    ...(unapplied.length ? await exceptionsOfEvents(db, merchant, source, unapplied) : []),
  ];
  return [...new Map(all.map((each) => [each.id, each])).values()];
}

/** An exception keeps only its last decision, and the audit log all. */
async function decisionsOf(
  db: Db,
  merchant: Merchant,
  exceptions: readonly ExceptionView[],
  command: CommandDetail | undefined,
): Promise<Step[]> {
  const ids = [...exceptions, ...(command ? [command] : [])].map(({ id }) => id);
  return (await decisionsOn(db, merchant, ids)).map(({ at, token, action, detail }) => ({
    at,
    type: "decision",
    by: token,
    action: action.replace(/^\w+\./, ""),
    note: detail,
  }));
}

async function orderOf(
  db: Db,
  merchant: Merchant,
  resource: ResourceDetail | undefined,
  command: CommandDetail | undefined,
): Promise<ExpectedPayment | undefined> {
  const counted = resource && (await orderOfPayment(db, merchant, resource.id));
  if (counted) return counted;
  const isAttempt = resource && (resource.kind === "payment" || lifecycleOf(resource.kind).isSale);
  const references = [
    ...(isAttempt ? [resource.external_id, resource.reference] : []),
    command?.kind === "checkout" ? command.reference : null,
  ];
  return (
    await loadOrders(
      db,
      merchant,
      references.flatMap((each) => each ?? []),
    )
  )[0];
}

async function enter(
  db: Db,
  merchant: Merchant,
  subject: Subject,
): Promise<{ address?: ResourceAddress | undefined; command?: CommandDetail; event?: EventView }> {
  if ("kind" in subject) return { address: subject };
  if ("command" in subject) {
    const command = await getCommand(db, merchant, subject.command);
    const search = command.payment_id ?? command.provider_id;
    const [resource] = search ? (await findResources(db, merchant, { search, limit: 1 })).data : [];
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
      (each) => each.source === source && each.provider_id === search && !each.payment_id,
    );
    if (found) return getCommand(db, merchant, found.id);
  }
  return undefined;
}

/** Everything that happened to one payment, in order: what we asked of its provider, what arrived, and what was posted. */
export async function readStory(db: Db, merchant: Merchant, subject: Subject): Promise<Story> {
  const entry = await enter(db, merchant, subject);
  const resource = entry.address && (await getResource(db, merchant, entry.address));
  const command = entry.command ?? (resource && (await commandBehind(db, merchant, resource)));
  const steps: Step[] = [];
  if (command) {
    steps.push({ at: command.created_at, type: "command", command });
    for (const attempt of command.attempts) steps.push({ at: attempt.started_at, type: "attempt", attempt });
    for (const attempt of command.endings) steps.push({ at: attempt.started_at, type: "ending", attempt });
    for (const attempt of command.lookups) steps.push({ at: attempt.started_at, type: "lookup", attempt });
  }
  const events = (resource?.history ?? (entry.event ? [entry.event] : [])).slice(-MAX_EVENTS);
  for (const event of events) {
    steps.push({ at: event.received_at, type: "event", event, decline: await declineOf(db, merchant, event) });
    const later =
      event.delivery_count > 1
        ? (await listDeliveries(db, merchant, await findEvent(db, merchant, event))).slice(1, MAX_REPEATS)
        : [];
    for (const { received_at, number, status } of later)
      steps.push({ at: received_at, type: "redelivery", event, number, status });
  }
  for (const journal of resource?.journals ?? []) steps.push({ at: journal.recorded_at, type: "journal", journal });
  for (const decision of resource?.decisions ?? []) steps.push({ ...decision, type: "decision" });
  const order = await orderOf(db, merchant, resource, command);
  const exceptions = await exceptionsOf(db, merchant, { resource, command, order }, events);
  for (const exception of exceptions) steps.push({ at: exception.opened_at, type: "exception", exception });
  steps.push(...(await decisionsOf(db, merchant, exceptions, command)));
  return {
    resource,
    command,
    order,
    related: await findRelated(db, merchant, resource, command),
    steps: steps.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at)),
  };
}
