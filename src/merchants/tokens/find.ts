import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Merchant } from "../merchant.ts";
import { tokens } from "./schema.ts";
import type { Token } from "./token.ts";

export const TOKEN_PREFIX = "ast_";
/** How long a server goes on taking a token that another has revoked. */
const FRESH_FOR_MS = 2000;
const USE_NOTED_EVERY_MS = 60_000;

export interface Tokens {
  configured: readonly Token[];
  bySecret(secret: string): Promise<Token | undefined>;
  byName(merchant: string, name: string): Promise<Token | undefined>;
}

/** Finds configured tokens in memory, and the others in the database for as long as they are good. */
export function tokenFinder(db: Db, merchants: readonly Merchant[], configured: readonly Token[]): Tokens {
  // By hash, so that the time that a lookup takes says nothing about a secret.
  const byHash = new Map(configured.map((token) => [token.hash, token]));
  const recent = new Map<string, { token: Token; until_ms: number }>();

  async function load(where: SQL | undefined): Promise<Token | undefined> {
    const isGood = sql`revoked_at is null and (expires_at is null or expires_at > now())`;
    const [row] = await db.select().from(tokens).where(and(where, isGood));
    const merchant = merchants.find(({ id }) => id === row?.merchant);
    if (!row || !merchant) return undefined;
    // A database that takes no writes can still be read with the token.
    if (!(Date.now() - Date.parse(row.last_used_at ?? "") < USE_NOTED_EVERY_MS))
      await db
        .transaction((tx) => tx.update(tokens).set({ last_used_at: sql`now()` }).where(where))
        .catch(() => undefined);
    return { ...row, merchant };
  }

  return {
    configured,
    async bySecret(secret) {
      const hash = sha256(secret);
      if (byHash.has(hash) || !secret.startsWith(TOKEN_PREFIX)) return byHash.get(hash);
      const known = recent.get(hash);
      if (known && known.until_ms > performance.now()) return known.token;
      recent.delete(hash);
      const until_ms = performance.now() + FRESH_FOR_MS;
      const token = await load(eq(tokens.hash, hash));
      if (token) recent.set(hash, { token, until_ms });
      return token;
    },
    byName: async (merchant, name) =>
      configured.find((token) => token.merchant.id === merchant && token.name === name) ??
      load(and(eq(tokens.merchant, merchant), eq(tokens.name, name))),
  };
}
