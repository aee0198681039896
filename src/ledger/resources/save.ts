import { getTableColumns, type SQL, sql } from "drizzle-orm";
import type { Family } from "../../lifecycle/decide.ts";
import { shownState } from "../../lifecycle/payment.ts";
import { flowOf, isPending, type Resource, scopeOf } from "../../lifecycle/resource.ts";
import { writeTerms } from "../../lifecycle/terms.ts";
import type { Books } from "../../merchants/books/write.ts";
import { insertRows, overwrite, parameter } from "../../platform/db/rows.ts";
import { cashAccount } from "../chart.ts";
import { addingToBalances, NO_CHANGE, type PendingChange } from "../pending.ts";
import { resources } from "./schema.ts";

/** One step of one family. */
export interface Transition {
  source: string;
  before: Family;
  family: Family;
}

/** A resource's number, by its `resourceKey`. */
export type NumberOf = (key: string) => number;

type Row = Omit<typeof resources.$inferSelect, "merchant">;

const IDENTITY = ["number", "merchant", "id", "source", "kind", "scope"];
const OVERWRITTEN = Object.keys(getTableColumns(resources)).filter((name) => !IDENTITY.includes(name));

function toRow(source: string, resource: Resource, number: number, rules_version: number | null): Row {
  const { state, seen_states, settled_terms } = resource;
  return {
    number,
    first_seq: resource.first_seq,
    event_seq: resource.event_seq,
    occurred_at: resource.occurred_at,
    amount: resource.amount,
    fee: resource.fee,
    times_posted: resource.times_posted,
    is_correction: resource.is_correction,
    is_posted: resource.is_posted,
    is_rejected: resource.is_rejected,
    is_pending: isPending(resource),
    id: resource.id,
    source,
    kind: resource.kind,
    scope: scopeOf(resource),
    parent_id: resource.parent_id,
    state,
    currency: resource.currency,
    account_id: resource.account_id,
    purpose: resource.purpose,
    external_id: resource.external_id,
    reference: resource.reference,
    counterparty_name: resource.counterparty_name,
    counterparty_document: resource.counterparty_document,
    seen_states: seen_states === state ? "" : seen_states,
    settled_terms: settled_terms === writeTerms(resource) ? "" : settled_terms,
    before_start: resource.before_start,
    totals: resource.totals,
    description: resource.description,
    repeats: resource.repeats,
    is_voided: resource.is_voided,
    rules_version,
  };
}

/** Numbers for resources that may be about to be saved. One that goes unused leaves a harmless gap. */
export async function newResourceNumbers({ tx }: Books, count: number): Promise<number[]> {
  if (!count) return [];
  const [row] = await tx.execute<{ numbers: number[] }>(
    sql`select json_agg(nextval('resources_number_seq')) as numbers from generate_series(1, ${parameter(count, "int")})`,
  );
  return row?.numbers ?? [];
}

/** What a resource adds to its account's pending amounts. */
function pendingOf(source: string, resource: Resource): PendingChange | undefined {
  const { amount, currency } = resource;
  if (amount === null || currency === null || !isPending(resource)) return undefined;
  const [pending_in, pending_out] = flowOf(resource) === "in" ? [amount, 0n] : [0n, amount];
  return { ...NO_CHANGE, account: cashAccount(source, resource.account_id), currency, pending_in, pending_out };
}

/** The writes that leave each resource as its last transition did, with the pending amounts. Notes the feed's entries. */
export function savingResources(books: Books, transitions: readonly Transition[], numberOf: NumberOf): SQL[] {
  // Apart, because a plain insert costs a third less than an upsert.
  const added = new Map<string, Row>();
  const changed = new Map<string, Row>();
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
      const held = before.get(path);
      const scope = scopeOf(resource);
      const state = shownState(resource);
      const previous = held ? shownState(held) : null;
      if (state !== previous)
        books.changes.push(["resource", source, resource.kind, resource.id, scope, state, previous]);
      if (resource === held) continue;
      const key = `${source}/${path}`;
      const earlier = added.get(key) ?? changed.get(key) ?? held;
      const rules_version = earlier?.times_posted ? (earlier.rules_version ?? null) : books.merchant.rules_version;
      (held && !added.has(key) ? changed : added).set(key, toRow(source, resource, numberOf(key), rules_version));
      count(held && pendingOf(source, held), -1n);
      count(pendingOf(source, resource), 1n);
    }
  }
  const insert = (rows: Map<string, Row>) => insertRows(resources, books.merchant.id, [...rows.values()]);
  return [
    added.size && insert(added),
    changed.size && sql`${insert(changed)} on conflict (number) do update set ${overwrite(OVERWRITTEN)}`,
    ...addingToBalances(books, [...pending.values()]),
  ].flatMap((write) => write || []);
}
