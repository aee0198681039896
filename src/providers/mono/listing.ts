import { randomBytes } from "node:crypto";
import type { Fact } from "../../lifecycle/resource.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { isRecord } from "../../platform/values/json.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Listing, ListReader } from "../api.ts";
import { label } from "../fields.ts";
import type { MonoClient, MonoRequest } from "./client.ts";
import { asWebhook, intentsOfLink, type MonoList } from "./rows.ts";

const DAY_MS = 86_400_000;

/** Watches a list that should come newest first, and says when it has passed a moment. Out of order, it never has. */
function passing(moment_ms: number): (page: readonly unknown[]) => boolean {
  let oldest_ms = Number.POSITIVE_INFINITY;
  let isInOrder = true;
  return (page) => {
    const times = page.map((row) => Date.parse(label(row, "inserted_at") ?? ""));
    // Rows shift between pages, so only the order within one tells. A page of one moment shows no order at all.
    isInOrder &&= times.every((time, index) => time <= (times[index - 1] ?? time));
    oldest_ms = times.at(-1) ?? oldest_ms;
    return isInOrder && oldest_ms < moment_ms && (times[0] ?? 0) > oldest_ms;
  };
}

/** Were the filter by link ignored, every link would seem to have every payment. */
export async function keepsToLink(client: MonoClient, signal?: AbortSignal): Promise<boolean> {
  const request = intentsOfLink(`clink_${randomBytes(11).toString("hex")}`);
  const json = await client.read({ ...request, mayLack: true }, signal);
  return !(isRecord(json) && Array.isArray(json.collection_intents) && json.collection_intents.length);
}

/**
 * A PSE row names neither its link nor our external id, so a payment that is healed from it would have no reference. This
 * asks Mono for the payments of the links that commands made shortly before it, until one has it.
 */
function linkFinder(client: MonoClient, { signal, likelyCauses }: ListReader) {
  const linkOfIntent = new Map<string, string>();
  const asked = new Set<string>();
  let canAsk: Promise<boolean> | undefined;

  async function ask(link: string): Promise<void> {
    // To refuse a link that does not exist is to read the filter.
    canAsk ??= keepsToLink(client, signal).catch((error: unknown) => error instanceof Refusal || Promise.reject(error));
    if (asked.has(link) || !(await canAsk)) return;
    asked.add(link);
    for await (const page of client.pages(intentsOfLink(link), "collection_intents", signal))
      for (const row of page) linkOfIntent.set(label(row, "id") ?? "", link);
  }

  return async (row: unknown, fact: Fact): Promise<unknown> => {
    if (fact.parent_id || !isRecord(row)) return row;
    for (const link of await likelyCauses(fact)) if (!linkOfIntent.has(fact.id)) await ask(link);
    return { ...row, collection_link_id: linkOfIntent.get(fact.id) };
  };
}

export function toListing(client: MonoClient, list: MonoList): Listing {
  const { kind, array, byId, near, isUnbounded = false } = list;

  /** True when it has read the list to its end. */
  async function read(
    request: MonoRequest,
    { range, take, isUnseen, signal }: ListReader,
    isEnough: (page: unknown[]) => boolean,
  ): Promise<boolean> {
    const isInRange = (time: string | null) =>
      Date.parse(time ?? "") >= Date.parse(range.from) && Date.parse(time ?? "") < Date.parse(range.to);
    const isWanted = (row: unknown) =>
      byId ||
      isUnseen(label(row, "id") ?? "") ||
      ["inserted_at", "updated_at", "transaction_at"].some((field) => isInRange(label(row, field)));
    for await (const page of client.pages(request, array, signal)) {
      await take(page.filter(isWanted));
      if (isEnough(page)) return false;
    }
    return true;
  }

  return {
    kind,
    toEvent: (row) => asWebhook(kind, row),

    async readRange(reader) {
      // Mono filters by when a resource was made, and we know when it last changed. With no lookup by id, reach back a day.
      const from_ms = Math.max(0, Date.parse(reader.range.from) - (byId ? 0 : DAY_MS));
      let isWhole = isUnbounded;
      for (const request of list.requests(instantAt(from_ms), reader.range.to))
        if (!(await read(request, reader, isUnbounded ? passing(from_ms) : () => false))) isWhole = false;
      return isWhole;
    },

    async readOne(held, reader) {
      if (byId) {
        const request = byId(held.id);
        const json = await client.read({ ...request, mayLack: !request.query }, reader.signal);
        const rows: unknown[] = isRecord(json) && Array.isArray(json[array]) ? json[array] : [json];
        await reader.take(rows.filter((row) => label(row, "id") === held.id));
        return true;
      }
      const requests = near?.(held) ?? [];
      const isFound = () => !reader.isUnseen(held.id);
      for (const request of requests) if (!isFound()) await read(request, reader, isFound);
      return requests.length > 0;
    },

    covers: ({ account_id }) =>
      kind !== "ledger_transaction" ||
      !account_id ||
      Boolean(client.access.banking?.core_accounts.includes(account_id)),
    completer: kind === "collection_intent" ? (reader) => linkFinder(client, reader) : undefined,
  };
}
