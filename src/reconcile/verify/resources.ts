import type { SQL } from "drizzle-orm";
import { and, asc, eq, gt, sql } from "drizzle-orm";
import { accountAskedBy, findCommands } from "../../commands/link.ts";
import { throughClearing } from "../../ledger/allocation/report-rows.ts";
import { cashAccount } from "../../ledger/chart.ts";
import { FEES, postingsOf } from "../../ledger/movements.ts";
import { familyKey, type Located, loadHeads, loadParts, resourceKey, type Saved } from "../../ledger/resources/load.ts";
import { resources } from "../../ledger/resources/schema.ts";
import { RECLASSIFIED, withAccounts } from "../../ledger/schema.ts";
import { mayBeRelease, refundable, totalsOf } from "../../lifecycle/payment.ts";
import { flowOf, isSettled, isWaiting, type Resource } from "../../lifecycle/resource.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inIndexOrder, inSnapshot } from "../../platform/db/snapshot.ts";
import { formatMoney } from "../../platform/values/currency.ts";
import { groupBy } from "../../platform/values/list.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { verifyAllocation } from "./allocation.ts";
import { deriveResources } from "./derive.ts";
import type { Findings } from "./findings.ts";
import { allOf } from "./findings.ts";
import { say } from "./messages.ts";
import type { Marks, Scope } from "./scope.ts";

const PAGE = 500;

/** A resource's postings, net of their reversals. */
type Booked = {
  resource: number;
  account: string;
  currency: string;
  side: "debit" | "credit";
  net: string;
};

async function readBooked(tx: Db, merchant: Merchant, numbers: number[]): Promise<Map<number, Booked[]>> {
  const rows = await tx.execute<Booked>(sql`
    select resource::float8, account, currency, case when is_debit = (j.sign = 1) then 'debit' else 'credit' end as side, sum(amount * j.sign) as net
    from (
      select resource, number, case when reverses is null then 1 else -1 end as sign from journal_rows where resource = any(${arrayOf(numbers, "bigint")}) and ordinal < ${RECLASSIFIED} offset 0
    ) j, lateral (select * from ${withAccounts} where merchant = ${merchant.id} and journal_number = j.number offset 0) posted
    group by 1, 2, 3, 4 having sum(amount * j.sign) <> 0`);
  return groupBy(rows, ({ resource }) => resource);
}

/** What people decided on these resources, by the exception's kind and the resource's key. Undecided is "open". */
async function readDecisions(tx: Db, merchant: Merchant, keys: string[]): Promise<Map<string, string>> {
  const rows = await tx.execute<{ kind: string; subject: string; action: string }>(sql`
    select kind, subject, coalesce(action, 'open') as action from exceptions
    where merchant = ${merchant.id} and subject = any(${arrayOf(keys, "text")}) and kind in ('refund_waiting', 'same_money')`);
  return new Map(rows.map(({ kind, subject, action }) => [`${kind} ${subject}`, action]));
}

/** Where no event names the account that a resource was posted to, its command must. */
async function addAskedAccounts(
  tx: Db,
  merchant: Merchant,
  stored: Located<Resource>[],
  derived: Map<string, Resource>,
): Promise<void> {
  const unnamed = stored.flatMap(({ source, resource: held }) => {
    const resource = derived.get(resourceKey(source, held));
    return resource && held.account_id && !resource.account_id ? [{ source, resource }] : [];
  });
  const commandOf = await findCommands(tx, merchant, unnamed);
  for (const each of unnamed) {
    const command = commandOf(each);
    if (command) each.resource.account_id = accountAskedBy(command);
  }
}

/** The provider's ledger gave the whole journal. */
function hasItsLegs(source: string, resource: Resource, booked: readonly Booked[]): boolean {
  const nets = new Map<string, bigint>();
  const add = (name: string, amount: bigint) => nets.set(name, (nets.get(name) ?? 0n) + amount);
  for (const { account, currency, direction, amount } of resource.is_posted ? postingsOf(source, resource, []) : [])
    add(`${account} ${currency} ${direction}`, amount);
  for (const { account, currency, side, net } of booked) add(`${account} ${currency} ${side}`, -BigInt(net));
  return [...nets.values()].every((net) => !net);
}

/** Cash and the fee. The other accounts are for `verifyAllocation`. */
function checkCash(source: string, resource: Resource, booked: Booked[], findings: Findings): void {
  const { amount, fee, currency } = resource;
  const cash = cashAccount(source, resource.account_id);
  const side = flowOf(resource) === "in" ? "debit" : "credit";
  const sum = (rows: Booked[]) => rows.reduce((total, { net }) => total + BigInt(net), 0n);
  const own = booked.filter((row) => row.currency === currency);
  const moved = sum(own.filter((row) => row.account === cash && row.side === side));
  const fees = side === "debit" ? sum(own.filter((row) => row.account === FEES && row.side === side)) : 0n;
  const owed = resource.is_posted ? (amount ?? 0n) : 0n;
  const expected = resource.is_posted ? owed - fee : 0n;
  const hasItsCash =
    moved === expected &&
    fees === owed - expected &&
    (resource.is_posted ? own.length === booked.length : !booked.length);
  if (
    resource.legs ? [resource, throughClearing(resource)].some((each) => hasItsLegs(source, each, booked)) : hasItsCash
  )
    return;
  const postings = booked.map((row) =>
    say.posting_found({ side: row.side, account: row.account, amount: moneyOf(row.net, row.currency) }),
  );
  const found = postings.length ? postings : say.nothing_found();
  findings.add(
    "cash",
    resourceKey(source, resource),
    say.cash_differs({ side, account: cash, amount: moneyOf(expected, currency ?? "XXX"), found }),
  );
}

/** Which of a payment's refunds are posted can depend on their order. Whatever it was, these two rules hold. */
function checkRefunds(
  source: string,
  family: Resource[],
  isForced: (refund: Resource) => boolean,
  findings: Findings,
): void {
  const unaided = family.filter((part) => part.kind === "capture" || (part.is_posted && !isForced(part)));
  const totals = totalsOf(family);
  const unaidedTotals = totalsOf(unaided);
  const payment = family.find(({ kind }) => kind === "payment");
  for (const refund of family.filter(({ kind }) => kind === "refund")) {
    const isCovered = (refund.amount ?? 0n) <= refundable(totals, refund.currency);
    if (isWaiting(refund) && isCovered && !mayBeRelease(refund, payment && { ...payment, totals })) {
      findings.add("refund", resourceKey(source, refund), say.refund_held_back());
    } else if (refund.is_posted && !isForced(refund) && refundable(unaidedTotals, refund.currency) < 0n) {
      findings.add("refund", resourceKey(source, refund), say.refund_uncovered());
    }
  }
}

function checkTotals(source: string, stored: Resource[], findings: Findings): void {
  const payment = stored.find(({ kind }) => kind === "payment");
  const sums = (totals: Resource["totals"]) =>
    (totals ?? [])
      .flatMap(({ currency, captured, refunded }) =>
        captured + refunded === "00" ? [] : `${formatMoney(captured, currency)} - ${formatMoney(refunded, currency)}`,
      )
      .sort()
      .join(", ");
  const parts = sums(totalsOf(stored));
  if (payment?.totals && sums(payment.totals) !== parts)
    findings.add("state", resourceKey(source, payment), say.totals_differ({ stored: sums(payment.totals), parts }));
}

async function verifyPage(
  tx: Db,
  merchant: Merchant,
  ids: string[],
  findings: Findings,
  large_orders: Set<number>,
): Promise<void> {
  const found = [...(await loadHeads(tx, merchant, ids)), ...(await loadParts(tx, merchant, ids))];
  const families = new Map(found.map((each) => [familyKey(each), { source: each.source, stored: [] as Saved[] }]));
  for (const each of found) families.get(familyKey(each))?.stored.push(each.resource);
  const keys = found.map(({ source, resource }) => resourceKey(source, resource));
  const numbers = found.map(({ resource }) => resource.number);
  const derived = await deriveResources(tx, merchant, numbers, findings);
  await addAskedAccounts(tx, merchant, found, derived);
  const booked = await readBooked(tx, merchant, numbers);
  const decisions = await readDecisions(tx, merchant, keys);
  await verifyAllocation(tx, merchant, numbers, findings, large_orders);
  const describe = (resource: Resource) =>
    `${resource.is_voided ? "voided" : resource.state}${isSettled(resource) ? ` ${formatMoney(resource.amount ?? 0n, resource.currency ?? "")}` : ""}`;

  for (const { source, stored } of families.values()) {
    const family = stored.flatMap((held) => {
      findings.checked.resources++;
      const key = resourceKey(source, held);
      const resource = derived.get(key);
      if (held.is_voided && !resource) {
        checkCash(source, { ...held, is_posted: false }, booked.get(held.number) ?? [], findings);
        return [];
      }
      if (!resource || describe(resource) !== describe(held)) {
        findings.add(
          "state",
          key,
          resource
            ? say.state_differs({ stored: describe(held), derived: describe(resource) })
            : say.resource_without_event({ stored: describe(held) }),
        );
      }
      if (!resource) return [];
      resource.is_rejected = decisions.get(`refund_waiting ${key}`) === "reject";
      // Only an exception can leave a movement out, and only until a person calls it other money.
      resource.repeats = (decisions.get(`same_money ${key}`) ?? "post") === "post" ? null : held.repeats;
      if (resource.is_rejected !== held.is_rejected) findings.add("refund", key, say.rejection_differs());
      resource.is_posted = isWaiting(resource) && (resource.kind !== "refund" || held.is_posted);
      if (resource.is_posted !== held.is_posted) findings.add("state", key, say.posted_mark_differs());
      checkCash(source, resource, booked.get(held.number) ?? [], findings);
      return [resource];
    });
    checkRefunds(
      source,
      family,
      (refund) => decisions.get(`refund_waiting ${resourceKey(source, refund)}`) === "post",
      findings,
    );
    checkTotals(source, stored, findings);
  }
}

async function* everyHead(db: Db, merchant: Merchant): AsyncGenerator<string[]> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const isNext: SQL | undefined = and(
      eq(resources.merchant, merchant.id),
      gt(resources.id, after),
      eq(resources.scope, ""),
    );
    const heads = await inIndexOrder(db, (tx) =>
      tx
        .selectDistinct({ id: resources.id })
        .from(resources)
        .where(isNext)
        .orderBy(asc(resources.id))
        .limit(10 * PAGE),
    );
    yield* inSlices(
      heads.map(({ id }) => id),
      PAGE,
    );
    after = heads.at(-1)?.id;
  }
}

/** Those that have had an event or a journal since the marks. */
async function* changedHeads(db: Db, merchant: Merchant, marks: Marks): AsyncGenerator<string[]> {
  const seen = new Set<string>();
  for (const [table, place, mark] of [
    [sql`event_outcomes`, sql`event_seq`, marks.event],
    [sql`journal_rows`, sql`number`, marks.journal],
  ] as const) {
    for (let after: number | undefined = mark; after !== undefined; ) {
      const query: SQL = sql`
        select ${place}::float8 as place, (select coalesce(nullif(scope, ''), id) from resources r where r.number = t.resource) as id
        from ${table} t where merchant = ${merchant.id} and ${place} > ${after} order by ${place} limit ${10 * PAGE}`;
      const rows = await inIndexOrder(db, (tx) => tx.execute<{ place: number; id: string | null }>(query));
      yield* inSlices(
        rows.flatMap(({ id }) => (id && !seen.has(id) && seen.add(id) ? id : [])),
        PAGE,
      );
      after = rows.at(-1)?.place;
    }
  }
}

/** Each page is read in one snapshot with its events and journals, so what arrives meanwhile raises no alarm. */
export async function verifyResources(
  db: Db,
  { merchant, report }: Job,
  findings: Findings,
  scope: Scope,
): Promise<void> {
  const large_orders = new Set<number>();
  const pages = scope.closing ? changedHeads(db, merchant, scope.after) : everyHead(db, merchant);
  async function verifyPages(): Promise<void> {
    for await (const ids of pages) {
      report(`resources: ${findings.checked.resources}`);
      await inSnapshot(db, (tx) => verifyPage(tx, merchant, ids, findings, large_orders));
    }
  }
  // While one page waits for the database, the other is decoded.
  await allOf([verifyPages(), verifyPages()]);
}
