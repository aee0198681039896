import { type SQL, sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import { insertRows } from "../platform/db/rows.ts";
import { ancestorsOf } from "./chart.ts";
import { balances, parentBalances } from "./schema.ts";
/** A change to what is no journal: money that is expected, held for a command, or not yet released by its order. */
export interface PendingChange {
  account: string;
  currency: string;
  pending_in: bigint;
  pending_out: bigint;
  held: bigint;
  unreleased: bigint;
}

export const NO_CHANGE = { pending_in: 0n, pending_out: 0n, held: 0n, unreleased: 0n };

export const PENDING_SUMS = Object.keys(NO_CHANGE) as (keyof typeof NO_CHANGE)[];

function merged(changes: readonly PendingChange[]): PendingChange[] {
  const sums = new Map<string, PendingChange>();
  for (const change of changes) {
    const sum = sums.get(`${change.account} ${change.currency}`);
    if (!sum) sums.set(`${change.account} ${change.currency}`, { ...change });
    else for (const name of PENDING_SUMS) sum[name] += change[name];
  }
  return [...sums.values()];
}

/** The writes that add these to their accounts and to every account above. */
export function addingToBalances({ merchant }: Books, changes: readonly PendingChange[]): SQL[] {
  const above = changes.flatMap((change) => ancestorsOf(change.account).map((account) => ({ ...change, account })));
  const adding = (table: typeof balances | typeof parentBalances, rows: readonly PendingChange[]) =>
    rows.length
      ? [
          sql`${insertRows(table, merchant.id, merged(rows))} on conflict (merchant, account, currency) do update set ${sql.join(
            PENDING_SUMS.map((name) => sql`${sql.raw(name)} = ${table}.${sql.raw(name)} + excluded.${sql.raw(name)}`),
            sql`, `,
          )}`,
        ]
      : [];
  return [...adding(balances, changes), ...adding(parentBalances, above)];
}
