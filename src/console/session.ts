import type { Context } from "hono";
import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import type { Token } from "../config/config.ts";

const COOKIE = "asiento_session";
const LASTS_S = 12 * 3600;

/** The cookie holds its own expiry, signed with the token. So it is no use on the API, and dies with the token. */
export function signIn(c: Context, token: Token, path: string): Promise<void> {
  const secure =
    c.req.url.startsWith("https:") ||
    c.req.header("x-forwarded-proto") === "https" ||
    c.req.header("origin")?.startsWith("https:");
  return setSignedCookie(c, COOKIE, String(Date.now() + LASTS_S * 1000), token.secret, {
    path,
    httpOnly: true,
    sameSite: "Lax",
    maxAge: LASTS_S,
    secure,
  });
}

export function signOut(c: Context, path: string): void {
  deleteCookie(c, COOKIE, { path });
}

export async function signedIn(c: Context, tokens: readonly Token[]): Promise<Token | undefined> {
  for (const token of tokens) if (Number(await getSignedCookie(c, token.secret, COOKIE)) > Date.now()) return token;
  return undefined;
}
