import { randomBytes } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Tokens } from "./find.ts";
import { sessions } from "./schema.ts";
import type { Token } from "./token.ts";

export const SESSION_LASTS_S = 12 * 3600;

/** Gives the session's secret, which is of no use on the API. */
export async function startSession(db: Db, token: Token): Promise<string> {
  const secret = randomBytes(24).toString("hex");
  await db.transaction(async (tx) => {
    await tx.delete(sessions).where(sql`expires_at < now()`);
    await tx.insert(sessions).values({
      hash: sha256(secret),
      merchant: token.merchant.id,
      token: token.name,
      proof: sha256(secret + token.hash),
      expires_at: sql`now() + make_interval(secs => ${SESSION_LASTS_S})`,
    });
  });
  return secret;
}

export async function tokenOfSession(db: Db, known: Tokens, secret: string): Promise<Token | undefined> {
  const [session] = await db
    .select()
    .from(sessions)
    .where(and(eq(sessions.hash, sha256(secret)), sql`expires_at > now()`));
  const token = session && (await known.byName(session.merchant, session.token));
  return token && sha256(secret + token.hash) === session.proof ? token : undefined;
}

export async function endSession(db: Db, secret: string): Promise<void> {
  await db.transaction((tx) => tx.delete(sessions).where(eq(sessions.hash, sha256(secret))));
}
