import { asc, sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { DECISION_ACTIONS, type DecisionAction, decisions } from "./schema.ts";

export const decisionView = z.object({
  at: z.string(),
  action: z.enum(DECISION_ACTIONS),
  by: z.string(),
  note: z.string().nullable(),
});

export interface PersonsDecision {
  action: DecisionAction;
  by: string;
  note: string | null;
  /** By default, now. */
  at?: Instant;
}

/** Puts a decision on the timeline of each of these resources. */
export async function recordDecision(
  { tx, merchant }: Books,
  numbers: readonly number[],
  { action, by, note, at }: PersonsDecision,
): Promise<void> {
  await tx.execute(sql`
    insert into decisions (merchant, resource, at, action, decided_by, note)
    select ${merchant.id}, unnest(${arrayOf(numbers, "bigint")}), coalesce(${at ?? null}::timestamptz, now()), ${action}, ${by}, ${note}
    on conflict do nothing`);
}

/** Oldest first, each once. */
export function decisionsAbout(db: Db, numbers: readonly number[]): Promise<z.infer<typeof decisionView>[]> {
  return db
    .selectDistinct({ at: decisions.at, action: decisions.action, by: decisions.decided_by, note: decisions.note })
    .from(decisions)
    .where(sql`resource = any(${arrayOf(numbers, "bigint")})`)
    .orderBy(asc(decisions.at))
    .limit(100);
}

/** The states that voided events have reported of these resources, by resource number. */
export async function loadVoidedStates(db: Db, numbers: readonly number[]): Promise<Map<number, string[]>> {
  if (!numbers.length) return new Map();
  const rows = await db.execute<{ resource: number; states: string[] }>(sql`
    select resource::float8, json_agg(distinct state) as states
    from (select * from event_outcomes where resource = any(${arrayOf(numbers, "bigint")}) offset 0) reports
    where status = 'voided' group by 1`);
  return new Map(rows.map(({ resource, states }) => [resource, states]));
}
