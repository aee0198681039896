import { and, eq, inArray } from "drizzle-orm";
import type { Merchant, PostingRule } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { canonicalJson, sha256 } from "../../platform/values/json.ts";
import { ruleSets } from "./schema.ts";
/** The version of a movement that an earlier release posted. It stays where it is until a person reclassifies it. */
export const BEFORE_VERSIONS = -1;

/** Stores the merchant's rules unless they are known, and gives their version. */
export async function registerRules(db: Db, { id: merchant, posting_rules: rules }: Merchant): Promise<number | null> {
  const hash = sha256(canonicalJson(JSON.parse(JSON.stringify(rules))));
  await db.transaction((tx) => tx.insert(ruleSets).values({ merchant, hash, rules }).onConflictDoNothing());
  const [stored] = await db
    .select()
    .from(ruleSets)
    .where(and(eq(ruleSets.merchant, merchant), eq(ruleSets.hash, hash)));
  return stored?.version ?? null;
}

/** Gives the rules of each of these versions. */
export async function loadRules(
  db: Db,
  merchant: Merchant,
  versions: readonly (number | null)[],
): Promise<(version: number | null) => readonly PostingRule[]> {
  const others = [...new Set(versions)].filter(
    (version): version is number => version !== null && version > 0 && version !== merchant.rules_version,
  );
  const stored = others.length
    ? await db
        .select()
        .from(ruleSets)
        .where(and(eq(ruleSets.merchant, merchant.id), inArray(ruleSets.version, others)))
    : [];
  return (version) =>
    version === merchant.rules_version
      ? merchant.posting_rules
      : (stored.find((set) => set.version === version)?.rules ?? []);
}
