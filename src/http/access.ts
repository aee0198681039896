import type { Scope, Token } from "../config/config.ts";
import { sha256 } from "../values/json.ts";
import { Refusal } from "../values/refusal.ts";

/** Looks tokens up by their hash, so that the time it takes says nothing about a secret. */
export function tokenFinder(tokens: readonly Token[]): (secret: string | undefined) => Token | undefined {
  const byHash = new Map(tokens.map((token) => [sha256(token.secret), token]));
  return (secret) => (secret ? byHash.get(sha256(secret)) : undefined);
}

export function requireScope(token: Token, scope: Scope): void {
  if (!token.scopes.includes(scope))
    throw new Refusal(
      403,
      "scope_missing",
      `This needs the scope ${scope}, which the token ${token.name} does not have.`,
    );
}
