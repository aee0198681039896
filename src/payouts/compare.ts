// A new batch's rows against what earlier batches have paid. All of it is pure.
import { groupBy } from "../platform/values/list.ts";

/** Two payments are to one person if they have the same document, or go to the same place. */
export interface Payment {
  amount: bigint;
  document: string | undefined;
  destination: string | undefined;
}

export interface EarlierPayment extends Payment {
  /** Its batch's place among the merchant's. A later batch has a greater one. */
  batch: number;
}

const identitiesOf = ({ document, destination }: Payment): string[] => [
  ...(document ? [`document ${document}`] : []),
  ...(destination ? [`destination ${destination}`] : []),
];

/** Gives a function that takes an earlier payment with one of a payment's keys, each only once. */
function taker<T extends Payment>(
  earlier: readonly T[],
  keysOf: (payment: Payment) => string[],
): (payment: Payment) => T | undefined {
  const lists = new Map<string, T[]>();
  for (const each of earlier) for (const key of keysOf(each)) lists.get(key)?.push(each) ?? lists.set(key, [each]);
  const taken = new Set<T>();
  return (payment) => {
    for (const list of keysOf(payment).map((key) => lists.get(key) ?? []))
      for (let each = list.pop(); each; each = list.pop()) {
        if (taken.has(each)) continue;
        taken.add(each);
        return each;
      }
    return undefined;
  };
}

/** For each row, the earlier payment of its person and amount, if there is one. */
export const twinsOf = <T extends Payment>(rows: readonly Payment[], earlier: readonly T[]): (T | undefined)[] =>
  rows.map(taker(earlier, (payment) => identitiesOf(payment).map((identity) => `${identity} ${payment.amount}`)));

/**
 * The batches that the rows mostly repeat, latest first: all that share a person and an amount with them, if half of the rows
 * are such repeats, and otherwise each of which half is repeated. `sizes` counts each batch's live payments. A batch that is
 * `named` excuses its own rows, against itself and the batches before it.
 */
export function repeatedBatches(
  rows: readonly Payment[],
  earlier: readonly EarlierPayment[],
  sizes: ReadonlyMap<number, number>,
  named: ReadonlySet<number>,
): number[] {
  const byBatch = groupBy(earlier, ({ batch }) => batch);
  const counts = new Map<number, number>();
  let open = rows;
  for (const [batch, payments] of [...byBatch].sort(([a], [b]) => b - a)) {
    const twins = twinsOf(open, payments);
    const count = twins.filter(Boolean).length;
    if (count && !named.has(batch)) counts.set(batch, count);
    // Each row is compared only with the latest earlier payment of its person and amount.
    open = open.filter((_, index) => !twins[index]);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return [...counts].flatMap(([batch, count]) =>
    2 * total >= rows.length || 2 * count >= (sizes.get(batch) ?? 0) ? batch : [],
  );
}

/** What a row has had already, and one of the payments that make that up. */
export interface Comparison<T> {
  paid: bigint;
  earlier: T | undefined;
}

/**
 * Shares out the earlier payments among their people's rows. A row takes the payment of its very amount. A person's other
 * payments fill their other rows in order, and their last row has whatever is beyond that.
 */
export function compareRows<T extends Payment>(rows: readonly Payment[], earlier: readonly T[]): Comparison<T>[] {
  const twins = twinsOf(rows, earlier);
  const exact = new Set(twins);
  const take = taker(
    earlier.filter((each) => !exact.has(each)),
    identitiesOf,
  );
  const compared = rows.map((row, index) => ({ row, paid: twins[index]?.amount ?? 0n, earlier: twins[index] }));
  const people = groupBy(compared, ({ row }) => identitiesOf(row)[0]);
  people.delete(undefined);
  for (const own of people.values()) {
    const others: T[] = [];
    for (const { row } of own) for (let each = take(row); each; each = take(row)) others.push(each);
    let left = others.reduce((sum, { amount }) => sum + amount, 0n);
    for (const each of own) {
      const room = each.row.amount - each.paid;
      const share = each === own.at(-1) || left < room ? left : room;
      each.paid += share;
      left -= share;
      if (share) each.earlier ??= others[0];
    }
  }
  return compared.map(({ paid, earlier }) => ({ paid, earlier }));
}
