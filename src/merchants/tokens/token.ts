import { Refusal } from "../../platform/values/refusal.ts";
import type { Merchant } from "../merchant.ts";
import { say } from "../messages.ts";

export const SCOPES = ["read", "operate", "pay", "post", "approve", "admin"] as const;

export type Scope = (typeof SCOPES)[number];

/** A scope, or any one of several. */
export type Needed = Scope | readonly Scope[];

export interface Token {
  name: string;
  /** Of its secret. */
  hash: string;
  merchant: Merchant;
  /** Its own name, and those of the tokens that made it and could pay or approve. */
  stands_for: readonly string[];
  scopes: readonly Scope[];
  /** Whether it sees names, documents, typed texts and raw bodies. */
  personal_data: boolean;
}

/** `operate` allows all that `post` does. No other scope implies another. */
export const hasScope = ({ scopes }: Token, needed: Needed): boolean =>
  [needed].flat().some((scope) => scopes.includes(scope) || (scope === "post" && scopes.includes("operate")));

export function requireScope(token: Token, scope: Needed): void {
  if (!hasScope(token, scope))
    throw new Refusal(
      403,
      "scope_missing",
      say.scope_missing({ scope: [scope].flat().join(" / "), token: token.name }),
    );
}
