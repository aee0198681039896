import type { SQL } from "drizzle-orm";
import { markDisputes, mayBeOfDispute } from "../ledger/allocation/disputes.ts";
import { allocationsOf } from "../ledger/allocation/members.ts";
import { loadOrders, orderIdsOf, referencesOf, referencesOfPayment } from "../ledger/allocation/orders.ts";
import { reallocate, savingAllocations } from "../ledger/allocation/plan.ts";
import type { Progress } from "../ledger/allocation/progress.ts";
import { saveProgress } from "../ledger/allocation/progress.ts";
import {
  debitsRefunds,
  pairReportRows,
  paymentsRefundedElsewhere,
  throughClearing,
} from "../ledger/allocation/report-rows.ts";
import { otherAccountOf } from "../ledger/allocation/rules.ts";
import { bearsDisputes, isSharedOut, netOf, sharesBetween } from "../ledger/allocation/shares.ts";
import { sharesWithTaxes } from "../ledger/allocation/taxes.ts";
import { reportNearReferences, type Unmatched } from "../ledger/expected/near-references.ts";
import { type Share, signedAmountOf } from "../ledger/movements.ts";
import { familyKey, loadNumbered, loadParts, resourceKey } from "../ledger/resources/load.ts";
import type { NumberOf } from "../ledger/resources/save.ts";
import { type Resource, scopeOf } from "../lifecycle/resource.ts";
import { readTerms } from "../lifecycle/terms.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Decided } from "./decided.ts";
import { followPayouts, reportedPayments } from "./pairings.ts";
import { checkSettledSales, checkVoids } from "./settled-sales.ts";

/** A resource as a batch found it and as it leaves it. */
interface Changed {
  source: string;
  before: Resource | undefined;
  after: Resource;
  /** How many journals and reversals the batch posts for it. */
  entries: number;
  command?: Decided["command"];
}

const LABELS = [
  "external_id",
  "reference",
  "counterparty_name",
  "counterparty_document",
  "description",
  "account_id",
  "purpose",
] as const;

const isRelabelled = ({ before, after }: Changed): boolean =>
  before !== undefined && LABELS.some((name) => before[name] !== after[name]);

function changesIn(decisions: readonly Decided[]): Map<string, Changed> {
  const changed = new Map<string, Changed>();
  for (const { source, before, family, effects, command, subject } of decisions) {
    for (const [path, after] of family) {
      const key = `${source}/${path}`;
      const known = changed.get(key);
      if (known) known.after = after;
      else changed.set(key, { source, before: before.get(path), after, entries: 0 });
    }
    for (const effect of effects)
      if (effect.type === "post") (changed.get(resourceKey(source, effect.resource)) as Changed).entries++;
    const own = command?.account && subject && changed.get(resourceKey(source, subject));
    if (own) own.command = command;
  }
  return changed;
}

/** The accounts opposite cash, for a batch of decisions. */
export interface Accounts {
  /** For a new journal. Where that is only a first guess, `finish` mends it. */
  sharesOf(source: string, settled: Resource): Share[];
  /** The movement as its journal has it. */
  asPosted(settled: Resource): Resource;
  /** Go with the journals. */
  writes: SQL[];
  /** Once the journals are posted: posts whatever else follows from what the batch has learnt. */
  finish(): Promise<void>;
}

/** The orders of the movements that their references do not decide: of a payment that a person applied, or that a transfer refunds. */
async function ordersGiven(
  books: Books,
  numberOf: NumberOf,
  changed: ReadonlyMap<string, Changed>,
): Promise<Map<string, number>> {
  const { tx, merchant } = books;
  const posting = [...changed].filter(([, { entries }]) => entries);
  const parts = posting.flatMap(([key, { source, after }]) => {
    const payment = scopeOf(after) && familyKey({ source, resource: after });
    return payment && changed.get(payment)?.before ? { key, number: numberOf(payment) } : [];
  });
  const transfers = posting.flatMap(([key, { after, command }]) =>
    command?.refund_of && !scopeOf(after) ? { key, id: command.refund_of } : [],
  );
  const known = parts.length
    ? await allocationsOf(
        tx,
        parts.map(({ number }) => number),
      )
    : undefined;
  const refunded = await orderIdsOf(
    tx,
    merchant,
    transfers.map(({ id }) => id),
  );
  const given = new Map<string, number>();
  for (const { key, number } of parts)
    if (known?.get(number)?.is_applied) given.set(key, known.get(number)?.expected_payment ?? 0);
  for (const { key, id } of transfers) if (refunded.has(id)) given.set(key, refunded.get(id) ?? 0);
  return given;
}

/** Nearly every movement is new, and alone in its order. Those get their accounts at once, and nothing is read again. */
export async function chooseAccounts(
  books: Books,
  numberOf: NumberOf,
  decisions: readonly Decided[],
): Promise<Accounts> {
  const { tx, merchant } = books;
  const changed = changesIn(decisions);
  const paymentOf = ({ source, after }: Changed) =>
    scopeOf(after) ? changed.get(familyKey({ source, resource: after }))?.after : undefined;
  const posting = [...changed].filter(([, { entries, after }]) => entries && !after.legs);
  const references: string[] = [];
  const namedBy = (each: Changed) =>
    each.after.kind === "dispute" ? referencesOfPayment(paymentOf(each)) : referencesOf(each.after, paymentOf(each));
  for (const [, each] of posting) references.push(...namedBy(each));
  const given = await ordersGiven(books, numberOf, changed);
  const found = await loadOrders(tx, merchant, references, [...given.values()]);
  const orders = new Map(
    found.map((order) => [order.reference, { order, net: netOf(order, order), keys: [] as string[] }]),
  );
  const referenceById = new Map(given.size ? found.map(({ id, reference }) => [id, reference]) : []);
  const rows = [...changed.values()].flatMap(
    ({ after, entries }) => (entries && debitsRefunds(after) && after.parent_id) || [],
  );
  const refundedElsewhere = await paymentsRefundedElsewhere(books, rows);

  const shares = new Map<string, Share[]>();
  const unsure = new Set<string>();
  const unmatched: Unmatched[] = [];
  for (const [key, each] of posting) {
    const { source, before, after, entries, command } = each;
    const settled = after.is_posted ? after : { ...after, ...readTerms(after.settled_terms ?? "") };
    const amount = signedAmountOf(settled);
    const payment = paymentOf(each);
    const own = referenceById.get(given.get(key) ?? 0);
    const named = orders.size ? (own ? [own] : namedBy(each)).flatMap((text) => orders.get(text) ?? []) : [];
    const expected = named.find(
      ({ order }) =>
        order.currency === settled.currency &&
        after.kind !== "dispute_fee" &&
        (after.kind !== "dispute" || bearsDisputes(order)),
    );
    const circumstances = { source, payment, is_expected: expected !== undefined };
    const account = command?.account ?? otherAccountOf(settled, merchant.posting_rules, circumstances);
    shares.set(
      key,
      expected && isSharedOut(expected.order)
        ? sharesBetween(expected.order, expected.net, amount)
        : sharesWithTaxes(settled, account, command?.taxes, merchant.posting_rules, circumstances),
    );
    if (!named.length && !before?.times_posted && amount > 0n)
      unmatched.push({ source, resource: settled, references: referencesOf(after, payment) });
    if (expected) expected.net += amount;
    expected?.keys.push(key);
    if (
      own ||
      after.kind === "dispute" ||
      before?.times_posted ||
      entries > 1 ||
      command?.refund_of ||
      (named.length && !expected)
    )
      unsure.add(key);
  }

  const firsts: (Progress & { resource: number })[] = [];
  for (const { order, net, keys } of orders.values()) {
    const [key = ""] = keys;
    if (keys.length === 1 && !order.movements && net > 0n && !unsure.has(key))
      firsts.push({
        order,
        paid: net,
        refunded: 0n,
        disputed: 0n,
        movements: 1,
        net_by_day: null,
        resource: numberOf(key),
      });
    else for (const each of keys) unsure.add(each);
  }

  const relabelled = [...changed].filter(
    ([, each]) => isRelabelled(each) || (each.command && each.before?.times_posted),
  );
  for (const [key, { after }] of relabelled) if (after.times_posted) unsure.add(key);
  // Whatever its totals, since a refund that failed is in none of them, and has journals all the same.
  const payments = relabelled.flatMap(([, { after }]) => (after.kind === "payment" ? after.id : []));
  const commanded = [...changed].flatMap(([key, { command }]) =>
    command
      ? { resource: numberOf(key), account: command.account, refund_of: command.refund_of, taxes: command.taxes }
      : [],
  );

  return {
    sharesOf: (source, settled) => shares.get(resourceKey(source, settled)) ?? [],
    asPosted: (settled) =>
      settled.legs && refundedElsewhere.has(settled.parent_id ?? "") ? throughClearing(settled) : settled,
    writes: [
      ...savingAllocations(books, commanded),
      ...savingAllocations(
        books,
        firsts.map(({ resource, order }) => ({ resource, expected_payment: order.id })),
      ),
    ],
    async finish() {
      await saveProgress(books, firsts);
      const parts = await loadParts(tx, merchant, payments);
      const reported = await reportedPayments(books, decisions);
      const disputing = [...changed].flatMap(([key, { after }]) => (mayBeOfDispute(after) ? numberOf(key) : []));
      const numbers = [
        ...(await markDisputes(books, await loadNumbered(tx, disputing))),
        ...[...unsure].map(numberOf),
        ...parts.map(({ resource }) => resource.number),
        ...(await pairReportRows(books, reported)),
        ...(await followPayouts(books, decisions)),
      ];
      await reportNearReferences(books, unmatched);
      if (numbers.length) await reallocate(books, numbers);
      await checkSettledSales(books, reported);
      await checkVoids(books, [...changed.values()]);
    },
  };
}
