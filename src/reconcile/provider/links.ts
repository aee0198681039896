import { randomBytes } from "node:crypto";
import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { commands } from "../../commands/schema.ts";
import { isRecord } from "../../platform/values/json.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { label } from "../../providers/fields.ts";
import type { MonoClient } from "../../providers/mono/client.ts";
import { intentsOfLink } from "../../providers/mono/lists.ts";
import { type Comparison, type Complete, readRows } from "./compare.ts";

/** Each costs a call. */
const MAX_LINKS_TRIED = 100;
const LINKS_SEARCHED = 10_000;
const CLOCKS_DIFFER_BY = "5 minutes";

/**
 * A PSE row names neither its link nor our external id, so a payment that is healed from it would have no reference. This
 * asks Mono for the payments of the links that commands made shortly before it, until one has it.
 */
export function linkFinder(comparison: Comparison, client: MonoClient): Complete {
  const { db, merchant, source, signal } = comparison;
  const linkOfIntent = new Map<string, string>();
  const asked = new Set<string>();

  /** Were the filter ignored, every link would seem to have every payment. */
  async function isFilterKept(): Promise<boolean> {
    const request = intentsOfLink(`clink_${randomBytes(11).toString("hex")}`);
    try {
      const json = await client.read({ ...request, mayLack: true }, signal);
      return !(isRecord(json) && Array.isArray(json.collection_intents) && json.collection_intents.length);
    } catch (error) {
      // To refuse a link that does not exist is to read the filter.
      if (error instanceof Refusal) return true;
      throw error;
    }
  }
  let canAsk: Promise<boolean> | undefined;

  async function ask(link: string): Promise<void> {
    canAsk ??= isFilterKept();
    if (asked.has(link) || !(await canAsk)) return;
    asked.add(link);
    for await (const page of client.pages(intentsOfLink(link), "collection_intents", signal))
      for (const row of page) linkOfIntent.set(label(row, "id") ?? "", link);
  }

  return async (row) => {
    const { fact } = row;
    if (fact.parent_id || !isRecord(row.data)) return row;
    const isCandidate = and(
      eq(commands.merchant, merchant.id),
      eq(commands.source, source.name),
      eq(commands.kind, "collection_link"),
      isNotNull(commands.provider_id),
      sql`created_at < ${fact.occurred_at}::timestamptz + ${CLOCKS_DIFFER_BY}::interval`,
    );
    const recent = db.select().from(commands).where(isCandidate).orderBy(desc(commands.seq)).limit(LINKS_SEARCHED);
    const links = await db.execute<{ provider_id: string }>(sql`
      select provider_id from ${recent} recent
      order by amount = ${String(fact.amount)} desc nulls last, state = 'accepted' desc, seq desc limit ${MAX_LINKS_TRIED}`);
    for (const { provider_id } of links) if (!linkOfIntent.has(fact.id)) await ask(provider_id);
    const collection_link_id = linkOfIntent.get(fact.id);
    return (
      (collection_link_id && readRows(comparison, "collection_intent", [{ ...row.data, collection_link_id }])[0]) || row
    );
  };
}
