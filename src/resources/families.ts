import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../config/config.ts";
import type { Db } from "../db/database.ts";
import { arrayOf, decodeRow, parameter } from "../db/rows.ts";
import type { Family } from "../lifecycle/decide.ts";
import { type Fact, familyOf, pathOf, type Resource, scopeOf } from "../lifecycle/resource.ts";
import { resources } from "./schema.ts";

export type Located = { source: string; resource: Pick<Fact, "kind" | "id" | "parent_id"> };

export const familyKey = ({ source, resource }: Located): string => `${source}/${familyOf(resource)}`;

export const NO_FAMILY: Family = new Map();

/** Reads the families of these resources, by `familyKey`. One that is not known yet is left out. */
export async function loadFamilies(
  db: Db,
  merchant: Merchant,
  wanted: readonly Located[],
): Promise<Map<string, Family>> {
  const families = new Map<string, Map<string, Resource>>();
  if (!wanted.length) return families;
  const headOf = ({ resource }: Located) => scopeOf(resource) || resource.id;
  const payments = wanted.filter(({ resource }) => resource.kind === "payment" || scopeOf(resource));
  // A lookup for each id, which no statistics can turn into a scan of the merchant's rows.
  const lookUp = (located: readonly Located[], matches: SQL) => {
    if (!located.length) return [];
    return db.execute(sql`
      select found.* from unnest(${arrayOf([...new Set(located.map(headOf))], "text")}) as wanted (head),
        lateral (select * from resources where merchant = ${parameter(merchant.id)} and ${matches} offset 0) found`);
  };
  const rows = [
    ...(await lookUp(wanted, sql`id = wanted.head`)),
    ...(await lookUp(payments, sql`parent_id = wanted.head and scope <> ''`)),
  ].map((row) => decodeRow(resources, row));
  for (const { merchant: _merchant, source, scope: _scope, ...resource } of rows) {
    const key = familyKey({ source, resource });
    families.set(key, (families.get(key) ?? new Map()).set(pathOf(resource), resource));
  }
  return families;
}
