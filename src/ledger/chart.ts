import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Merchant } from "../merchants/merchant.ts";
import { parameter } from "../platform/db/rows.ts";

const percentEncoded = (character: string): string =>
  Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");

/** The account that mirrors one account with a provider. */
export function cashAccount(source: string, accountId: string | null): string {
  return `assets:${source}:${accountId?.replace(/[^\p{L}\p{N}_.-]/gu, percentEncoded) ?? "main"}`;
}

/** The balance on the account's normal side. */
export function normalBalance(account: string, debits: bigint, credits: bigint): bigint {
  return /^(assets|expenses)/.test(account) ? debits - credits : credits - debits;
}

/** `a:b:c` gives `a` and `a:b`. */
export function ancestorsOf(account: string): string[] {
  const parts = account.split(":");
  return parts.slice(1).map((_, depth) => parts.slice(0, depth + 1).join(":"));
}

/** The account itself and all below it. A semicolon is the character after the colon. */
export function isWithin(column: SQLWrapper, account: string | undefined): SQL {
  if (account === undefined) return sql`true`;
  // One range, which an index reads in order.
  return sql`(${column} >= ${parameter(account)} and ${column} < ${parameter(`${account};`)}
    and (${column} = ${parameter(account)} or ${column} > ${parameter(`${account}:`)}))`;
}

export const isUnder = (account: string, root: string): boolean => account === root || account.startsWith(`${root}:`);

/** What is set for the account, or for the nearest one above it. */
export function nearestIn(account: string, byAccount: Record<string, string>): string | null {
  return [...ancestorsOf(account), account].map((name) => byAccount[name]).findLast(Boolean) ?? null;
}

/** It is one of the accounts that only a source's own events move. */
export const isSourceAccount = ({ sources }: Merchant, account: string): boolean =>
  account.startsWith("assets:") && sources.has(account.split(":")[1] ?? "");

export const SELLERS = ["liabilities:sellers", "liabilities:vendedores"];
