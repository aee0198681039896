import { type SQL, sql } from "drizzle-orm";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { flowOf, referenceOf } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { insertRows, overwrite, writeTogether } from "../../platform/db/rows.ts";
import { dayOf, startOf } from "../../platform/values/calendar.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { openDayOf } from "../closing.ts";
import { Funds } from "../floors.ts";
import { say } from "../messages.ts";
import { type Posting, postingOf, signedAmountOf, UNAPPLIED } from "../movements.ts";
import { type Draft, postJournals } from "../post.ts";
import { resourceKey } from "../resources/load.ts";
import { RECLASSIFIED } from "../schema.ts";
import { type Booked, loadBooked } from "./booked.ts";
import { hasDefaults } from "./default-rules.ts";
import { isDispute, isReportRow, loadMembers, type Member } from "./members.ts";
import type { Progress } from "./progress.ts";
import { progressOf, saveProgress } from "./progress.ts";
import { BEFORE_VERSIONS, loadRules } from "./rule-sets.ts";
import { otherAccountOf } from "./rules.ts";
import { type Allocation, allocations, type ExpectedPayment } from "./schema.ts";
import { type Days, shareOut, withLines } from "./share-out.ts";
import { bearsDisputes, isSharedOut } from "./shares.ts";
import type { Taxes } from "./taxes.ts";
import { sharesWithTaxes } from "./taxes.ts";
import { type Difference, differenceOf, type Movement, plainLines } from "./wanted.ts";

/** How the books differ from what is known of some movements. */
export interface Plan {
  /** `journals` is how many each has, before its differences are posted. */
  movements: (Member & { journals: number; reclassifications: number; differences: Difference[] })[];
  orders: Progress[];
}

interface Options {
  /** The movements that are asked for are taken to be under this version of the rules. */
  version?: number | null;
  /** Orders that they have just left. */
  orders?: readonly number[];
  /** Where a request asks for the change: its field, at which an overdraft is refused. */
  asked_by?: string;
  /** Whether to read all of an order's movements, and not trust what is stored of it. */
  needsAll?: (order: ExpectedPayment) => boolean;
  /** Days that were closed and then reopened count as one, as they did while they were closed. */
  countsReopened?: boolean;
}

/** Finding a day in a zone is slow, and a journal's lines all have one moment. */
function remembering<T>(find: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => (known.has(text) ? known : known.set(text, find(text))).get(text) as T;
}

/** Reads only. */
export async function planAllocation(
  db: Db,
  merchant: Merchant,
  numbers: readonly number[],
  { version, orders: left = [], needsAll = () => false, countsReopened = false }: Options = {},
): Promise<Plan> {
  const loaded = await loadMembers(db, merchant, numbers, left, needsAll);
  const asked = new Set(numbers);
  const versionOf = ({ resource }: Member) =>
    version !== undefined && asked.has(resource.number) ? version : (resource.rules_version ?? null);
  const rulesOf = await loadRules(db, merchant, loaded.members.map(versionOf));
  const members = loaded.members.filter((member) =>
    isReportRow(member.resource)
      ? hasDefaults(rulesOf(versionOf(member)))
      : versionOf(member) !== BEFORE_VERSIONS ||
        member.order ||
        member.allocation?.expected_payment ||
        member.allocation?.moved_to,
  );
  if (!members.length) return { movements: [], orders: [] };
  const booked = await loadBooked(db, merchant, new Map(members.map(({ resource }) => [resource.number, resource])));
  const bookedOf = ({ resource }: Member) => booked.get(resource.number) as Booked;

  function toMovement(member: Member): Movement {
    const { source, resource, seen_as, payment, allocation, order } = member;
    const { entries, account: booked_to } = bookedOf(member);
    const circumstances = {
      source,
      payment,
      booked_to,
      is_expected: order !== undefined,
      brings_payout: Boolean(allocation?.payout),
    };
    const isPinned = versionOf(member) === BEFORE_VERSIONS && order && !member.applied_to && booked_to !== UNAPPLIED;
    const account =
      allocation?.moved_to ??
      allocation?.account ??
      (isPinned ? booked_to : undefined) ??
      otherAccountOf(seen_as, rulesOf(versionOf(member)), circumstances);
    const shares = sharesWithTaxes(seen_as, account, allocation?.taxes, rulesOf(versionOf(member)), circumstances);
    return { number: resource.number, amount: signedAmountOf(resource), shares, entries };
  }

  const days: Days = {
    of: remembering((at: Instant) => dayOf(at, merchant.time_zone)),
    openAt: remembering(await openDayOf(db, merchant, { countsReopened })),
    startOf: remembering((day: string) => startOf(day, merchant.time_zone)),
  };
  const groups = new Map(loaded.orders.map((order) => [order, [] as Member[]]));
  for (const member of members) if (member.order) groups.get(member.order)?.push(member);

  const shared = new Map<Member, Difference[]>();
  const orders = [...groups].map(([order, group]) => {
    const isWhole = loaded.whole.has(order.id);
    const progress: Progress = isWhole
      ? { order, paid: 0n, refunded: 0n, disputed: 0n, movements: 0, net_by_day: null }
      : progressOf(order);
    const isInNet = (member: Member) => !isDispute(member) || bearsDisputes(order);
    const added = group.flatMap((member) => {
      const { resource, allocation } = member;
      const { journals } = bookedOf(member);
      const counted = (!isWhole && allocation?.expected_payment === order.id && allocation.counted) || 0;
      const stood =
        journals
          .slice(0, counted)
          .flat()
          .reduce((sum, { amount }) => sum + amount, 0n) !== 0n;
      const change = BigInt(Number(resource.is_posted) - Number(stood)) * (resource.amount ?? 0n);
      if (isDispute(member)) progress.disputed += flowOf(resource) === "in" ? -change : change;
      else progress[flowOf(resource) === "in" ? "paid" : "refunded"] += change;
      if (!counted) progress.movements++;
      return isInNet(member) ? journals.slice(counted).flat() : [];
    });
    const before = (!isWhole && order.net_by_day) || {};
    if (isSharedOut(order)) {
      const sharing = group.filter(isInNet);
      const named = sharing.filter(({ resource }) => asked.has(resource.number));
      const takers = named.length ? named : sharing.slice(-1);
      const own = takers.map((member) => ({ movement: toMovement(member), lines: bookedOf(member).lines }));
      const differences = shareOut(order, before, added, own, days);
      for (const member of sharing) shared.set(member, []);
      for (const [index, member] of takers.entries()) shared.set(member, differences[index] ?? []);
    }
    return { ...progress, net_by_day: withLines(before, added, days) };
  });
  const movements = members.map((member) => {
    const { lines, journals, reclassifications } = bookedOf(member);
    const differences = shared.get(member) ?? differenceOf(plainLines(toMovement(member), days.of), lines, days.openAt);
    return { ...member, journals: journals.length, reclassifications, differences };
  });
  return { movements, orders };
}

export const savingAllocations = ({ merchant }: Books, rows: readonly Partial<Allocation>[]): SQL[] =>
  rows.length
    ? [
        sql`${insertRows(allocations, merchant.id, rows as Allocation[])} on conflict (resource) do update set ${overwrite(Object.keys(rows[0] ?? {}).filter((name) => name !== "resource"))}`,
      ]
    : [];

/** Posts the difference between what these movements have and what they should have, as reclassifications. */
export async function reallocate(books: Books, numbers: readonly number[], options?: Options): Promise<void> {
  const plan = await planAllocation(books.tx, books.merchant, numbers, options);
  const drafts = plan.movements.flatMap(({ resource, payment, order, reclassifications, differences }) =>
    differences.map(({ at, shares }, index): Draft & { postings: Posting[] } => ({
      key: { resource: resource.number, ordinal: RECLASSIFIED + reclassifications + index + 1 },
      effective_at: at,
      reference: order?.reference ?? referenceOf(resource) ?? (payment ? referenceOf(payment) : null),
      counterparty_name: resource.counterparty_name,
      counterparty_document: resource.counterparty_document,
      postings: shares.map((share) => postingOf(share, resource.currency ?? "")),
    })),
  );
  if (options?.asked_by) {
    const postings = drafts.flatMap((draft) => draft.postings);
    const refusal = (await Funds.load(books, postings)).take(postings, options.asked_by);
    if (refusal) throw refusal;
  }
  const moved = plan.movements.filter(
    ({ order, allocation }) => (order?.id ?? null) !== (allocation?.expected_payment ?? null),
  );
  const changed = plan.movements.flatMap(({ resource, order, allocation, journals, differences }) => {
    const row = {
      resource: resource.number,
      expected_payment: order?.id ?? null,
      counted: order ? journals + differences.length : null,
    };
    const { expected_payment = null, counted = null } = allocation ?? {};
    return row.expected_payment === expected_payment && row.counted === counted ? [] : row;
  });
  await postJournals(books, drafts, savingAllocations(books, changed));
  await saveProgress(books, plan.orders);
  await clearExceptions(
    books,
    // A person's application has named the order beforehand.
    (options?.asked_by ? plan.movements : moved).flatMap(({ source, resource, order }) =>
      order ? { kind: "reference_near" as const, subject: resourceKey(source, resource) } : [],
    ),
  );
  const missed = plan.movements.flatMap(({ source, resource, allocation, missed_order: order }) => {
    if (
      !order ||
      !resource.is_posted ||
      !(isDispute({ allocation }) ? bearsDisputes(order) : flowOf(resource) === "in")
    )
      return [];
    const message = say.paid_in_another_currency({
      reference: order.reference,
      currency: order.currency,
      id: resource.id,
      amount: moneyOf(resource.amount ?? 0n, resource.currency ?? ""),
    });
    return {
      kind: "amount_differs" as const,
      subject: resourceKey(source, resource),
      message,
      source,
      about: resource,
    };
  });
  await openExceptions(books, missed);
}

/** Gives movements the account and the refunded payment that their command names. */
export async function allocateByCommand(
  books: Books,
  numbers: readonly number[],
  { account, refund_of, taxes = null }: Pick<Allocation, "account" | "refund_of"> & { taxes?: Taxes | null },
): Promise<void> {
  await writeTogether(
    books.tx,
    savingAllocations(
      books,
      numbers.map((resource) => ({ resource, account, refund_of, taxes })),
    ),
  );
  await reallocate(books, numbers);
}
