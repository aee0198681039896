// Which movements a batch of decisions may have paired or parted.

import { sql } from "drizzle-orm";
import { isReportRow } from "../ledger/allocation/members.ts";
import { pairDeposits } from "../ledger/allocation/payouts-in-transit.ts";
import { cashAccount } from "../ledger/chart.ts";
import type { Resource } from "../lifecycle/resource.ts";
import { readTerms } from "../lifecycle/terms.ts";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, parameter } from "../platform/db/rows.ts";
import type { Instant } from "../platform/values/instant.ts";
import { BALANCE, IN_TRANSIT } from "../providers/settlement.ts";
import type { Decided } from "./decided.ts";

/** A stored row of a gateway's ledger does not keep its legs, and so may be one. */
const mayBePayout = (resource: Resource): boolean =>
  resource.lifecycle.account === IN_TRANSIT ||
  (resource.legs?.some((leg) => "account" in leg && leg.account === IN_TRANSIT) ?? isReportRow(resource));

/** Pairs the deposits that these decisions bear on with their payouts, and gives those whose payout has changed. */
export function followPayouts(books: Books, decisions: readonly Decided[]): Promise<number[]> | number[] {
  const amounts: bigint[] = [];
  const times: Instant[] = [];
  for (const { effects } of decisions)
    for (const effect of effects) {
      if (effect.type !== "post" || (effect.resource.kind !== "deposit" && !mayBePayout(effect.resource))) continue;
      amounts.push(readTerms(effect.resource.settled_terms ?? "").amount ?? 0n);
      times.push(effect.at);
    }
  times.sort();
  const [from, to] = [times[0], times.at(-1)];
  return from && to ? pairDeposits(books, amounts, { from, to }) : [];
}

/** The sources that a report's rows have been posted for. */
async function reportedSources({ tx, merchant }: Books): Promise<Set<string>> {
  const names = new Map([...merchant.sources.keys()].map((source) => [cashAccount(source, BALANCE), source]));
  const rows = await tx.execute<{ account: string }>(
    sql`select account from balances where merchant = ${parameter(merchant.id)} and account = any(${arrayOf([...names.keys()], "text")})`,
  );
  return new Set(rows.flatMap(({ account }) => names.get(account) ?? []));
}

function paymentIdOf(resource: Resource): string | null {
  if (resource.kind === "payment") return resource.id;
  return isReportRow(resource) ? resource.parent_id : null;
}

/** The payments that these decisions changed, or posted a report's row for. Left out where no report can be about them. */
export async function reportedPayments(books: Books, decisions: readonly Decided[]): Promise<string[]> {
  const ids: [source: string, id: string][] = [];
  for (const { source, family } of decisions)
    for (const resource of family.values()) {
      const id = paymentIdOf(resource);
      if (id !== null) ids.push([source, id]);
    }
  const reported = ids.length ? await reportedSources(books) : new Set();
  return [...new Set(ids.flatMap(([source, id]) => (reported.has(source) ? id : [])))];
}
