import { type SQL, sql } from "drizzle-orm";
import { totalsOf } from "../../lifecycle/payment.ts";
import { type Fact, familyOf, pathOf, type Resource, scopeOf } from "../../lifecycle/resource.ts";
import { writeTerms } from "../../lifecycle/terms.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { hasText, merchantHasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow, parameter } from "../../platform/db/rows.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { lifecycleOf } from "../../providers/registry.ts";
import { resources } from "./schema.ts";

type Identity = Pick<Fact, "kind" | "id" | "parent_id">;
export type Located<T = Identity> = { source: string; resource: T };

export type Saved = Resource & { number: number };

export const resourceKey = (source: string, resource: Identity): string => `${source}/${pathOf(resource)}`;

/** The key of a capture's or a refund's payment; for any other resource, its own. */
export const familyKey = ({ source, resource }: Located): string => `${source}/${familyOf(resource)}`;

export function toLocated(row: typeof resources.$inferSelect): Located<Saved> {
  const { merchant: _merchant, scope: _scope, is_pending: _pending, source, ...resource } = row;
  return {
    source,
    resource: Object.assign(resource, {
      lifecycle: lifecycleOf(row.kind),
      seen_states: row.seen_states || row.state,
      settled_terms: row.settled_terms === "" ? writeTerms(row) : row.settled_terms,
    }),
  };
}

const isOf = ({ id }: Merchant): SQL => sql`merchant = ${parameter(id)}`;
const isPartOfWanted = ({ id }: Merchant): SQL => merchantHasText(id, sql`parent_id`, sql`wanted.id`);

/** A lookup for each pair of `wanted.id` and `wanted.scope`, which no statistics can turn into a scan of the table. */
async function lookUp(db: Db, wanted: readonly [id: string, scope: string][], matches: SQL): Promise<Located<Saved>[]> {
  if (!wanted.length) return [];
  const distinct = [...new Map(wanted.map((pair) => [`${pair[0]}\n${pair[1]}`, pair])).values()];
  const column = (index: number) =>
    arrayOf(
      distinct.map((pair) => pair[index]),
      "text",
    );
  const rows = await db.execute(sql`
    select found.* from unnest(${column(0)}, ${column(1)}) as wanted (id, scope),
      lateral (select * from resources where ${matches} offset 0) found`);
  return rows.map((row) => toLocated(decodeRow(resources, row)));
}

/** Every capture and refund of the payments with these ids, from any source. */
export function loadParts(db: Db, merchant: Merchant, ids: readonly string[]): Promise<Located<Saved>[]> {
  return lookUp(
    db,
    ids.map((id) => [id, id]),
    sql`${isPartOfWanted(merchant)} and scope <> ''`,
  );
}

/** The resources with these ids, and the first 1,000 that are part of each. */
export async function loadWithParts(db: Db, merchant: Merchant, ids: readonly string[]): Promise<Located<Saved>[]> {
  if (!ids.length) return [];
  const rows = await db.execute(sql`
    select distinct on (number) found.* from unnest(${arrayOf(ids, "text")}) as wanted (id), lateral (
      select * from resources where merchant = ${parameter(merchant.id)} and id = wanted.id
      union all (select * from resources where ${hasText(sql`parent_id`, sql`wanted.id`)} limit 1000) offset 0
    ) found where merchant = ${parameter(merchant.id)}`);
  return rows.map((row) => toLocated(decodeRow(resources, row)));
}

/** The rows of gateways' ledgers that are about the resources with these ids. */
export function loadSettlements(db: Db, merchant: Merchant, ids: readonly string[]): Promise<Located<Saved>[]> {
  return lookUp(
    db,
    ids.map((id) => [id, ""]),
    sql`${isPartOfWanted(merchant)} and kind in ('settlement', 'conversion')`,
  );
}

/** The resources of one source with this id, their parts, and the rows of its ledger that are about any of them. */
export async function loadWhole(db: Db, merchant: Merchant, source: string, id: string): Promise<Saved[]> {
  const own = (found: Located<Saved>[]) => found.flatMap((each) => (each.source === source ? each.resource : []));
  const named = own([...(await loadHeads(db, merchant, [id])), ...(await loadParts(db, merchant, [id]))]);
  const rows = own(await loadSettlements(db, merchant, [id, ...named.map((each) => each.id)]));
  return [...new Map([...named, ...rows].map((each) => [each.number, each])).values()];
}

/** Of those payments, only the refunds that are not in the books yet. */
export function loadPendingParts(db: Db, merchant: Merchant, ids: readonly string[]): Promise<Located<Saved>[]> {
  return lookUp(
    db,
    ids.map((id) => [id, id]),
    sql`${isOf(merchant)} and is_pending and scope = wanted.scope`,
  );
}

/** Gives each payment that has no stored totals those of its parts. */
export async function completeTotals(db: Db, merchant: Merchant, found: readonly Located<Resource>[]): Promise<void> {
  const lacking = found.filter(({ resource }) => resource.kind === "payment" && !resource.totals);
  const parts = new Map(lacking.map((payment): [string, Resource[]] => [familyKey(payment), []]));
  for (const part of await loadParts(
    db,
    merchant,
    lacking.map(({ resource }) => resource.id),
  ))
    parts.get(familyKey(part))?.push(part.resource);
  for (const payment of lacking) payment.resource.totals = totalsOf(parts.get(familyKey(payment)) ?? []);
}

export async function loadNumbered(db: Db, numbers: readonly number[]): Promise<Located<Saved>[]> {
  if (!numbers.length) return [];
  const rows = await db.execute(sql`select * from resources where number = any(${arrayOf(numbers, "bigint")})`);
  return rows.map((row) => toLocated(decodeRow(resources, row)));
}

/** The resources with these ids that belong to no payment, from any source and of any kind. */
export function loadHeads(db: Db, merchant: Merchant, ids: readonly string[]): Promise<Located<Saved>[]> {
  return lookUp(
    db,
    ids.map((id) => [id, ""]),
    sql`${isOf(merchant)} and id = wanted.id and scope = ''`,
  );
}

/** Reads these resources and their payments, by `resourceKey`. One that is not known yet is left out. */
export async function loadResources(
  db: Db,
  merchant: Merchant,
  wanted: readonly Located[],
): Promise<Map<string, Saved>> {
  const pairs: [id: string, scope: string][] = [];
  for (const { resource } of wanted) {
    const scope = scopeOf(resource);
    pairs.push([resource.id, scope]);
    if (scope) pairs.push([scope, ""]);
  }
  const found = await lookUp(db, pairs, sql`${isOf(merchant)} and id = wanted.id and scope = wanted.scope`);
  await completeTotals(db, merchant, found);
  return new Map(found.map(({ source, resource }) => [resourceKey(source, resource), resource]));
}

/** The deposits in a span that have one of these amounts, from any source. */
export async function loadDeposits(
  db: Db,
  merchant: Merchant,
  amounts: readonly bigint[],
  { from, to }: { from: Instant; to: Instant },
): Promise<Located<Saved>[]> {
  const rows = await db.execute(sql`
    select * from (
      select * from resources where merchant = ${parameter(merchant.id)} and kind = 'deposit'
        and occurred_at between ${parameter(from, "timestamptz")} and ${parameter(to, "timestamptz")} offset 0
    ) deposits where amount = any(${arrayOf([...new Set(amounts)], "bigint")})`);
  return rows.map((row) => toLocated(decodeRow(resources, row)));
}
