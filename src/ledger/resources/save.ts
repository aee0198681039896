import { getTableColumns, type SQL, sql } from "drizzle-orm";
import type { Family } from "../../lifecycle/decide.ts";
import { summaryOf } from "../../lifecycle/payment.ts";
import { flowOf, isPending, type Resource, scopeOf } from "../../lifecycle/resource.ts";
import type { Books } from "../../platform/books/write.ts";
import { insertRows, overwrite } from "../../platform/db/rows.ts";
import { cashAccount } from "../chart.ts";
import { addingPending, type PendingChange } from "../post.ts";
import { resources } from "./schema.ts";

/** One step of one family. */
export interface Transition {
  source: string;
  before: Family;
  family: Family;
}

type Row = Resource & { source: string; scope: string; is_pending: boolean };

const KEY = ["merchant", "id", "source", "kind", "scope"];
const OVERWRITTEN = Object.keys(getTableColumns(resources)).filter((name) => !KEY.includes(name));

/** What a resource adds to its account's pending amounts. */
function pendingOf(source: string, resource: Resource): PendingChange | undefined {
  const { amount, currency } = resource;
  if (amount === null || currency === null || !isPending(resource)) return undefined;
  const [pending_in, pending_out] = flowOf(resource) === "in" ? [amount, 0n] : [0n, amount];
  return { account: cashAccount(source, resource.account_id), currency, pending_in, pending_out };
}

const shownState = (resource: Resource): string =>
  resource.kind === "payment" ? summaryOf(resource).state : resource.state;

/** The writes that leave each resource as its last transition did, with the pending amounts. Notes the feed's entries. */
export function savingResources(books: Books, transitions: readonly Transition[]): SQL[] {
  // Apart, because a plain insert costs a third less than an upsert.
  const [added, changed] = [new Map<string, Row>(), new Map<string, Row>()];
  const pending = new Map<string, PendingChange>();
  const count = (change: PendingChange | undefined, sign: bigint) => {
    if (!change) return;
    const key = `${change.account} ${change.currency}`;
    const sum = pending.get(key) ?? { ...change, pending_in: 0n, pending_out: 0n };
    sum.pending_in += sign * change.pending_in;
    sum.pending_out += sign * change.pending_out;
    pending.set(key, sum);
  };

  for (const { source, before, family } of transitions) {
    for (const [path, resource] of family) {
      const [held, scope] = [before.get(path), scopeOf(resource)];
      const [state, previous] = [shownState(resource), held ? shownState(held) : null];
      if (state !== previous)
        books.changes.push(["resource", source, resource.kind, resource.id, scope, state, previous]);
      if (resource === held) continue;
      const key = `${source}/${path}`;
      (held && !added.has(key) ? changed : added).set(key, {
        source,
        scope,
        is_pending: isPending(resource),
        ...resource,
      });
      count(held && pendingOf(source, held), -1n);
      count(pendingOf(source, resource), 1n);
    }
  }
  const insert = (rows: Map<string, Row>) => insertRows(resources, books.merchant.id, [...rows.values()]);
  return [
    added.size && insert(added),
    changed.size &&
      sql`${insert(changed)} on conflict (${sql.raw(KEY.join(", "))}) do update set ${overwrite(OVERWRITTEN)}`,
    pending.size && addingPending(books, [...pending.values()]),
  ].flatMap((write) => write || []);
}
