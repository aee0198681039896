import { createHmac, randomBytes } from "node:crypto";
import { and, asc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { dayOrInstantInput, endOf } from "../../platform/values/calendar.ts";
import { canonicalJson, sha256 } from "../../platform/values/json.ts";
import { listInput } from "../../platform/values/list.ts";
import { coded } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Merchant } from "../merchant.ts";
import type { Caller } from "../requests/audit.ts";
import { writeOnce } from "../requests/write-once.ts";
import { TOKEN_PREFIX, type Tokens } from "./find.ts";
import { say } from "./messages.ts";
import { sessions, tokens } from "./schema.ts";
import { hasScope, SCOPES, type Token } from "./token.ts";

export const tokenInput = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9.@_-]{0,63}$/, coded(say.token_name_invalid()))
    .describe("What the audit shows."),
  scopes: listInput(z.array(z.enum(SCOPES)).min(1, coded(say.token_needs_scope())), 20),
  personal_data: z.boolean().optional().describe("Whether it sees names and documents. By default, as its maker does."),
  expires_at: dayOrInstantInput.optional().describe("A date includes that whole day."),
});

const time = z.string().nullable();
export const tokenView = z
  .object({
    name: z.string(),
    state: z.enum(["active", "expired", "revoked", "configured"]),
    scopes: z.array(z.enum(SCOPES)),
    personal_data: z.boolean(),
    stands_for: z
      .array(z.string())
      .describe("Two tokens that share one of these names are not two people to an approval."),
    created_by: z.string().nullable(),
    created_at: time,
    expires_at: time,
    last_used_at: time.describe("To the minute. It is not kept for a configured token."),
  })
  .meta({ id: "Token" });
export type TokenView = z.infer<typeof tokenView>;

export const newTokenView = tokenView.extend({
  secret: z.string().describe("It is shown only this once, and to a repeat under the same idempotency key."),
});
export type NewToken = z.infer<typeof newTokenView>;

function toView(row: typeof tokens.$inferSelect): TokenView {
  const hasExpired = row.expires_at !== null && Date.parse(row.expires_at) <= Date.now();
  return tokenView.parse({ ...row, state: row.revoked_at ? "revoked" : hasExpired ? "expired" : "active" });
}

const configuredFor = ({ configured }: Tokens, merchant: Merchant): Token[] =>
  configured.filter((token) => token.merchant === merchant);

export async function listTokens(
  db: Db,
  known: Tokens,
  merchant: Merchant,
  { cursor, limit }: PageInput,
): Promise<Page<TokenView>> {
  const rows = await db
    .select()
    .from(tokens)
    .where(eq(tokens.merchant, merchant.id))
    .orderBy(asc(tokens.created_at), asc(tokens.name));
  const unknown = { created_by: null, created_at: null, expires_at: null, last_used_at: null };
  const configured = configuredFor(known, merchant).map((token) =>
    tokenView.parse({ ...token, ...unknown, state: "configured" }),
  );
  const first = readCursor(cursor, z.int().min(0)) ?? 0;
  return toPage([...configured, ...rows.map(toView)].slice(first), limit, () => first + limit);
}

/** Whoever makes a token may keep its secret. So it stands for each of its makers that could pay or approve. */
function standsFor(name: string, maker: Token): string[] {
  const takesPart = hasScope(maker, "pay") || hasScope(maker, "approve");
  return [name, ...maker.stands_for.filter((each) => takesPart || each !== maker.name)];
}

/**
 * No secret is stored, not even in the answer that an idempotency key keeps. It follows from the maker's own secret and a
 * salt, which that answer does keep, so a repeat of the request gives it again to its maker and to nobody else.
 */
export async function createToken(
  db: Db,
  known: Tokens,
  maker: Token,
  caller: Caller,
  input: z.infer<typeof tokenInput>,
  makers_secret: string,
): Promise<NewToken> {
  const { merchant } = maker;
  const { name, personal_data = maker.personal_data } = input;
  const scopes = SCOPES.filter((scope) => input.scopes.includes(scope));
  const expires_at = input.expires_at ? endOf(input.expires_at, merchant.time_zone) : null;
  if (expires_at && Date.parse(expires_at) <= Date.now())
    throw Refusal.field(422, "invalid_field", "expires_at", say.token_expires_early());
  if (personal_data && !maker.personal_data)
    throw Refusal.field(403, "personal_data_hidden", "personal_data", say.token_sees_more());
  const taken = Refusal.field(409, "name_in_use", "name", say.token_name_taken({ name }));
  if (configuredFor(known, merchant).some((token) => token.name === name)) throw taken;

  const secretOf = (salt: string) =>
    TOKEN_PREFIX + createHmac("sha256", makers_secret).update(salt).digest("hex").slice(0, 48);
  const values = { name, scopes, personal_data, expires_at, stands_for: standsFor(name, maker) };
  const { salt, ...view } = await writeOnce(
    db,
    // The same key from another token counts as a different request.
    { ...caller, content: canonicalJson([caller.content ?? null, maker.hash]) },
    { action: "token.create", subject: name, detail: scopes.join(", ") },
    async ({ tx }) => {
      const salt = randomBytes(24).toString("hex");
      const [row] = await tx
        .insert(tokens)
        .values({ ...values, hash: sha256(secretOf(salt)), merchant: merchant.id, created_by: maker.name })
        .onConflictDoNothing()
        .returning();
      if (!row) throw taken;
      return { ...toView(row), salt };
    },
  );
  return { ...view, secret: secretOf(salt) };
}

export function revokeToken(db: Db, known: Tokens, caller: Caller, name: string): Promise<TokenView> {
  return writeOnce(db, caller, { action: "token.revoke", subject: name }, async ({ tx, merchant }) => {
    if (configuredFor(known, merchant).some((token) => token.name === name))
      throw new Refusal(409, "token_configured", say.token_configured({ name }));
    const [row] = await tx
      .update(tokens)
      .set({ revoked_at: sql`coalesce(revoked_at, now())` })
      .where(and(eq(tokens.merchant, merchant.id), eq(tokens.name, name)))
      .returning();
    if (!row) throw new Refusal(404, "not_found", say.token_not_found({ name }));
    await tx.delete(sessions).where(and(eq(sessions.merchant, merchant.id), eq(sessions.token, name)));
    return toView(row);
  });
}
