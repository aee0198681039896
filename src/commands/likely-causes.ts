import { and, desc, eq, inArray, isNotNull, sql } from "drizzle-orm";
import type { Fact } from "../lifecycle/resource.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { commandsOf } from "../providers/registry.ts";
import { commands } from "./schema.ts";

/** Asking the provider about each costs a call. */
const MAX_LIKELY = 100;
const MAX_SEARCHED = 10_000;
const CLOCKS_DIFFER_BY = "5 minutes";

/** The provider's ids of the commands that were made shortly before a fact: those of its amount first, then the unpaid. */
export async function likelyCauses(db: Db, merchant: Merchant, source: Source, fact: Fact): Promise<string[]> {
  const isCandidate = and(
    eq(commands.merchant, merchant.id),
    eq(commands.source, source.name),
    inArray(
      commands.kind,
      commandsOf(source.provider).flatMap(([kind, { linkOf }]) => (linkOf(fact) ? kind : [])),
    ),
    isNotNull(commands.provider_id),
    sql`created_at < ${fact.occurred_at}::timestamptz + ${CLOCKS_DIFFER_BY}::interval`,
  );
  const recent = db.select().from(commands).where(isCandidate).orderBy(desc(commands.seq)).limit(MAX_SEARCHED);
  const rows = await db.execute<{ provider_id: string }>(sql`
    select provider_id from ${recent} recent
    order by amount = ${String(fact.amount)} desc nulls last, state = 'accepted' desc, seq desc limit ${MAX_LIKELY}`);
  return rows.map(({ provider_id }) => provider_id);
}
