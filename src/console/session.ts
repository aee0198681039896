import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Tokens } from "../merchants/tokens/find.ts";
import { endSession, SESSION_LASTS_S, startSession, tokenOfSession } from "../merchants/tokens/sessions.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";

const COOKIE = "asiento_session";

export async function signIn(c: Context, db: Db, token: Token, path: string): Promise<void> {
  const secure =
    c.req.url.startsWith("https:") ||
    c.req.header("x-forwarded-proto") === "https" ||
    c.req.header("origin")?.startsWith("https:");
  setCookie(c, COOKIE, await startSession(db, token), {
    path,
    httpOnly: true,
    sameSite: "Lax",
    maxAge: SESSION_LASTS_S,
    secure,
  });
}

export async function signOut(c: Context, db: Db, path: string): Promise<void> {
  const secret = getCookie(c, COOKIE);
  if (secret) await endSession(db, secret);
  deleteCookie(c, COOKIE, { path });
}

export async function signedIn(c: Context, db: Db, tokens: Tokens): Promise<Token | undefined> {
  const secret = getCookie(c, COOKIE);
  return secret ? tokenOfSession(db, tokens, secret) : undefined;
}
