import { type SQL, sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import { insertRows } from "../platform/db/rows.ts";
import { ancestorsOf } from "./chart.ts";
import { balances, parentBalances } from "./schema.ts";
/** A change to what is no journal: money that is expected, or held for a command. */
export interface PendingChange {
  account: string;
  currency: string;
  pending_in: bigint;
  pending_out: bigint;
  held: bigint;
}

const SUMS = ["pending_in", "pending_out", "held"] as const;

function merged(changes: readonly PendingChange[]): PendingChange[] {
  const sums = new Map<string, PendingChange>();
  for (const change of changes) {
    const sum = sums.get(`${change.account} ${change.currency}`);
    if (!sum) sums.set(`${change.account} ${change.currency}`, { ...change });
    else for (const name of SUMS) sum[name] += change[name];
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
            SUMS.map((name) => sql`${sql.raw(name)} = ${table}.${sql.raw(name)} + excluded.${sql.raw(name)}`),
            sql`, `,
          )}`,
        ]
      : [];
  return [...adding(balances, changes), ...adding(parentBalances, above)];
}
