import { sql } from "drizzle-orm";
import { listCommands } from "../commands/view.ts";
import type { Merchant } from "../config/config.ts";
import { listEvents } from "../inbox/events.ts";
import { findResources } from "../ledger/resources/find.ts";
import type { Db } from "../platform/db/database.ts";

import { addressOf, type Subject } from "./story.ts";

const MAX_MATCHES = 50;
const RECENT_JOURNALS = 50_000;
const MAX_SIMILAR = 10;

export interface Match {
  subject: Subject;
  kind: string;
  id: string;
  state: string;
  reference: string | null;
  amount: string | null;
  currency: string | null;
  at: string;
}

/** The stories that an id or a reference leads to, each once. */
export async function search(db: Db, merchant: Merchant, text: string): Promise<Match[]> {
  const resources = (await findResources(db, merchant, { search: text, limit: MAX_MATCHES })).data;
  const matches = new Map<string, Match>();
  for (const resource of resources) {
    const subject = addressOf(resource);
    const { kind, id, state, amount, currency } = resource;
    if (matches.has(JSON.stringify(subject)) && kind !== "payment") continue;
    matches.set(JSON.stringify(subject), {
      subject,
      kind,
      id,
      state,
      amount,
      currency,
      reference: resource.external_id ?? resource.reference,
      at: resource.occurred_at,
    });
  }
  for (const command of (await listCommands(db, merchant, { search: text, limit: MAX_MATCHES })).data) {
    const isTold =
      command.provider_id && resources.some(({ id, parent_id }) => [id, parent_id].includes(command.provider_id));
    if (!isTold) matches.set(command.id, { ...command, subject: { command: command.id }, at: command.created_at });
  }
  // An event that could not be read has no resource, and may be the very one that is being looked for.
  const unread = matches.size ? [] : (await listEvents(db, merchant, { resource_id: text, limit: MAX_MATCHES })).data;
  for (const { source, event_id, type, status, received_at } of [
    ...(await listEvents(db, merchant, { event_id: text, limit: MAX_MATCHES })).data,
    ...unread,
  ]) {
    matches.set(`${source} ${event_id}`, {
      subject: { source, event_id },
      kind: type ?? "",
      id: event_id,
      state: status,
      reference: null,
      amount: null,
      currency: null,
      at: received_at,
    });
  }
  return [...matches.values()];
}

/** For half a reference, such as `1042` or `Order 1042`. No index serves that, so only recent journals are read. */
export async function searchLoosely(db: Db, merchant: Merchant, text: string): Promise<Match[]> {
  const words = text.match(/[\p{L}\p{N}]+/gu)?.slice(0, 4);
  if (!words) return [];
  const similar = await db.execute<{ reference: string }>(sql`
    select reference from (
      select reference, number from journal_rows where merchant = ${merchant.id} order by number desc limit ${RECENT_JOURNALS}
    ) recent where reference ilike ${`%${words.join("%")}%`} group by reference order by max(number) desc limit ${MAX_SIMILAR}`);
  const matches: Match[] = [];
  for (const { reference } of similar) matches.push(...(await search(db, merchant, reference)));
  return matches;
}
