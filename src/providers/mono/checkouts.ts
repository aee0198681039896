// Finding and ending what a checkout made at Mono: a PSE link, or a Bre-B collection.

import { isRecord } from "../../platform/values/json.ts";
import type { Ending, Lookup, Sendable } from "../api.ts";
import { label } from "../fields.ts";
import { answeredHere, answeredId, onlyAccepted, rowsIn } from "../gateway-commands.ts";
import { externalIdOf, firstOf, readItem } from "./answers.ts";
import type { MonoClient } from "./client.ts";
import { MONO_COMMANDS, readBrebCheckout, readPseCheckout } from "./commands.ts";
import { keepsToLink } from "./listing.ts";
import { asWebhook, intentsOfLink } from "./rows.ts";

const LISTS = {
  checkout: { array: "collection_links", read: readPseCheckout },
  breb_checkout: { array: "collections", read: (row: unknown) => readBrebCheckout(readItem(row)) },
};

export const isCheckout = (kind: string): kind is keyof typeof LISTS => Object.hasOwn(LISTS, kind);

export async function lookUpCheckout(
  client: MonoClient,
  kind: keyof typeof LISTS,
  id: string,
  signal: AbortSignal,
): Promise<Lookup> {
  const { channel, path } = MONO_COMMANDS[kind];
  const answer = await client.of(channel).send({ priority: "interactive", path, query: { external_id: id } }, signal);
  const rows = rowsIn(answer, LISTS[kind].array).filter((row) => externalIdOf(row) === id);
  return { answer, found: onlyAccepted(rows.map(LISTS[kind].read)), events: [] };
}

/** No call that disables a link is known. Its payments are asked for, since one that is under way may have sent no event. */
async function endLink(client: MonoClient, checkout: Sendable, signal: AbortSignal): Promise<Ending> {
  const collection_link_id = answeredId(checkout);
  const answer = await client
    .of("banking")
    .send({ ...intentsOfLink(collection_link_id), priority: "interactive" }, signal);
  const rows = rowsIn(answer, "collection_intents").filter(isRecord);
  const areItsOwn = rows.length > 0 && (await keepsToLink(client, signal).catch(() => false));
  const events = rows.map((row) =>
    asWebhook("collection_intent", { ...row, collection_link_id, external_id: checkout.id }),
  );
  return { answer, events: areItsOwn ? events : [] };
}

async function endCollection(client: MonoClient, checkout: Sendable, signal: AbortSignal): Promise<Ending> {
  const path = `/api/v1/collections/${encodeURIComponent(answeredId(checkout))}`;
  const answer = await client.of("breb").send({ path, write: { method: "DELETE", headers: {} } }, signal);
  const code = answer.status === null ? null : label(firstOf(answer.json, "errors"), "error_code");
  const is_used = code === "has_payments";
  const isOver = is_used || code === "collection_invalid_state" || code === "collection_not_found";
  return { answer: isOver ? answeredHere(null) : answer, events: [], is_used };
}

export const endCheckout = (client: MonoClient, checkout: Sendable, signal: AbortSignal): Promise<Ending> =>
  (checkout.kind === "checkout" ? endLink : endCollection)(client, checkout, signal);
